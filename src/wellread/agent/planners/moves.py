"""What every planner is, and how it gets a tool's result."""

from collections.abc import Generator, Iterable
from typing import Protocol

from wellread.agent.actions import Action, CallTool
from wellread.agent.consulting import Result
from wellread.agent.scratchpad import Scratchpad
from wellread.core.events import Event, ToolFinished

Moves = Generator[Action | Event, None, Result]
"""Once a call has been yielded, its result is in the notes. Events tell what the planner did by itself."""


class Planner(Protocol):
    def moves(self, notes: Scratchpad) -> Moves[None]: ...


def result_of(notes: Scratchpad, call: CallTool) -> Moves[ToolFinished]:
    """A call that has been made is not made again."""
    while not (result := notes.result_of(call)):
        yield call
    return result


def results_of(notes: Scratchpad, calls: Iterable[CallTool]) -> Moves[list[ToolFinished]]:
    results = []
    for call in calls:
        results.append((yield from result_of(notes, call)))  # noqa: PERF401 (a comprehension cannot yield)
    return results
