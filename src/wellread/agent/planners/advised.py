"""Hands a question to another strategy, where ratings of similar questions favour that."""

from collections.abc import Mapping
from dataclasses import dataclass

from wellread.agent.planners.errands import Errands
from wellread.agent.planners.moves import Moves, Planner
from wellread.agent.scratchpad import Scratchpad
from wellread.core.answers import Strategy
from wellread.core.events import Decided
from wellread.search.lessons import better_strategy

BY_RATINGS = "it was rated better for similar questions"


@dataclass(frozen=True, slots=True)
class Advised:
    errands: Errands
    planners: Mapping[Strategy, Planner]

    def moves(self, notes: Scratchpad) -> Moves[None]:
        advised = better_strategy(self.errands.advice(notes.question, "strategy"))
        if advised and self.errands.models.are_present():
            yield Decided("strategy", advised, BY_RATINGS)
            yield from self.planners[advised].moves(notes)
        else:
            yield from self.planners["auto"].moves(notes)
