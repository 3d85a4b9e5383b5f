"""An embedder that runs on a server, whose tokenizer is out of reach."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from wellread.core.endpoints import Endpoint
from wellread.core.errors import ModelError, UsageError, WellreadError
from wellread.core.progress import Notice, Observer
from wellread.encoders.layout import known_prefixes
from wellread.encoders.once import once
from wellread.encoders.protocols import Vectors
from wellread.encoders.scaling import unit
from wellread.encoders.services import Ollama, OpenAI, Service, TooMuch
from wellread.hub import ModelState

BATCH_TEXTS = 32  # the default limit of Text Embeddings Inference; OpenAI's is 2,048
BATCH_TOKENS = 16_000
_WINDOW_SHARE = 0.85  # the rest is room for the estimate to be low
_SPECIAL_TOKENS = 2
_SHORTEST_PART = 16  # characters; a server that refuses so few has some other complaint
# Roughly a token: a few Latin letters, two digits or Greek, Cyrillic or Arabic letters, or anything else.
_TOKEN = re.compile(r"[A-Za-z]{1,6}|[0-9]{1,2}|[\u0370-\u06ff]{1,2}|\S")


class ServedEmbedder:
    """`spec` is `ollama:<name>` or `openai:<name>`."""

    def __init__(self, spec: str, observer: Observer) -> None:
        kind, _, model = spec.partition(":")
        if not model.strip():
            raise UsageError(f"The embedder {spec!r} names no model; write {kind}:<name>.")
        self._spec = spec.removesuffix(":latest") if kind == "ollama" else spec
        self._prefixes = known_prefixes(model)
        self._observer = observer
        self._service = once(lambda: _open_service(kind, model))
        self._window = once(self._ask_window)
        self._announce_splitting = once(self._announce)
        self._dimensions = 0

    @property
    def name(self) -> str:
        """Without the address: the same model on another server gives the same vectors."""
        return f"{self._spec} {self._prefixes}" if any(self._prefixes) else self._spec

    @property
    def endpoint(self) -> Endpoint:
        return self._service().endpoint

    @property
    def window(self) -> int:
        return self._window()

    @property
    def overhead(self) -> int:
        return _SPECIAL_TOKENS + _estimate(self._prefixes[1])

    def describe(self) -> ModelState:
        """Its device is the server's address."""
        try:
            return ModelState("embedder", self._spec, None, str(self._service().endpoint))
        except WellreadError as error:
            return ModelState("embedder", self._spec, None, "", (str(error),))

    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        return [_estimate(text) for text in texts]

    def embed_passages(self, texts: Sequence[str]) -> Vectors:
        rows = [self._embed(self._prefixes[1], batch) for batch in _batches(texts)]
        return np.concatenate(rows) if rows else np.empty((0, self._dimensions), np.float32)

    def embed_query(self, text: str) -> Vectors:
        return self._embed(self._prefixes[0], [text]).ravel()

    def _embed(self, prefix: str, texts: Sequence[str]) -> Vectors:
        """What is too much for the server is halved until it is not, so that nothing is cut off."""
        try:
            return self._request([_sendable(prefix + text) for text in texts])
        except TooMuch:
            if len(texts) == 1 and len(texts[0]) < _SHORTEST_PART:
                raise
        if middle := len(texts) // 2:
            return np.concatenate([self._embed(prefix, texts[:middle]), self._embed(prefix, texts[middle:])])
        halves = [self._embed(prefix, [half]) for half in _halves(texts[0])]
        self._announce_splitting()
        return unit(halves[0] + halves[1])

    def _request(self, texts: Sequence[str]) -> Vectors:
        with self._expecting("a vector for each text"):
            vectors = np.array(self._service().embed(texts), np.float32)
            count, dimensions = vectors.shape
            if count != len(texts) or not dimensions or not np.isfinite(vectors).all():
                raise ValueError
        self._dimensions = self._dimensions or dimensions
        if dimensions != self._dimensions:
            raise ModelError(
                f"{self._spec} gave vectors of {self._dimensions} dimensions and now gives {dimensions}; "
                "put the earlier model back, or serve this one under a new name and run `wellread reindex`."
            )
        return unit(vectors)

    def _ask_window(self) -> int:
        with self._expecting("a description of the model"):
            return int(self._service().window() * _WINDOW_SHARE)

    @contextmanager
    def _expecting(self, what: str) -> Iterator[None]:
        """For a reply that is not the JSON that the API promises."""
        endpoint = self._service().endpoint
        try:
            yield
        except (ValueError, TypeError, LookupError, AttributeError):
            raise ModelError(
                f"{endpoint} did not reply with {what}; "
                f"check {endpoint.variable}, and that it serves {self._spec}."
            ) from None

    def _announce(self) -> None:
        self._observer(Notice(f"Some text is too long for {self._spec}, so it is embedded in parts."))


def _open_service(kind: str, model: str) -> Service:
    return Ollama(model) if kind == "ollama" else OpenAI(model)


def _estimate(text: str) -> int:
    return len(_TOKEN.findall(text))


def _batches(texts: Sequence[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    tokens = 0
    for text in texts:
        cost = _estimate(text)
        if batch and (len(batch) == BATCH_TEXTS or tokens + cost > BATCH_TOKENS):
            yield batch
            batch, tokens = [], 0
        batch.append(text)
        tokens += cost
    if batch:
        yield batch


def _sendable(text: str) -> str:
    """Servers refuse an empty text, and a lone surrogate."""
    return text.encode(errors="replace").decode() if text.strip() else "."


def _halves(text: str) -> tuple[str, str]:
    """Parted at a space, if there is one near the middle."""
    middle = len(text) // 2
    at = text.rfind(" ", middle * 3 // 4, middle) + 1 or middle
    return text[:at], text[at:]
