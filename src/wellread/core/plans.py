"""Plans, in the form in which models write them and users edit them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

Test = Literal["found", "not_found", "contains", "above", "below"]


@dataclass(frozen=True, slots=True)
class Use:
    """Call a tool. `{name}` in a later step's arguments stands for what it found."""

    tool: str
    arguments: dict[str, Any]
    name: str = ""


@dataclass(frozen=True, slots=True)
class Parallel:
    parallel: tuple[Use, ...]


@dataclass(frozen=True, slots=True)
class Conditional:
    when: str
    """The name of an earlier step."""
    test: Test
    value: str | float = ""
    then: tuple["PlanStep", ...] = ()
    otherwise: tuple["PlanStep", ...] = ()


@dataclass(frozen=True, slots=True)
class ForEach:
    """`{item}` stands in turn for each value that the earlier step found."""

    for_each: str
    do: tuple["PlanStep", ...]


PlanStep = Use | Parallel | Conditional | ForEach


@dataclass(frozen=True, slots=True)
class Plan:
    steps: tuple[PlanStep, ...]
    question: str = ""


def uses(steps: Sequence[PlanStep]) -> Iterator[Use]:
    for step in steps:
        match step:
            case Use():
                yield step
            case Parallel(inner) | ForEach(_, inner):
                yield from uses(inner)
            case Conditional():
                yield from uses([*step.then, *step.otherwise])
