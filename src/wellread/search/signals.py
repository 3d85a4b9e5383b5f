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
    opens: float
    """It is the first of its section."""
    rare_words: float = 0.0
    """How well it has the meaning of each of the question's words, the rare ones counting for more."""
    all_words: float = 0.0
    reranker: float = 0.0


class Standing(NamedTuple):
    """What the odds are that a passage is needed, which several may be."""

    shortfall: float
    """Its direct score less the best."""
    named: float
    """Again, and squared, since a question that names two things needs both, however one of them matches."""
    one: float = 1.0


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
    """Cosines. One that is merely like its parent adds nothing."""
    from_named: float = 0.0
    """The chain starts at something that the question names, as "the author of X" does."""
    one: float = 1.0


# By whether the words were aligned, and whether the reranker has read it.
DIRECT = {
    (False, False): Direct(3.01, 1.35, 4.99, 0.32, 2.73, 12.0, 0.6, 0.0, 0.0, 0.0),
    (True, False): Direct(1.69, 0.97, 1.47, 0.0, 2.98, 12.0, 0.96, 4.15, 6.21, 0.0),
    (False, True): Direct(2.0, 0.43, 2.98, 0.13, 2.16, 12.0, 0.58, 0.0, 0.0, 0.28),
    (True, True): Direct(1.41, 0.54, 1.09, 0.0, 2.6, 12.0, 0.93, 3.58, 3.33, 0.18),
}
STANDING = Standing(shortfall=0.56, named=3.89, one=-0.25)
ONWARD = Onward(
    defines=2.8,
    shares=4.45,
    completes=6.71,
    near_question=8.26,
    near_parent=-1.64,
    from_named=0.59,
    one=-8.74,
)


def total(signals: Sequence[float], weights: Sequence[float]) -> float:
    return float(sum(map(mul, signals, weights)))


def chances(signals: Mapping[int, Direct], weights: Direct) -> dict[int, float]:
    """For each passage, the chance that it is one of those that the question needs."""
    totals = {passage: total(its, weights) for passage, its in signals.items()}
    best = max(totals.values(), default=0.0)
    standings = {
        passage: Standing(score - best, signals[passage].named ** 2) for passage, score in totals.items()
    }
    return {passage: chance(total(its, STANDING)) for passage, its in standings.items()}


def chance(log_odds: float) -> float:
    return 1 / (1 + math.exp(min(-log_odds, 500)))
