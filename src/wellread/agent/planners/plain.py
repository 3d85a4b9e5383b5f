"""Textbook RAG, kept as the yardstick."""

from wellread.agent.actions import CallTool, Respond
from wellread.agent.planners.moves import Moves, result_of
from wellread.agent.scratchpad import Scratchpad


class Plain:
    def moves(self, notes: Scratchpad) -> Moves[None]:
        yield from result_of(notes, CallTool("search", {"query": notes.question, "mode": "vector", "k": 5}))
        yield Respond()
