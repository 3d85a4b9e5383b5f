"""Combines scores from different scales."""

from collections.abc import Mapping
from statistics import fmean

Scores = Mapping[int, float]
"""By passage id."""

DEPTH = 100  # candidates taken from each index
RERANKER_SHARE = 0.5


def fuse(keyword: Scores, vector: Scores) -> dict[int, float]:
    """The mean of both scores, each scaled so that its list's mean is 0 and its best is 1."""
    # A short keyword list means that every other passage scored nothing.
    by_keyword, no_keyword = _scaled(keyword, zeros=max(1, len(vector) - len(keyword)))
    by_vector, no_vector = _scaled(vector)
    return best_first(
        {
            passage: (by_keyword.get(passage, no_keyword) + by_vector.get(passage, no_vector)) / 2
            for passage in keyword.keys() | vector.keys()
        }
    )


def blend(fused: Scores, logits: Scores) -> dict[int, float]:
    """The reranker alone does worse on documentation than the two together."""
    by_reranker, _ = _scaled(logits)
    by_fusion, _ = _scaled({passage: fused[passage] for passage in logits})
    return best_first(
        {
            passage: RERANKER_SHARE * by_reranker[passage] + (1 - RERANKER_SHARE) * by_fusion[passage]
            for passage in logits
        }
    )


def best_first(scores: Scores) -> dict[int, float]:
    return dict(sorted(scores.items(), key=lambda item: (-item[1], item[0])))


def _scaled(scores: Scores, zeros: int = 0) -> tuple[dict[int, float], float]:
    """Also gives the score for a passage that did not make the list: that of the list's last."""
    if not scores:
        return {}, 0.0
    values = [*scores.values(), *[0.0] * zeros]
    mean, best = fmean(values), max(values)
    if best - mean < 1e-9:
        return dict.fromkeys(scores, 1.0), 0.0
    last = min(scores.values()) if len(scores) >= DEPTH else min(values)
    return {passage: (score - mean) / (best - mean) for passage, score in scores.items()}, (last - mean) / (
        best - mean
    )
