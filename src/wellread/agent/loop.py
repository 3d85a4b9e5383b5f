"""The question loop."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing

from wellread.agent.actions import AskClarification, CallTool, CallTools, Respond, Rework, Say
from wellread.agent.budget import Budget
from wellread.agent.planners import Planner
from wellread.agent.scratchpad import Scratchpad
from wellread.agent.tools import Toolbox
from wellread.agent.writer import Writer
from wellread.core.events import Decided, Event, ToolStarted

MOST_REPEATS = 2


def run(
    notes: Scratchpad, planner: Planner, tools: Toolbox, writer: Writer, budget: Budget
) -> Generator[Event, None, None]:
    """Work on one question until it is answered or needs the user. Out of budget, answer from what it has.

    No call that writes is ever made here: the run ends, and waits for a person.
    """
    repeats, stopped = 0, "the planner had no more to propose"
    with closing(planner.moves(notes)) as moves:
        for move in moves:
            match move:
                case Respond() | Rework() | Say() | AskClarification():
                    yield from writer.respond(move)
                    return
                case CallTool() if notes.result_of(move):  # its result is in the notes already
                    repeats += 1
                    if repeats > MOST_REPEATS:
                        stopped = f"it kept making the same call to {move.name}"
                        break
                case CallTool() | CallTools() if spent := budget.spent():
                    stopped = spent
                    break
                case CallTool() if tools.needs_approval(move):
                    yield from writer.ask_approval(move)
                    return
                case CallTool():
                    yield from call([move], notes, tools, budget)
                case CallTools(calls):  # any that are left out are proposed again, one at a time
                    reading = [each for each in calls if not tools.needs_approval(each)]
                    yield from call(reading[: budget.steps_left], notes, tools, budget)
                case _ if move not in notes.earlier:
                    yield move
    yield Decided("budget", "answer from what is found", stopped)
    yield from writer.respond(Respond(truncated=True))


def call(calls: Sequence[CallTool], notes: Scratchpad, tools: Toolbox, budget: Budget) -> Iterator[Event]:
    """All begin at once, and each is recorded beside its result."""
    running = [tools.start(each, budget.deadline) for each in calls]
    for each, result in zip(calls, running, strict=True):
        yield notes.record(ToolStarted(each.name, each.arguments))
        yield notes.record(result())
