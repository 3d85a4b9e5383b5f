"""The embedder behind OpenAI's `/embeddings`, and the reranker behind vLLM's `/rerank`."""

import json
import sys
import threading
from functools import cache
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any

from sentence_transformers import CrossEncoder, SentenceTransformer

from ..terms import EMBEDDER, RERANKER


@cache
def _embedder() -> SentenceTransformer:
    return SentenceTransformer(EMBEDDER, device="cpu")


@cache
def _reranker() -> CrossEncoder:
    return CrossEncoder(RERANKER, device="cpu")


def _embed(request: dict[str, Any]) -> dict[str, Any]:
    vectors = _embedder().encode(request["input"]).tolist()
    data = [{"object": "embedding", "index": at, "embedding": each} for at, each in enumerate(vectors)]
    return {
        "object": "list",
        "model": EMBEDDER,
        "data": data,
        "usage": {"prompt_tokens": 0, "total_tokens": 0},
    }


def _rerank(request: dict[str, Any]) -> dict[str, Any]:
    scores = _reranker().predict([(request["query"], text) for text in request["documents"]]).tolist()
    return {"results": [{"index": at, "relevance_score": score} for at, score in enumerate(scores)]}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        body = json.dumps((_rerank if self.path.endswith("/rerank") else _embed)(request)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def main() -> None:
    server = HTTPServer(("127.0.0.1", json.loads(sys.stdin.readline())["port"]), _Handler)
    _embedder()
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print("{}", flush=True)
    sys.stdin.read()


if __name__ == "__main__":
    main()
