"""Puts keyword and vector scores on one scale."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Self

from wellread.core.settings import Fusion

Scores = Mapping[int, float]
"""By passage id, best first."""

DEPTH = 100  # candidates taken from each index
RECIPROCAL_RANK = 60  # the usual constant
_MEAN_RECIPROCAL = fmean(1 / (RECIPROCAL_RANK + rank) for rank in range(1, DEPTH + 1))


@dataclass(frozen=True, slots=True)
class Scaled:
    """A list's scores, with 1 for its best and 0 for its mean."""

    scores: Scores
    absent: float
    """For a passage that did not make the list."""

    def __getitem__(self, passage: int) -> float:
        return self.scores.get(passage, self.absent)

    @classmethod
    def by_score(cls, scores: Scores, unlisted: int = 0, others: Scores | None = None) -> Self:
        """`unlisted` passages are known to have scored nothing. `others` are put on the list's scale."""
        values = [*scores.values()][:DEPTH] + [0.0] * unlisted
        if not scores or max(values) - fmean(values) < 1e-9:
            return cls(dict.fromkeys(scores, 1.0), 0.0)
        mean = fmean(values)
        span = max(values) - mean
        scaled = {passage: (score - mean) / span for passage, score in {**(others or {}), **scores}.items()}
        return cls(scaled, (min(*values, *scores.values()) - mean) / span)

    @classmethod
    def by_rank(cls, scores: Scores) -> Self:
        span = 1 / (RECIPROCAL_RANK + 1) - _MEAN_RECIPROCAL
        reciprocals = {passage: 1 / (RECIPROCAL_RANK + rank) for rank, passage in enumerate(scores, 1)}
        scaled = {
            passage: (reciprocal - _MEAN_RECIPROCAL) / span for passage, reciprocal in reciprocals.items()
        }
        return cls(scaled, -_MEAN_RECIPROCAL / span)


def scale(
    keyword: Scores, vector: Scores, how: Fusion, cosines: Scores | None = None
) -> tuple[Scaled, Scaled]:
    """`cosines` are those of passages beyond the vector list."""
    if how == "rank":
        return Scaled.by_rank(keyword), Scaled.by_rank(vector)
    # A short keyword list means that every other passage scored nothing.
    unlisted = max(1, min(len(vector), DEPTH) - len(keyword)) if len(keyword) < DEPTH else 0
    return Scaled.by_score(keyword, unlisted), Scaled.by_score(vector, others=cosines)


def fuse(keyword: Scores, vector: Scores, how: Fusion = "score") -> dict[int, float]:
    by_keyword, by_vector = scale(keyword, vector, how)
    return best_first(
        (passage, (by_keyword[passage] + by_vector[passage]) / 2) for passage in {*keyword, *vector}
    )


def best_first(scores: Iterable[tuple[int, float]]) -> dict[int, float]:
    return dict(sorted(scores, key=lambda item: (-item[1], item[0])))
