"""Scores for a ranking or a text, and bootstrap intervals for them.

Where each result matches at most one label and no label is matched twice, these are trec_eval's measures.
"""

import re
import string
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import log2

import numpy as np

RESAMPLES = 2000
_BLOCK = 100  # resamples held in memory at once
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


@dataclass(frozen=True, slots=True)
class Ranking:
    matches: Sequence[frozenset[str]]
    """For each result, best first, the labels that it matches. A wrong result matches none."""
    grades: Mapping[str, float]
    """Every label that should be found: at least one, each graded above 0."""


@dataclass(frozen=True, slots=True)
class Estimate:
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float


def recall(ranking: Ranking, k: int) -> float:
    return len(_finds(ranking, k)) / len(ranking.grades)


def success(ranking: Ranking, k: int) -> float:
    return float(any(ranking.matches[:k]))


def context_precision(ranking: Ranking, k: int) -> float:
    """The mean of the precision at each right result: 1 when no wrong result stands before a right one."""
    ranks = [rank for rank, labels in enumerate(ranking.matches[:k], 1) if labels]
    return sum(right / rank for right, rank in enumerate(ranks, 1)) / len(ranks) if ranks else 0.0


def ndcg(ranking: Ranking, k: int) -> float:
    ideal = enumerate(sorted(ranking.grades.values(), reverse=True)[:k], 1)
    gained = sum(grade / log2(rank + 1) for rank, grade in _finds(ranking, k) if rank <= k)
    return gained / sum(grade / log2(rank + 1) for rank, grade in ideal)


def average_precision(ranking: Ranking, k: int) -> float:
    return sum(found / rank for found, (rank, _) in enumerate(_finds(ranking, k), 1)) / len(ranking.grades)


def reciprocal_rank(ranking: Ranking, k: int) -> float:
    return next((1 / rank for rank, labels in enumerate(ranking.matches[:k], 1) if labels), 0.0)


MEASURES: Mapping[str, Callable[[Ranking, int], float]] = {
    "recall": recall,
    "success": success,
    "context_precision": context_precision,
    "ndcg": ndcg,
    "map": average_precision,
    "mrr": reciprocal_rank,
}


def exact_match(text: str, reference: str) -> float:
    return float(_words(text) == _words(reference))


def token_f1(text: str, reference: str) -> float:
    words, wanted = _words(text), _words(reference)
    if not words or not wanted:
        return float(words == wanted)
    return 2 * (Counter(words) & Counter(wanted)).total() / (len(words) + len(wanted))


def bootstrap(
    values: Sequence[float],
    *,
    less: Sequence[float] | None = None,
    over: Sequence[float] | None = None,
    percentile: float | None = None,
    classes: Sequence[object] | None = None,
    seed: int = 0,
) -> Estimate:
    """The mean of `values`, or a percentile of them; `less` or `over` the same for some others.

    The two are paired: they are about the same questions, so a resample takes the same ones from both.
    With `classes`, each class counts alike in the mean however large it is, and is resampled by itself.
    """
    others = over if less is None else less
    rows = np.array([values] if others is None else [values, others], dtype=float)
    kinds = np.zeros(len(values)) if classes is None else np.array(classes)
    groups = [np.flatnonzero(kinds == kind) for kind in np.unique(kinds)]

    def figures(picks: Sequence[np.ndarray]) -> np.ndarray:
        if percentile is None:
            each = np.mean([rows[:, own].mean(axis=-1) for own in picks], axis=0)
        else:
            each = np.percentile(rows[:, np.concatenate(picks, axis=-1)], percentile, axis=-1)
        if others is None:
            return np.asarray(each[0])
        return np.asarray(each[0] / each[1] if less is None else each[0] - each[1])

    random = np.random.default_rng(seed)
    resampled = [
        figures([group[random.integers(len(group), size=(_BLOCK, len(group)))] for group in groups])
        for _ in range(RESAMPLES // _BLOCK)
    ]
    low, high = np.percentile(resampled, [2.5, 97.5])
    return Estimate(float(figures(groups)), float(low), float(high))


def _words(text: str) -> list[str]:
    """As SQuAD's script has them: in lower case, without ASCII punctuation or English articles."""
    return re.sub(r"\b(a|an|the)\b", " ", text.lower().translate(_NO_PUNCTUATION)).split()


def _finds(ranking: Ranking, k: int) -> list[tuple[int, float]]:
    """The rank and grade of each label in the top k, where it is first matched.

    Labels that one result brings together take consecutive ranks, so that no score can pass 1.
    """
    finds: list[tuple[int, float]] = []
    seen: set[str] = set()
    last = 0
    for rank, labels in enumerate(ranking.matches[:k], 1):
        for grade in sorted((ranking.grades[label] for label in labels - seen), reverse=True):
            last = max(rank, last + 1)
            finds.append((last, grade))
        seen |= labels
    return finds
