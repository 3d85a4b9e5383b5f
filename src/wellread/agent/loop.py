"""The question loop."""

from collections.abc import Generator

from wellread.agent.actions import CallTool, Respond
from wellread.agent.planners import Planner
from wellread.agent.scratchpad import Scratchpad
from wellread.agent.tools import Toolbox
from wellread.agent.writer import Writer
from wellread.core.events import Event, ToolStarted

MAX_TOOL_CALLS = 8


def run(notes: Scratchpad, planner: Planner, tools: Toolbox, writer: Writer) -> Generator[Event, None, None]:
    """Work on one question until it is answered. Out of steps, it answers from what it has."""
    while len(notes.results) < MAX_TOOL_CALLS:
        match planner.next_action(notes):
            case CallTool() as call:
                yield ToolStarted(call.name, call.arguments)
                yield notes.record(tools.run(call))
            case Respond():
                yield from writer.respond(notes, truncated=False)
                return
    yield from writer.respond(notes, truncated=True)
