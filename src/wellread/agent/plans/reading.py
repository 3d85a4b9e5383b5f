"""Reads a plan from JSON, and says where it is wrong."""

from collections.abc import Mapping
from dataclasses import MISSING, fields
from typing import Any, get_args

from wellread.core.errors import UsageError
from wellread.core.plans import Conditional, ForEach, Parallel, Plan, PlanStep, Test, Use

DEEPEST = 4
_KINDS: dict[str, type[PlanStep]] = {
    "tool": Use,
    "parallel": Parallel,
    "when": Conditional,
    "for_each": ForEach,
}
_OF_STEPS = ("steps", "parallel", "then", "otherwise", "do")


def read_plan(given: object) -> Plan:
    """A bare list is taken for the steps."""
    return Plan(**_fields(Plan, {"steps": given} if isinstance(given, list) else given, "The plan", 0))


def _step(given: object, place: str, depth: int) -> PlanStep:
    if not isinstance(given, Mapping) or not (
        kind := next((k for key, k in _KINDS.items() if key in given), None)
    ):
        raise UsageError(f"{place} is no step; give it one of {', '.join(_KINDS)}.")
    step = kind(**_fields(kind, {"arguments": {}, **given} if kind is Use else given, place, depth))
    if isinstance(step, Parallel) and not all(isinstance(each, Use) for each in step.parallel):
        raise UsageError(f"{place} has more than calls to tools in parallel; move the rest out.")
    return step


def _fields(kind: type[Plan | PlanStep], given: object, place: str, depth: int) -> dict[str, Any]:
    known = {each.name: each.default is MISSING for each in fields(kind)}
    if not isinstance(given, Mapping):
        raise UsageError(f'{place} is not an object; write it as {{"steps": [...]}}.')
    for name in given.keys() - known.keys():
        raise UsageError(f"{place} has a field {name!r}; it may have {', '.join(known)}.")
    for name in (name for name, is_needed in known.items() if is_needed and name not in given):
        raise UsageError(f"{place} has no {name!r}; add one.")
    return {name: _value(name, value, place, depth) for name, value in given.items()}


def _value(name: str, value: Any, place: str, depth: int) -> Any:
    if name in _OF_STEPS:
        if not isinstance(value, list | tuple) or depth > DEEPEST:
            raise UsageError(f"{place} needs a list of steps for {name!r}, nested {DEEPEST} deep at most.")
        within = f"{place}." if depth else "Step "
        return tuple(_step(each, f"{within}{n}", depth + 1) for n, each in enumerate(value, 1))
    if name == "test" and value not in get_args(Test):
        raise UsageError(f"{place} has the test {value!r}; choose from {', '.join(get_args(Test))}.")
    if not isinstance(value, dict if name == "arguments" else str | int | float if name == "value" else str):
        raise UsageError(f"{place} needs {'an object' if name == 'arguments' else 'text'} for {name!r}.")
    return value
