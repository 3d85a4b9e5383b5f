"""The question loop."""

from collections.abc import Generator
from contextlib import closing

from wellread.agent.actions import AskClarification, CallTool, Respond, Rework, Say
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
    """Work on one question until it is answered or needs the user. Out of budget, answer from what it has."""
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
                case CallTool():
                    if spent := budget.spent():
                        stopped = spent
                        break
                    yield notes.record(ToolStarted(move.name, move.arguments))
                    yield notes.record(tools.run(move, budget.deadline))
                case _ if move not in notes.earlier:
                    yield move
    yield Decided("budget", "answer from what is found", stopped)
    yield from writer.respond(Respond(), truncated=True)
