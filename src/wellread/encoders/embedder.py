"""The embedder that runs in this process."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

import numpy as np

from wellread.core.progress import Observer
from wellread.core.settings import Settings
from wellread.encoders.layout import known_prefixes, read_config, read_pooling, read_prefixes, takes_gist
from wellread.encoders.once import once
from wellread.encoders.protocols import Alignment, Vectors
from wellread.encoders.runtime import Runtime
from wellread.encoders.scaling import unit
from wellread.encoders.tokenizer import Tokenizer
from wellread.hub import ModelFiles
from wellread.text.gist import GIST, gist

if TYPE_CHECKING:
    from wellread.encoders.conversion import Head

_MOST_ALIGNED = 64  # words of a query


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

    def align(self, query: str, texts: Sequence[str]) -> Alignment | None:
        tokenizer, runtime, (query_prefix, prefix) = self._tokenizer(), self._runtime(), self._prefixes()
        words = self._worded(query).split()[:_MOST_ALIGNED]
        [asked] = runtime.run([tokenizer.encode(query_prefix + " ".join(words))], unit)
        # The query's tokens: one that opens it, the prefix's, and then each word's in turn.
        bounds = accumulate([1 + tokenizer.count([query_prefix.strip()])[0], *tokenizer.count(words)])
        spans = {at: span for at, span in enumerate(pairwise(bounds)) if span[0] < span[1] < len(asked)}
        if asked.ndim == 1 or not (spans and texts):
            return None

        def nearest(tokens: Vectors) -> Vectors:
            # Not `@`, whose own threads would fight the runtime's.
            cosines: Vectors = np.einsum("btd,qd->btq", unit(tokens), asked).max(axis=1)
            return cosines

        by_token = runtime.run([tokenizer.encode(prefix + self._worded(text)) for text in texts], nearest)
        by_word = [by_token[:, start:end].mean(axis=1) for start, end in spans.values()]
        return Alignment([words[at] for at in spans], np.stack(by_word, axis=1))

    def _worded(self, text: str) -> str:
        return gist(text) if takes_gist(self._files.name) else text

    def _embed(self, prefix: str, texts: Sequence[str]) -> Vectors:
        tokenizer = self._tokenizer()
        return unit(
            self._runtime().run([tokenizer.encode(prefix + self._worded(text)) for text in texts], self._pool)
        )

    def _pool(self, tokens: Vectors) -> Vectors:
        if tokens.ndim == 2:  # an export that pools by itself
            return tokens
        if self._pooling() == "cls":
            return tokens[:, 0].copy()  # a view would keep every token's vector alive
        pooled: Vectors = tokens.max(axis=1) if self._pooling() == "max" else tokens.mean(axis=1)
        return pooled
