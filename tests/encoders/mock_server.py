"""A server on loopback that embeds as Ollama and OpenAI document it, a word to a token."""

import json
from contextlib import contextmanager
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler

from tests.crawl.website import listening
from tests.fakes import WordEmbedder


@dataclass
class Posted:
    path: str
    headers: Message
    body: dict


class MockServer:
    """`replies`, each a status, a body and perhaps headers, are given first, one to a request."""

    def __init__(self):
        self.host = ""
        self.window = 2048
        self.most_inputs = 2048
        self.dimensions = 64
        self.shown = {"capabilities": ["embedding"]}
        self.replies = []
        self.requests = []
        self.embedded = []

    def answer(self, posted):
        self.requests.append(posted)
        if self.replies:
            return self.replies.pop(0)
        match posted.path.partition("?")[0]:
            case "/api/show":
                facts = {"general.architecture": "bert", "bert.context_length": self.window}
                return 200, {"model_info": facts} | self.shown
            case "/api/embed":
                return self._as_ollama(posted.body["input"], posted.body.get("truncate", True))
            case "/v1/embeddings":
                return self._as_openai(posted.body["input"])
        return 404, b"404 page not found"

    def _as_ollama(self, texts, truncate):
        if not truncate and any(len(text.split()) > self.window for text in texts):
            return 400, {"error": "the input length exceeds the context length"}
        return 200, {
            "embeddings": [self._vector(" ".join(text.split(" ")[: self.window + 1])) for text in texts]
        }

    def _as_openai(self, texts):
        if len(texts) > self.most_inputs:
            return 413, {"message": f"batch size {len(texts)} > maximum allowed batch size"}
        if "" in texts:
            return 400, {"error": {"message": "input cannot be an empty string"}}
        if any(len(text.split()) > self.window for text in texts):
            return 400, {"error": {"message": f"This model's maximum context length is {self.window} tokens"}}
        rows = [{"index": index, "embedding": self._vector(text)} for index, text in enumerate(texts)]
        return 200, {"data": rows[::-1]}

    def _vector(self, text):
        """Not of unit length, as some servers' are not."""
        self.embedded.append(text)
        return (3 * WordEmbedder(dimensions=self.dimensions).embed_query(text)).tolist()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        posted = Posted(
            self.path, self.headers, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        )
        status, body, *headers = self.server.mock.answer(posted)
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in [("Content-Length", len(content)), *headers]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@contextmanager
def serving_embeddings():
    with listening(_Handler) as server:
        server.mock = MockServer()
        server.mock.host = f"127.0.0.1:{server.server_port}"
        yield server.mock
