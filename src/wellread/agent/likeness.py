"""Judges texts with the embedder, where the reranker or a comparison of words cannot."""

from collections.abc import Sequence

import numpy as np

from wellread.agent.wording import Wording
from wellread.encoders import Embedder, Vectors
from wellread.text.language import is_english, language_of

# Embedders differ in the cosine that they give to unrelated texts, and most give more within one language.
# Each language has two topics, since a question may happen to be about one.
UNRELATED = "A heron stood still in the reeds by the river."
_UNRELATED = (
    (UNRELATED, "The choir rehearsed the second hymn once more."),
    ("Ein Reiher stand still im Schilf am Fluss.", "Der Chor probte das zweite Lied noch einmal."),
    ("Цапля неподвижно стояла в камышах у реки.", "Хор ещё раз повторил второй гимн."),
    ("一只苍鹭静静地站在河边的芦苇丛中。", "合唱团把第二首圣歌又排练了一遍。"),
)
_ALL_UNRELATED = [text for pair in _UNRELATED for text in pair]
_TRANSLATED = 0.5  # all-MiniLM-L6-v2 gives 0.0, e5-small-v2 0.3, and the multilingual preset 0.7

# These put the estimate on the reranker's scale. They are round figures, checked on
# benchmarks/multilingual.toml and on the "tune" half of benchmarks/questions.jsonl.
MINOR_WEIGHT = 0.3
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
        vector = self._embedder.embed_query(text)
        # With a query prefix, a text's cosine with itself is well below 1.
        cosines = self._vectors([*others, text, *_ALL_UNRELATED]) @ vector
        found, [ceiling], unrelated = np.split(cosines, [len(others), len(others) + 1])
        floor = max(0, unrelated.reshape(-1, 2).min(axis=1).max())
        return [float(likeness) for likeness in (found - floor) / max(ceiling - floor, 0.01)]

    def misreads(self, text: str) -> bool:
        """Whether the text is not English, and the embedder does not know a translation when it sees one."""
        english, *translations = (pair[0] for pair in _UNRELATED)
        return not is_english(text) and max(self.between(english, translations)) < _TRANSLATED

    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        """An estimate of a reranker's logits, from meaning and from the query's words that a text has."""
        wording = Wording(language_of(query))
        wanted = wording.asserted(query) | wording.numbers(query)
        shares = (len(wanted & wording.held(text)) / max(1, len(wanted)) for text in texts)
        by_meaning, by_words = (MINOR_WEIGHT, 1.0) if self.misreads(query) else (1.0, MINOR_WEIGHT)
        return [
            STEEPNESS * (by_meaning * likeness + by_words * share - EVEN_ODDS)
            for likeness, share in zip(self.between(query, texts), shares, strict=True)
        ]

    def _vectors(self, texts: Sequence[str]) -> Vectors:
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            self._known.update(zip(new, self._embedder.embed_passages(new), strict=True))
        return np.stack([self._known[text] for text in texts])
