"""Judges texts with the embedder, where the reranker or a comparison of words cannot."""

from collections.abc import Sequence

import numpy as np

from wellread.agent.wording import Wording
from wellread.encoders import Embedder, Vectors
from wellread.text.language import language_of

# Embedders differ in the cosine that they give to unrelated texts, and most give more within one language.
# Each language has two topics, since a question may happen to be about one.
_UNRELATED = (
    ("A heron stood still in the reeds by the river.", "The choir rehearsed the second hymn once more."),
    ("Ein Reiher stand still im Schilf am Fluss.", "Der Chor probte das zweite Lied noch einmal."),
    ("Цапля неподвижно стояла в камышах у реки.", "Хор ещё раз повторил второй гимн."),
    ("一只苍鹭静静地站在河边的芦苇丛中。", "合唱团把第二首圣歌又排练了一遍。"),
)

# These put the estimate on the reranker's scale. Tuned on the "tune" halves of benchmarks/multilingual.toml
# and benchmarks/questions.jsonl.
WORDS_WEIGHT = 0.3
EVEN_ODDS = 0.5
STEEPNESS = 20.0


class Likeness:
    """For one question: it keeps the vectors that it makes."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._known: dict[str, Vectors] = {}

    def between(self, text: str, others: Sequence[str]) -> list[float]:
        """About 0 for unrelated texts and 1 for the same, whichever the embedder."""
        if not others:
            return []
        unrelated = [each for pair in _UNRELATED for each in pair]
        cosines = self._vectors([*others, *unrelated]) @ self._embedder.embed_query(text)
        floor = np.clip(cosines[len(others) :].reshape(-1, 2).min(axis=1).max(), 0, 0.99)
        return [float(likeness) for likeness in (cosines[: len(others)] - floor) / (1 - floor)]

    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        """An estimate of a reranker's logits, from meaning and from the query's words that a text has."""
        wording = Wording(language_of(query))
        wanted = wording.asserted(query) | wording.numbers(query)
        shares = (len(wanted & wording.held(text)) / max(1, len(wanted)) for text in texts)
        return [
            STEEPNESS * (likeness + WORDS_WEIGHT * share - EVEN_ODDS)
            for likeness, share in zip(self.between(query, texts), shares, strict=True)
        ]

    def _vectors(self, texts: Sequence[str]) -> Vectors:
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            self._known.update(zip(new, self._embedder.embed_passages(new), strict=True))
        return np.stack([self._known[text] for text in texts])
