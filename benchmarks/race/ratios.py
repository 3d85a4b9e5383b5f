"""How many times better wellread is than a peer, and how sure that is."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

Summary = Callable[[Sequence[float]], float]

FEWEST_TO_RESAMPLE = 10
_RESAMPLES = 2000


@dataclass(frozen=True)
class Ratio:
    """Above 1, wellread is better."""

    value: float
    low: float
    high: float

    @property
    def is_clear(self) -> bool:
        return self.low > 1 or self.high < 1


def lead(ours: Sequence[float], theirs: Sequence[float], summary: Summary, *, more_is_better: bool) -> Ratio:
    """The two are paired. The spread is a 95% bootstrap interval, or of a few pairs, their whole range."""
    pairs = list(zip(ours, theirs, strict=True) if more_is_better else zip(theirs, ours, strict=True))

    def ratio(chosen: Sequence[tuple[float, float]]) -> float:
        above, below = map(summary, zip(*chosen, strict=True))
        return above / below if below else math.inf if above else 1.0

    if len(pairs) < FEWEST_TO_RESAMPLE:
        each = [ratio([pair]) for pair in pairs]
        return Ratio(ratio(pairs), min(each), max(each))
    lots = random.Random(0)
    each = sorted(ratio(lots.choices(pairs, k=len(pairs))) for _ in range(_RESAMPLES))
    tail = _RESAMPLES // 40
    return Ratio(ratio(pairs), each[tail], each[-1 - tail])
