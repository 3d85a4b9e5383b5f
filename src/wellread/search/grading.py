"""Narrows the matches down: each model reads fewer of them than the last, and more closely."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from wellread.encoders import Aligner, Embedder, Reranker
from wellread.search.question import Question
from wellread.search.shelf import Shelf
from wellread.search.signals import DIRECT, Direct, chances
from wellread.text.terms import key_terms

# Tuned on the tuning halves of the evaluation sets: deeper gained nothing.
ALIGNED = 20
RERANKED = 10
_UNLIKE = 0.05  # a cosine; the logarithm makes one missing word cost more than several loose ones


@dataclass(slots=True)
class Grading:
    question: Question
    shelf: Shelf
    signals: dict[int, Direct]
    first: Sequence[int] = ()
    """Passages that are read whatever their signals."""
    aligned: bool = False
    logits: dict[int, float] = field(default_factory=dict)

    def chances(self) -> dict[int, float]:
        """Best first."""
        return self.shelf.favouring_recent(chances(self.signals, DIRECT[self.aligned, bool(self.logits)]))

    def align(self, embedder: Embedder) -> None:
        if self.question.vector is None or not isinstance(embedder, Aligner):
            return
        texts = self._best(ALIGNED)
        if not (alignment := embedder.align(self.question.query.text, list(texts.values()))):
            return
        idf = self.question.postings.idf
        rarity = np.array([idf(terms[0]) if (terms := key_terms(word)) else 0.0 for word in alignment.words])
        # A word may be met in another passage of the same section.
        sections = np.array([self.shelf[passage].uri for passage in texts])
        nearby = np.array([alignment.cosines[sections == section].max(axis=0) for section in sections])
        rare_words = np.log(np.maximum(nearby, _UNLIKE)) @ rarity / (rarity.sum() or 1)
        self._note("rare_words", dict(zip(texts, rare_words.tolist(), strict=True)))
        self._note("all_words", dict(zip(texts, alignment.cosines.mean(axis=1).tolist(), strict=True)))
        self.aligned = True

    def rerank(self, reranker: Reranker) -> None:
        query, texts = self.question.query.text, self._best(RERANKED)
        if texts and reranker.suits(query, list(texts.values())):
            self.logits = dict(zip(texts, reranker.score(query, list(texts.values())), strict=True))
            self._note("reranker", self.logits)

    def _best(self, count: int) -> dict[int, str]:
        best = self.shelf.take(dict.fromkeys([*self.first, *self.chances()]), count)
        return {passage: self.shelf[passage].in_context for passage in best}

    def _note(self, signal: str, values: Mapping[int, float]) -> None:
        """A passage that was not read is taken to be no better than the worst that was."""
        worst = min(values.values())
        self.signals = {
            passage: its._replace(**{signal: values.get(passage, worst)})
            for passage, its in self.signals.items()
        }
