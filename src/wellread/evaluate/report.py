"""What an evaluation finds. `--json` prints a `Report` field for field."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from wellread.evaluate.plan import Plan
from wellread.metrics import Estimate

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


def shortfalls(results: Sequence[Result], plan: Plan) -> Iterator[Shortfall]:
    """A floor under what these questions cannot measure is not met."""
    for result, configuration in zip(results, plan.configurations, strict=True):
        for floor in () if configuration.baseline else plan.floors:
            estimate = result.metrics.get(str(floor.metric))
            if (value := estimate.value if estimate else 0) < floor.least - _ROUNDING:
                yield Shortfall(result.name, str(floor.metric), value, floor.least)
