"""The embedding APIs of Ollama and of OpenAI-compatible servers."""

import json
import re
import weakref
from collections.abc import Sequence
from typing import Any, Protocol

from wellread.core.endpoints import Endpoint, ollama_endpoint, openai_endpoint
from wellread.core.errors import ModelError
from wellread.core.refusals import complaint, is_out_of_credit, refusal, unreachable
from wellread.core.settings import MEGABYTE
from wellread.encoders.layout import known_window
from wellread.net import Http, NetError, Reply

_SECONDS = 300.0  # a server with no GPU may have to load the model, and then work through a batch
_USUAL_WINDOW = 512
_OLLAMA_BATCH_TOKENS = 2048  # Ollama embeds no more than this at once, whatever the model could
# As Ollama, OpenAI, llama.cpp, vLLM and Text Embeddings Inference put it.
_TOO_MUCH = re.compile(
    r"context[ _](length|size|window)|too (large|long|many (tokens|inputs))|batch size|tokens per request"
    r"|(less|fewer) than \d+ tokens|maximum (input|sequence) length",
    re.IGNORECASE,
)


class TooMuch(ModelError):
    """The server takes less at a time: fewer texts, or a shorter one."""


class Service(Protocol):
    endpoint: Endpoint

    def window(self) -> int: ...

    def embed(self, texts: Sequence[str]) -> Any:
        """What should be a list of numbers for each text, in order."""


class Ollama:
    def __init__(self, model: str) -> None:
        self.endpoint = ollama_endpoint()
        self._model = model
        self._client = _Client(self.endpoint, model)

    def window(self) -> int:
        shown = self._client.post("/api/show", {})
        if "embedding" not in (shown.get("capabilities") or ["embedding"]):
            raise ModelError(
                f"{self._model} is not an embedding model; choose one, such as nomic-embed-text."
            )
        facts = shown.get("model_info") or {}
        trained = facts.get(f"{facts.get('general.architecture')}.context_length") or _USUAL_WINDOW
        chosen = re.findall(r"^num_ctx\s+([1-9]\d*)", shown.get("parameters") or "", re.MULTILINE)
        return min(int(trained), *map(int, chosen), _OLLAMA_BATCH_TOKENS)

    def embed(self, texts: Sequence[str]) -> Any:
        return self._client.post("/api/embed", {"input": texts, "truncate": False})["embeddings"]


class OpenAI:
    def __init__(self, model: str) -> None:
        self.endpoint = openai_endpoint()
        self._model = model
        self._client = _Client(self.endpoint, model)

    def window(self) -> int:
        """The API has no way to ask."""
        return known_window(self._model) or _USUAL_WINDOW

    def embed(self, texts: Sequence[str]) -> Any:
        rows = self._client.post("/embeddings", {"input": texts, "encoding_format": "float"})["data"]
        return [row["embedding"] for row in sorted(rows, key=lambda row: row.get("index") or 0)]


class _Client:
    """Exchanges JSON about one model, and puts each failure in one line."""

    def __init__(self, endpoint: Endpoint, model: str) -> None:
        self._endpoint, self._model = endpoint, model
        self._http = Http(connections=2, seconds=_SECONDS, proxied=not endpoint.is_local)
        weakref.finalize(self, self._http.close)

    def post(self, route: str, request: dict[str, object]) -> Any:
        endpoint = self._endpoint
        try:
            reply = self._http.post(
                endpoint.url(route),
                endpoint.headers | {"Content-Type": "application/json"},
                json.dumps({"model": self._model} | request).encode(),
                max_bytes=64 * MEGABYTE,
                is_final=lambda reply: _is_too_much(reply) or is_out_of_credit(reply.content),
            )
        except NetError as error:
            raise ModelError(unreachable(endpoint, error)) from None
        if not reply.ok:
            failure = TooMuch if _is_too_much(reply) else ModelError
            raise failure(refusal(endpoint, self._model, reply.status, reply.content, "embeddings"))
        return json.loads(reply.content)


def _is_too_much(reply: Reply) -> bool:
    return reply.status == 413 or (
        reply.status in (400, 422, 500) and bool(_TOO_MUCH.search(complaint(reply.content)))
    )
