"""What the rest of wellread asks of an embedder, a reranker and a checker."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


class Embedder(Protocol):
    """Turns text into unit vectors. Safe to call from several threads; loads on first use."""

    @property
    def name(self) -> str:
        """Differs whenever the vectors would: by model and by prefixes. Reading it loads nothing."""

    @property
    def window(self) -> int:
        """The most tokens that the model reads."""

    @property
    def overhead(self) -> int:
        """The tokens of the window that special tokens and the passage prefix take."""

    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        """Each text's length, without the overhead and never truncated. Needs only the tokenizer."""

    def embed_passages(self, texts: Sequence[str]) -> Vectors:
        """One row for each text, in order."""

    def embed_query(self, text: str) -> Vectors:
        """One vector."""


@dataclass(frozen=True, slots=True)
class Alignment:
    words: list[str]
    """The query's."""
    cosines: Vectors
    """For each text and word, how near in meaning the text's nearest word is, both being read in context."""


@runtime_checkable
class Aligner(Protocol):
    """An embedder that can also compare word by word, which finds `directory` for `folder`."""

    def align(self, query: str, texts: Sequence[str]) -> Alignment | None:
        """None if its model gives no vectors for single words."""


class Reranker(Protocol):
    """Grades how well texts answer a query. Safe to call from several threads; loads on first use."""

    def suits(self, query: str, texts: Sequence[str]) -> bool:
        """Whether its scores would mean anything for these texts, given best first. Loads nothing."""

    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        """A logit for each text: above 0, it more likely answers the query than not."""


@dataclass(frozen=True, slots=True)
class Inference:
    """The chances that a premise bears a claim out, and that it denies it. What is left is neither."""

    entailment: float
    contradiction: float


class Checker(Protocol):
    """Tells whether one text follows from another. Safe to call from several threads; loads on first use."""

    def suits(self, text: str) -> bool:
        """Whether it can read this. Loads nothing."""

    def infer(self, pairs: Sequence[tuple[str, str]]) -> list[Inference]:
        """For each premise and claim."""
