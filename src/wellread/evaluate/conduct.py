"""How the agent went about a question: its route, its calls, and its missteps."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

from wellread.agent.planners.coaching import REFUSED
from wellread.agent.planners.react import INVALID
from wellread.core.events import Decided, Event, Planned, ToolFinished

START, END = "start", "answer"


@dataclass(frozen=True, slots=True)
class Conduct:
    route: str | None = None
    tools: tuple[str, ...] = ()
    """Those called, in order."""
    invalid_plans: int = 0
    invalid_calls: int = 0
    """Steps that fit no schema, name no tool, or that the loop would not take."""
    wrong_arguments: int = 0
    failed_calls: int = 0

    @classmethod
    def of(cls, events: Sequence[Event]) -> Self:
        decisions = [each for each in events if isinstance(each, Decided)]
        calls = [each for each in events if isinstance(each, ToolFinished)]
        faults = Counter(each.fault for each in calls)
        return cls(
            next((each.choice for each in decisions if each.about == "route"), None),
            tuple(each.tool_name for each in calls if each.fault != "unknown tool"),
            sum(isinstance(each, Planned) and bool(each.faults) for each in events),
            faults["unknown tool"]
            + sum(d.about == "step" and d.choice in (INVALID, REFUSED) for d in decisions),
            faults["wrong arguments"],
            faults["failed"],
        )


def tool_use(conducts: Iterable[Conduct]) -> dict[str, int]:
    return dict(Counter(tool for each in conducts for tool in each.tools).most_common())


def transitions(conducts: Iterable[Conduct]) -> dict[str, int]:
    """How often each call followed each other."""
    pairs = (pair for each in conducts for pair in pairwise([START, *each.tools, END]))
    return dict(Counter(" > ".join(pair) for pair in pairs).most_common())
