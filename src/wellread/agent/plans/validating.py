"""Finds what is wrong with a plan before any of it runs."""

from collections.abc import Iterator, Mapping, Sequence

from wellread.agent.plans.filling import ITEM, needed, slots
from wellread.core.plans import Conditional, ForEach, Parallel, Plan, PlanStep, Use, uses
from wellread.llm import Misfit, Schema, fit_to_schema

MOST_CALLS = 20


def faults_of(plan: Plan, tools: Mapping[str, Schema]) -> list[str]:
    """`tools` gives the schema of the arguments of each that may be used."""
    calls = len(list(uses(plan.steps)))
    if not 0 < calls <= MOST_CALLS:
        return [f"The plan has {calls} calls to tools; give it from 1 to {MOST_CALLS}."]
    return list(dict.fromkeys(_faults(plan.steps, tools, set())))


def _faults(steps: Sequence[PlanStep], tools: Mapping[str, Schema], known: set[str]) -> Iterator[str]:
    """`known` gathers the names of the steps so far."""
    for step in steps:
        match step:
            case Use():
                yield from _of_call(step, tools, known)
                known.add(step.name)
            case Parallel(calls):
                for each in calls:
                    yield from _of_call(each, tools, known)
                known.update(each.name for each in calls)
            case ForEach(name, body):
                yield from _of_reference(name, known)
                if not any(ITEM in slots(each.arguments) for each in uses(body)):
                    yield f"The steps for each of {name} never use {{{ITEM}}}."
                yield from _faults(body, tools, known | {ITEM})
                known.update(each.name for each in uses(body))
            case Conditional():
                yield from _of_reference(step.when, known)
                if step.test in ("above", "below") and not _is_a_number(step.value):
                    yield f"The test {step.test} needs a number for its value."
                for branch in (step.then, step.otherwise):
                    yield from _faults(branch, tools, set(known))
                known.update(each.name for each in uses([*step.then, *step.otherwise]))


def _of_call(call: Use, tools: Mapping[str, Schema], known: set[str]) -> Iterator[str]:
    if call.tool not in tools:
        yield f"There is no tool {call.tool!r}; there are {', '.join(tools)}."
        return
    if call.name and (call.name == ITEM or not call.name.isidentifier()):
        yield f"A step cannot be named {call.name!r}; use one word other than {ITEM}."
    for name in needed(call.tool, call.arguments, known):
        yield from _of_reference(name, known)
    schema = dict(tools[call.tool])
    # What a slot will hold is not known yet, so any type will do for it.
    open_slots: dict[str, Schema] = {name: {} for name, value in call.arguments.items() if any(slots(value))}
    schema["properties"] = {
        name: open_slots.get(name, its) for name, its in schema.get("properties", {}).items()
    }
    try:
        fit_to_schema(call.arguments, schema)
    except Misfit as misfit:
        yield f"{call.tool} has wrong arguments ({misfit})."


def _of_reference(name: str, known: set[str]) -> Iterator[str]:
    if not name or name not in known:
        yield f"No earlier step is named {name!r}."


def _is_a_number(value: object) -> bool:
    try:
        float(str(value))
    except ValueError:
        return False
    return True
