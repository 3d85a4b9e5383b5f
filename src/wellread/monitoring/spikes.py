"""Tells a spike from chance.

The latest questions are compared with those before them. A spike is both large, and too widespread
among them to be luck, so one slow question never is one.
"""

from dataclasses import dataclass
from math import exp, lgamma

import numpy as np
from numpy.typing import NDArray

from wellread.core.insights import AlertKind

# These were tuned on the simulation in tests/monitoring/simulation.py.
WINDOWS = (20, 50, 100, 300)  # questions: the short ones find a steep spike early, the long ones a slight one
FEWEST_EARLIER = 50
TIMES_USUAL = 2.0
CHANCE = 1e-7
HIGH = 0.8  # the quantile of the earlier questions above which one counts as high
CALM = 50  # questions
LEAST_RISE: dict[AlertKind, float] = {
    "steps": 2,
    "tokens": 200,
    "latency": 1.0,
    "tool_failures": 0.1,
    "unsupported": 0.1,
}

Values = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Spike:
    value: float
    usual: float


@dataclass(frozen=True, slots=True)
class Series:
    """One measure of each question, oldest first: 2 failures `out_of` 3 calls, or 5 steps out of 1."""

    kind: AlertKind
    amounts: Values
    out_of: Values

    def __len__(self) -> int:
        return len(self.amounts)

    def level(self, part: slice) -> float:
        return float(self.amounts[part].sum() / self.out_of[part].sum())


def find(series: Series, last: Spike | None = None, since_last: int = 0) -> Spike | None:
    """`last` was found `since_last` questions ago. There is no other until it has ended."""
    fresh = len(series) if last is None or since_last == len(series) else _since_end(series, last, since_last)
    sizes = (size for size in WINDOWS if size <= min(fresh, len(series) - FEWEST_EARLIER))
    return next(filter(None, (_in_latest(series, size) for size in sizes)), None)


def _in_latest(series: Series, size: int) -> Spike | None:
    latest, earlier = slice(-size, None), slice(-size)
    value, usual = series.level(latest), series.level(earlier)
    if value < max(TIMES_USUAL * usual, usual + LEAST_RISE[series.kind]):
        return None
    each = series.amounts / series.out_of
    bar = np.quantile(each[earlier], HIGH)
    is_high = each > bar if bar < each.max() else each == bar  # a share cannot pass 1, nor steps their limit
    chance = _chance(int(is_high[latest].sum()), size, int(is_high.sum()), len(series))
    return Spike(value, usual) if chance < CHANCE else None


def _since_end(series: Series, last: Spike, since_last: int) -> int:
    """How many questions there have been since the start of the first calm stretch after it."""
    if since_last < CALM:
        return 0
    stretch = np.ones(CALM)
    amounts, out_of = (
        np.convolve(each[-since_last:], stretch, "valid") for each in (series.amounts, series.out_of)
    )
    nearly_usual = last.usual + max(last.usual * (TIMES_USUAL - 1), LEAST_RISE[series.kind]) / 4
    calm = np.flatnonzero(amounts / out_of <= nearly_usual)
    return since_last - int(calm[0]) if calm.size else 0


def _chance(hits: int, drawn: int, high: int, total: int) -> float:
    """That so many of the high ones, or more, fall among those drawn: Fisher's exact test."""
    return sum(
        exp(_log_ways(high, k) + _log_ways(total - high, drawn - k) - _log_ways(total, drawn))
        for k in range(hits, min(drawn, high) + 1)
    )


def _log_ways(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)
