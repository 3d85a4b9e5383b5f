"""An embedder on a server that is sent placeholders. They are stable, so a query still meets its passage."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wellread.encoders import Embedder, Vectors


@dataclass(frozen=True, slots=True)
class RedactingEmbedder:
    embedder: Embedder
    redact: Callable[[Sequence[str]], Sequence[str]]

    @property
    def name(self) -> str:
        return self.embedder.name

    @property
    def window(self) -> int:
        return self.embedder.window

    @property
    def overhead(self) -> int:
        return self.embedder.overhead

    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        """It is an estimate, made here."""
        return self.embedder.count_tokens(texts)

    def embed_passages(self, texts: Sequence[str]) -> Vectors:
        return self.embedder.embed_passages(self.redact(texts))

    def embed_query(self, text: str) -> Vectors:
        return self.embedder.embed_query(self.redact([text])[0])
