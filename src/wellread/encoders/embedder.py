"""The embedder that runs in this process."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from wellread.core.progress import Observer
from wellread.core.settings import Settings
from wellread.encoders.layout import known_prefixes, read_config, read_pooling, read_prefixes, takes_gist
from wellread.encoders.once import once
from wellread.encoders.protocols import Vectors
from wellread.encoders.runtime import Runtime
from wellread.encoders.tokenizer import Tokenizer
from wellread.hub import ModelFiles
from wellread.text.gist import GIST, gist

if TYPE_CHECKING:
    from wellread.encoders.conversion import Head


def embedder_head(files: ModelFiles) -> "Head":
    return "first token" if read_pooling(files) == "cls" else "tokens"


class OnnxEmbedder:
    def __init__(self, settings: Settings, observer: Observer) -> None:
        self._files = files = ModelFiles(settings.embedder, settings.cache, observer)
        self._tokenizer = once(lambda: Tokenizer(files))
        self._prefixes = once(lambda: read_prefixes(files))
        self._pooling = once(lambda: read_pooling(files))
        self._runtime = once(lambda: Runtime(files, embedder_head(files), settings, observer))

    @property
    def name(self) -> str:
        query, passage = known_prefixes(self._files.name)
        if takes_gist(self._files.name):
            return f"{self._files.name} ({GIST})"
        return f"{self._files.name} ({query!r}, {passage!r})" if query or passage else self._files.name

    @property
    def window(self) -> int:
        return self._tokenizer().window

    @property
    def overhead(self) -> int:
        return self._tokenizer().count([self._prefixes()[1]], framed=True)[0]

    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        return self._tokenizer().count(texts)

    def embed_passages(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return np.empty((0, read_config(self._files).get("hidden_size", 0)), np.float32)
        return self._embed(self._prefixes()[1], texts)

    def embed_query(self, text: str) -> Vectors:
        return self._embed(self._prefixes()[0], [text]).ravel()

    def _embed(self, prefix: str, texts: Sequence[str]) -> Vectors:
        tokenizer = self._tokenizer()
        if takes_gist(self._files.name):
            texts = [gist(text) for text in texts]
        vectors = self._runtime().run([tokenizer.encode(prefix + text) for text in texts], self._pool)
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
        return vectors

    def _pool(self, tokens: Vectors) -> Vectors:
        if tokens.ndim == 2:  # an export that pools by itself
            return tokens
        if self._pooling() == "cls":
            return tokens[:, 0].copy()  # a view would keep every token's vector alive
        pooled: Vectors = tokens.max(axis=1) if self._pooling() == "max" else tokens.mean(axis=1)
        return pooled
