"""How near a text comes to each word of a question, as `directory` does to `folder`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wellread.agent.likeness import UNRELATED
from wellread.encoders import Aligner, Embedder, Vectors
from wellread.store.postings import Postings
from wellread.text.terms import key_terms, terms, words

_FARTHEST = 0.05  # the logarithm makes one missing word cost more than several loose ones
_SHARED, _UNSHARED = 0.75, 0.25  # about what the default embedder gives, for those that cannot compare words


@dataclass(frozen=True, slots=True)
class Nearness:
    """From 0 to 1, for each of some texts and each word of the question that carries meaning."""

    table: Vectors
    rarity: Vectors

    def among(self, texts: Sequence[int]) -> "Nearness":
        return Nearness(self.table[list(texts)], self.rarity)

    def joined(self, other: "Nearness") -> "Nearness":
        return Nearness(np.vstack([self.table, other.table]), self.rarity)

    @property
    def overall(self) -> float:
        """Logarithmic, so at most 0. Any of the texts may meet a word, and rare words count for more."""
        return float(np.log(self.table.max(axis=0)) @ self.rarity / (self.rarity.sum() or 1))

    @property
    def least(self) -> float:
        """That of the word which is met worst."""
        return float(self.table.max(axis=0).min(initial=1))


class Gauge:
    """Measures nearness. For one run: it keeps what it works out."""

    def __init__(self, embedder: Embedder, postings: Postings | None) -> None:
        self._embedder, self._postings = embedder, postings
        self._known: dict[tuple[str, ...], Nearness] = {}

    def nearness(self, question: str, texts: Sequence[str]) -> Nearness:
        if (key := (question, *texts)) not in self._known:
            asked, table = self._aligned(question, texts) or _by_stems(question, texts)
            meant = [at for at, word in enumerate(asked) if key_terms(word)]
            rarity = np.array([self._rarity(key_terms(asked[at])[0]) for at in meant], np.float32)
            self._known[key] = Nearness(table[:, meant].clip(_FARTHEST, 1), rarity)
        return self._known[key]

    def _rarity(self, term: str) -> float:
        return self._postings.idf(term) if self._postings else 1.0

    def _aligned(self, question: str, texts: Sequence[str]) -> tuple[list[str], Vectors] | None:
        embedder = self._embedder
        if not (found := isinstance(embedder, Aligner) and embedder.align(question, [*texts, UNRELATED])):
            return None
        floor = min(found.cosines[-1].mean(), 0.99)
        return found.words, ((found.cosines[:-1] - floor) / (1 - floor)).astype(np.float32)


def _by_stems(question: str, texts: Sequence[str]) -> tuple[list[str], Vectors]:
    asked, held = words(question), [set(terms(text)) for text in texts]
    shares = [[not its.isdisjoint(key_terms(word)) for word in asked] for its in held]
    return asked, np.where(shares, _SHARED, _UNSHARED).astype(np.float32)
