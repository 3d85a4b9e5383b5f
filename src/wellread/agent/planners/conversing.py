"""What comes before any planning: small talk, and making a follow-up stand alone."""

from dataclasses import dataclass, replace

from wellread.agent import remembering
from wellread.agent.actions import Rework, Say
from wellread.agent.conversation import understand
from wellread.agent.intents import REPLIES, Intent, intent_of
from wellread.agent.models import Models
from wellread.agent.planners.moves import Moves, Planner
from wellread.agent.scratchpad import Scratchpad
from wellread.core.answers import Answer
from wellread.core.events import Decided, Recalled, Understood
from wellread.core.sessions import History, Turn
from wellread.core.settings import Settings
from wellread.memory import Memories

_NOTHING_TO_REWORK = "There is no earlier answer in this session to put another way. Ask a question first."


@dataclass(frozen=True, slots=True)
class Conversing:
    planner: Planner
    models: Models
    history: History
    memories: Memories
    settings: Settings

    def moves(self, notes: Scratchpad) -> Moves[None]:
        intent = intent_of(notes.task.question)
        if intent in REPLIES:
            is_declined = intent == "out of scope"
            yield Decided("route", "no search", "it is out of scope" if is_declined else "it is small talk")
            yield Say(REPLIES[intent], "unknown" if is_declined else "answered")
        elif intent == "rework":
            yield Decided("route", "no search", "it asks for the last answer put another way")
            last = last_answer(self.history, "question", "rework")
            yield Rework(last) if last and last.claims else Say(_NOTHING_TO_REWORK, "unknown")
        else:
            if not notes.task.by_agent:
                yield from remembering.take(
                    notes.task.question, _turns(self.history, "question"), self.memories
                )
            yield from self.understand(notes)
            yield from self._recall(notes)
            yield from self.planner.moves(notes)

    def understand(self, notes: Scratchpad) -> Moves[None]:
        turns = _turns(self.history, "question")
        if turns and not any(isinstance(each, Understood) for each in notes.earlier):
            history, consult = replace(self.history, turns=turns), self.models.consult
            yield notes.record(
                (yield from understand(notes.question, history, consult, self.settings.history_tokens))
            )

    def _recall(self, notes: Scratchpad) -> Moves[None]:
        """A gap is closed by the sources alone."""
        if not (notes.task.by_agent or any(isinstance(each, Recalled) for each in notes.earlier)):
            recalled = self.memories.recall(notes.question, self.settings.memory_tokens)
            if recalled.answers or recalled.background:
                yield notes.record(recalled)


def last_answer(history: History, *intents: Intent) -> Answer | None:
    return next((turn.answer for turn in reversed(_turns(history, *intents))), None)


def _turns(history: History, *intents: Intent) -> tuple[Turn, ...]:
    """ "Thanks" changes no subject, and nor does something that was only to be remembered."""
    return tuple(turn for turn in history.turns if intent_of(turn.question) in intents and not _is_told(turn))


def _is_told(turn: Turn) -> bool:
    return remembering.is_for_memory(turn.question) and not (turn.answer and turn.answer.steps)
