"""Chooses the sentences, rows and code that are worth a model's time."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from wellread.agent.excerpts import Excerpt, excerpts
from wellread.core.answers import Evidence
from wellread.encoders import Embedder, Reranker

# In reranker logits, tuned on the "tune" half of benchmarks/questions.jsonl.
IRRELEVANT = -3.0  # when the best passage grades lower, the library does not have the answer
PASSAGE_MARGIN = 5.0  # how far below the best passage another may grade
EXCERPT_MARGIN = 5.0
RANK_PENALTY = 0.6
NEIGHBOUR_PENALTY = 1.5
MAX_PASSAGES = 4


@dataclass(frozen=True, slots=True)
class Graded:
    excerpt: Excerpt
    worth: float


@dataclass(frozen=True, slots=True)
class Packer:
    reranker: Reranker
    embedder: Embedder

    def grade(self, question: str, evidence: Sequence[Evidence]) -> list[Graded]:
        """The excerpts of the relevant evidence, in reading order."""
        kept = relevant(evidence)
        units = [(rank, excerpt) for rank, item in enumerate(kept) for excerpt in excerpts(item)]
        if not units:
            return []
        logits = self.reranker.score(
            question, [f"{e.evidence.context}\n{e.header}{e.text}" for _, e in units]
        )
        return [
            Graded(excerpt, (logit + _relevance(excerpt.evidence)) / 2 - RANK_PENALTY * rank)
            for (rank, excerpt), logit in zip(units, logits, strict=True)
        ]

    def pack(
        self, graded: Sequence[Graded], budget: int, margin: float = EXCERPT_MARGIN
    ) -> list[list[Excerpt]]:
        """The best excerpts that fit in `budget` tokens, grouped by where they are from."""
        worth = _with_neighbours(graded)
        costs = self.embedder.count_tokens([item.excerpt.header + item.excerpt.text for item in graded])
        chosen: list[int] = []
        for index in sorted(range(len(graded)), key=lambda index: -worth[index]):
            if worth[index] < max(worth) - margin:
                break
            if costs[index] <= budget or not chosen:
                chosen.append(index)
                budget -= costs[index]
        in_order = (graded[index].excerpt for index in sorted(chosen))
        return [list(run) for _, run in groupby(in_order, key=lambda excerpt: id(excerpt.evidence))]


def relevant(evidence: Sequence[Evidence]) -> list[Evidence]:
    best = max(map(_relevance, evidence), default=IRRELEVANT)
    if best <= IRRELEVANT:
        return []
    return [item for item in evidence if _relevance(item) >= best - PASSAGE_MARGIN][:MAX_PASSAGES]


def _relevance(evidence: Evidence) -> float:
    return 0.0 if evidence.relevance is None else evidence.relevance


def _with_neighbours(graded: Sequence[Graded]) -> list[float]:
    """The sentence that matches a question often leaves the answer to the next, or to the code below."""
    worth = [item.worth for item in graded]
    for index in range(1, len(graded)):
        before, after = graded[index - 1], graded[index]
        if before.excerpt.evidence is after.excerpt.evidence and after.excerpt.kind != "row":
            introduced = before.excerpt.text.endswith(":")
            worth[index] = max(worth[index], before.worth - (0.01 if introduced else NEIGHBOUR_PENALTY))
    return worth
