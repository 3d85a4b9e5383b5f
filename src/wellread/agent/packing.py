"""Chooses the sentences, rows and code that are worth a model's time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from wellread.agent.excerpts import Excerpt, excerpts
from wellread.agent.likeness import Likeness
from wellread.core.answers import Evidence
from wellread.core.events import Started
from wellread.encoders import Embedder, Reranker

# In reranker logits, tuned on the "tune" half of benchmarks/questions.jsonl.
PASSAGE_MARGIN = 6.0  # how far below the best passage another may grade
EXCERPT_MARGIN = 5.0
RANK_PENALTY = 0.4
NEIGHBOUR_PENALTY = 1.5
MAX_PASSAGES = 5
HOP_PENALTY = 3.0  # not tuned: half the margin, so that a hop from a good passage is kept


@dataclass(frozen=True, slots=True)
class Graded:
    excerpt: Excerpt
    worth: float


@dataclass(frozen=True, slots=True)
class Judged:
    """Evidence, and what grades its parts on the scale of its relevance."""

    evidence: Sequence[Evidence]
    grader: Reranker | Likeness
    likeness: Likeness

    @property
    def best(self) -> float:
        return max(map(relevance, self.evidence), default=float("-inf"))

    def grade(self, question: str) -> list[Graded]:
        """The excerpts of the best evidence, in reading order."""
        kept = [item for item in self.evidence if relevance(item) >= self.best - PASSAGE_MARGIN][
            :MAX_PASSAGES
        ]
        units = [(rank, excerpt) for rank, item in enumerate(kept) for excerpt in excerpts(item)]
        logits = self.grader.score(question, [f"{e.evidence.context}\n{e.header}{e.text}" for _, e in units])
        graded = []
        for rank, run in groupby(zip(units, logits, strict=True), key=lambda unit: unit[0][0]):
            parts, whole = [(excerpt, logit) for (_, excerpt), logit in run], relevance(kept[rank])
            # No part of what a hop reached resembles the question, so its best stands for the whole.
            lift = max(0.0, whole - max(logit for _, logit in parts)) if kept[rank].why.path else 0.0
            graded += [
                Graded(part, (logit + lift + whole) / 2 - RANK_PENALTY * rank) for part, logit in parts
            ]
        return graded


@dataclass(frozen=True, slots=True)
class Packer:
    reranker: Reranker
    embedder: Embedder

    def judge(self, task: Started, evidence: Sequence[Evidence]) -> Judged:
        """Where the reranker does not suit, the embedder's estimates stand in for its logits."""
        likeness = Likeness(self.embedder)
        texts = [item.in_context for item in evidence]
        # The plain strategy's search never asks the reranker, so there a lack of logits means nothing.
        is_reranked = task.strategy == "plain" or any(item.relevance is not None for item in evidence)
        if is_reranked and self.reranker.suits(task.question, texts):
            graded = evidence if task.strategy == "plain" else self._graded(task, evidence)
            return Judged(graded, self.reranker, likeness)
        estimates = zip(evidence, likeness.score(task.question, texts), strict=True)
        estimated = [replace(item, relevance=logit) for item, logit in estimates]
        return Judged(sorted(estimated, key=relevance, reverse=True), likeness, likeness)

    def _graded(self, task: Started, evidence: Sequence[Evidence]) -> list[Evidence]:
        """Search does not rerank what it reaches by a hop, which seldom resembles the question."""
        unread = [item for item in evidence if item.relevance is None]
        logits = iter(self.reranker.score(task.question, [item.in_context for item in unread]))
        graded: list[Evidence] = []
        for item in evidence:
            own = next(logits) if item.relevance is None else item.relevance
            parents = [each for each in graded if item.why.path and each.uri == item.why.path[-1].uri]
            inherited = [relevance(parent) - HOP_PENALTY for parent in parents]
            graded.append(replace(item, relevance=max([own, *inherited])))
        return graded

    def pack(
        self, graded: Sequence[Graded], budget: int, margin: float = EXCERPT_MARGIN
    ) -> list[list[Excerpt]]:
        """The very best excerpt and those next best within `budget` tokens, by where they are from."""
        worth = _with_neighbours(graded)
        costs = self.embedder.count_tokens([item.excerpt.header + item.excerpt.text for item in graded])
        chosen: set[int] = set()
        for index in sorted(range(len(graded)), key=lambda index: -worth[index]):
            wanted = {index, index + 1} if _introduces(graded, index) else {index}
            cost = sum(costs[new] for new in wanted - chosen)
            if worth[index] >= max(worth) - margin and (cost <= budget or not chosen):
                chosen |= wanted
                budget -= cost
        in_order = (graded[index].excerpt for index in sorted(chosen))
        return [list(run) for _, run in groupby(in_order, key=lambda excerpt: id(excerpt.evidence))]


def relevance(evidence: Evidence) -> float:
    return 0.0 if evidence.relevance is None else evidence.relevance


def _introduces(graded: Sequence[Graded], index: int) -> bool:
    """Whether it is a line such as "To restore one, run:", which is no use without the next."""
    first, *following = (item.excerpt for item in graded[index : index + 2])
    return first.text.endswith(":") and any(
        item.evidence is first.evidence and item.kind != "row" for item in following
    )


def _with_neighbours(graded: Sequence[Graded]) -> list[float]:
    """The sentence that matches a question often leaves the answer to the next, or to the list below."""
    worth = [item.worth for item in graded]
    for index in range(1, len(graded)):
        before, after = graded[index - 1].excerpt, graded[index].excerpt
        if before.evidence is not after.evidence or after.kind == "row":
            continue
        if after.is_item and (before.is_item or _introduces(graded, index - 1)):
            worth[index] = max(worth[index], worth[index - 1])
        else:
            worth[index] = max(worth[index], graded[index - 1].worth - NEIGHBOUR_PENALTY)
    return worth
