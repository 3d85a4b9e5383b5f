"""Scores the outcomes. `--json` prints a `Report` field for field."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from wellread.evaluate.plan import Plan
from wellread.evaluate.questions import Question
from wellread.evaluate.searching import Outcome
from wellread.metrics import MEASURES, Estimate, bootstrap, ndcg, recall

Measured = Literal["search", "answers", "checking", "rewriting"]

LATENCIES = {"latency_p50_ms": 50, "latency_p95_ms": 95}
_ROUNDING = 1e-9  # a mean that equals its floor must not fail by a floating-point error


@dataclass(frozen=True, slots=True)
class Miss:
    text: str
    ranks: dict[str, int | None]
    """Where each label was first matched, if it was."""
    found: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Count:
    count: int
    of: int


@dataclass(frozen=True, slots=True)
class Result:
    name: str
    metrics: dict[str, Estimate]
    differences: dict[str, Estimate]
    """This configuration less the first."""
    misses: tuple[Miss, ...] = ()
    counts: dict[str, Count] = field(default_factory=dict)
    """Behind each metric that is a share of the questions."""
    tool_use: dict[str, int] = field(default_factory=dict)
    transitions: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Shortfall:
    configuration: str
    metric: str
    value: float
    floor: float


@dataclass(frozen=True, slots=True)
class Report:
    measured: Measured
    questions: int
    model_labelled: int
    unanswerable: int
    configurations: tuple[Result, ...]
    below_floor: tuple[Shortfall, ...]
    warnings: tuple[str, ...]
    failed: int = 0
    """How many attempts ended in an error."""


def build_report(
    asked: Sequence[Question],
    unanswerable: int,
    plan: Plan,
    runs: Sequence[Sequence[Outcome]],
    warnings: Sequence[str],
) -> Report:
    """`runs` holds the outcomes of each of the plan's configurations."""
    scores = [_scores(run, plan) for run in runs]
    results = tuple(
        Result(
            configuration.name,
            _estimates(own, None, plan.sample.seed),
            {} if own is scores[0] else _estimates(own, scores[0], plan.sample.seed),
            _worst(run, plan),
        )
        for configuration, run, own in zip(plan.configurations, runs, scores, strict=True)
    )
    return Report(
        measured="search",
        questions=len(asked),
        model_labelled=sum(question.model_labelled for question in asked),
        unanswerable=unanswerable,
        configurations=results,
        below_floor=tuple(shortfalls(results, plan)),
        warnings=tuple(warnings),
    )


def _scores(run: Sequence[Outcome], plan: Plan) -> dict[str, list[float]]:
    """For each metric, each question's score."""
    return {
        str(metric): [MEASURES[metric.measure](outcome.ranking, metric.k) for outcome in run]
        for metric in plan.metrics
    } | {name: [outcome.milliseconds for outcome in run] for name in LATENCIES}


def _estimates(
    scores: dict[str, list[float]], less: dict[str, list[float]] | None, seed: int
) -> dict[str, Estimate]:
    return {
        name: bootstrap(values, less=less[name] if less else None, percentile=LATENCIES.get(name), seed=seed)
        for name, values in scores.items()
    }


def _worst(run: Sequence[Outcome], plan: Plan) -> tuple[Miss, ...]:
    k, depth = min(plan.cutoffs), plan.depth
    missed = [outcome for outcome in run if recall(outcome.ranking, k) < 1]
    missed.sort(key=lambda outcome: (recall(outcome.ranking, k), ndcg(outcome.ranking, depth)))
    return tuple(_miss(outcome) for outcome in missed[: plan.misses])


def _miss(outcome: Outcome) -> Miss:
    ranked = list(enumerate(outcome.ranking.matches, 1))
    ranks = {
        label: next((rank for rank, labels in ranked if label in labels), None)
        for label in outcome.question.grades
    }
    return Miss(outcome.question.text, ranks, outcome.found)


def shortfalls(results: Sequence[Result], plan: Plan) -> Iterator[Shortfall]:
    """A floor under what these questions cannot measure is not met."""
    for result, configuration in zip(results, plan.configurations, strict=True):
        for floor in () if configuration.baseline else plan.floors:
            estimate = result.metrics.get(str(floor.metric))
            if (value := estimate.value if estimate else 0) < floor.least - _ROUNDING:
                yield Shortfall(result.name, str(floor.metric), value, floor.least)
