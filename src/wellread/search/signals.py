"""What counts in a passage's favour, and for how much.

The weights are fitted by benchmarks/tuning.py, on the tuning half of every evaluation set at once.
"""

import math
from collections.abc import Mapping, Sequence
from operator import mul
from typing import NamedTuple


class Direct(NamedTuple):
    """How well a passage matches the question itself."""

    vector: float
    keyword: float
    coverage: float
    """The share of the question's terms that it has, with the passages on either side."""
    length: float
    """Logarithmic. Both indexes favour short passages more than answers do."""
    named: float
    """The weight of a name in the question that it defines."""
    quoted: float
    """It has the quoted phrases: the square of their share of the question."""
    reranker: float = 0.0


class Onward(NamedTuple):
    """How well a passage follows on from a chain of others."""

    defines: float
    """The strength of a mention or link that ends at it."""
    shares: float
    """That of the rarest name which it shares with the last of the chain."""
    completes: float
    """The share of the question's terms that it has and the chain lacks."""
    near_question: float
    near_parent: float
    one: float = 1.0


SHORTLIST = Direct(vector=3.1, keyword=1.1, coverage=5.4, length=0.47, named=2.4, quoted=12.0)
RERANKED = Direct(vector=2.5, keyword=0.8, coverage=3.5, length=0.4, named=2.4, quoted=12.0, reranker=0.3)
ONWARD = Onward(defines=4.0, shares=4.2, completes=8.7, near_question=6.3, near_parent=1.0, one=-9.0)

# From a direct score to a chance: the log-odds for the best passage, and their fall for each point less.
BEST_ODDS = 1.2
SLOPE = 0.9


def total(signals: Sequence[float], weights: Sequence[float]) -> float:
    return float(sum(map(mul, signals, weights)))


def chances(signals: Mapping[int, Direct], weights: Direct) -> dict[int, float]:
    """For each passage, the chance that it is one of those that the question needs."""
    totals = {passage: total(its, weights) for passage, its in signals.items()}
    best = max(totals.values(), default=0.0)
    return {passage: chance(BEST_ODDS + SLOPE * (score - best)) for passage, score in totals.items()}


def chance(log_odds: float) -> float:
    return 1 / (1 + math.exp(min(-log_odds, 500)))
