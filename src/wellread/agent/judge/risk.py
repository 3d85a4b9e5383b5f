"""Turns the signs against a claim into the chance that it is wrong.

A claim goes wrong in two ways, with a logistic model for each. It may add what the evidence does not say,
and then its words are new. Or it may change what the evidence says, and then nearly all of them are old.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from wellread.agent.judge.signs import Comparison
from wellread.encoders import Inference

_LEAST_CHANCE = 1e-3


@dataclass(frozen=True, slots=True)
class Weights:
    """In the order of `signs_of_adding` and `signs_of_changing`."""

    adding: tuple[float, ...]
    changing: tuple[float, ...]
    limit: float
    """The risk at which a claim is no longer supported."""


@dataclass(frozen=True, slots=True)
class Risk:
    adding: float
    changing: float

    @property
    def either(self) -> float:
        return overall_risk((self.adding, self.changing))


# Printed by benchmarks/judge_fit.py, from its half of RAGTruth's answers and from sentences altered by rule.
WITH_CHECKER = Weights((-4.1, 2.1, 0.7, 2.4, 2.1), (-3.5, 3.9, 3.9, 4.3, 1.2, 1.2, 4.1, 1.6), 0.38)
WORDS_ALONE = Weights((-4.0, 2.0, 1.0, 3.4), (-2.8, 4.2, 3.4, 5.2, 2.4, 2.0), 0.57)


def signs_of_adding(words: Comparison, inference: Inference | None) -> list[float]:
    signs = [1.0, float(words.stranger), words.novel, words.uncovered]
    return [*signs, _doubt(inference)] if inference else signs


def signs_of_changing(words: Comparison, inference: Inference | None) -> list[float]:
    signs = [
        1.0,
        words.swap.strength,
        words.stray,
        words.flip.strength,
        float(words.denies),
        float(words.affirms),
    ]
    if not inference:
        return signs
    # The checker calls many a claim contradicted that is only about something else.
    return [*signs, inference.contradiction * (1 - words.uncovered), _doubt(inference)]


def risk_of(weights: Weights, words: Comparison, inference: Inference | None) -> Risk:
    return Risk(
        _chance(weights.adding, signs_of_adding(words, inference)),
        _chance(weights.changing, signs_of_changing(words, inference)),
    )


def _chance(weights: Sequence[float], signs: Sequence[float]) -> float:
    return 1 / (1 + math.exp(-sum(weight * sign for weight, sign in zip(weights, signs, strict=True))))


def overall_risk(risks: Iterable[float]) -> float:
    """The chance that at least one of several things is wrong."""
    return 1 - math.prod(1 - risk for risk in risks)


def _doubt(inference: Inference) -> float:
    """From 0 to 1, on a scale that tells an unlikely entailment from a very unlikely one."""
    return math.log(max(inference.entailment, _LEAST_CHANCE)) / math.log(_LEAST_CHANCE)
