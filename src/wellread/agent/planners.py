"""Planners choose the next action. The loop carries it out."""

from dataclasses import dataclass
from typing import Protocol

from wellread.agent.actions import Action, CallTool, Respond
from wellread.agent.scratchpad import Scratchpad
from wellread.core.answers import SearchMode, Strategy


class Planner(Protocol):
    def next_action(self, notes: Scratchpad) -> Action: ...


@dataclass(frozen=True, slots=True)
class SearchOnce:
    """Search for the question as it was asked, then respond."""

    mode: SearchMode
    k: int

    def next_action(self, notes: Scratchpad) -> Action:
        if notes.results:
            return Respond()
        return CallTool("search", {"query": notes.task.question, "mode": self.mode, "k": self.k})


PLANNERS: dict[Strategy, Planner] = {"auto": SearchOnce("auto", 8), "plain": SearchOnce("vector", 5)}
