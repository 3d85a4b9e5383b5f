"""What comes before any planning: small talk, and making a follow-up stand alone."""

from dataclasses import dataclass, replace

from wellread.agent.actions import Rework, Say
from wellread.agent.conversation import understand
from wellread.agent.intents import REPLIES, Intent, intent_of
from wellread.agent.models import Models
from wellread.agent.planners.moves import Moves, Planner
from wellread.agent.scratchpad import Scratchpad
from wellread.core.answers import Answer
from wellread.core.events import Decided, Understood
from wellread.core.sessions import History, Turn

_NOTHING_TO_REWORK = "There is no earlier answer in this session to put another way. Ask a question first."


@dataclass(frozen=True, slots=True)
class Conversing:
    planner: Planner
    models: Models
    history: History
    history_tokens: int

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
            yield from self.understand(notes)
            yield from self.planner.moves(notes)

    def understand(self, notes: Scratchpad) -> Moves[None]:
        turns = _turns(self.history, "question")
        if turns and not any(isinstance(each, Understood) for each in notes.earlier):
            history, consult = replace(self.history, turns=turns), self.models.consult
            yield notes.record((yield from understand(notes.question, history, consult, self.history_tokens)))


def last_answer(history: History, *intents: Intent) -> Answer | None:
    return next((turn.answer for turn in reversed(_turns(history, *intents))), None)


def _turns(history: History, *intents: Intent) -> tuple[Turn, ...]:
    """ "Thanks" changes no subject."""
    return tuple(turn for turn in history.turns if intent_of(turn.question) in intents)
