"""The one place where a tool that writes is run: on a person's word, and at most once."""

from wellread.agent import loop
from wellread.agent.actions import CallTool
from wellread.agent.budget import Budget
from wellread.agent.consulting import Steps
from wellread.agent.scratchpad import Scratchpad
from wellread.agent.tools import Toolbox
from wellread.core.events import Reviewed, ToolFinished, ToolStarted

NOT_APPROVED = "The call was not approved, so it was not made."


def settle(just_given: Reviewed | None, notes: Scratchpad, tools: Toolbox, budget: Budget) -> Steps[bool]:
    """False if the run is to end. An approval that was only read from a stored run is never acted on:
    the process that got it may have made the call before it stopped."""
    for review in [each for each in notes.events if isinstance(each, Reviewed)]:
        call = CallTool(review.tool_name, review.arguments)
        if not review.approved:
            return False
        if review is just_given:
            yield from loop.call([call], notes, tools, budget)
        elif not notes.result_of(call):
            error = f"The run stopped while {call.name} was being called; check whether it took effect."
            yield notes.record(ToolStarted(call.name, call.arguments))
            yield notes.record(ToolFinished(call.name, (), 0, error=error, fault="failed"))
    return True
