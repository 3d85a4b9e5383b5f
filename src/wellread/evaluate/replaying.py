"""Goes through a recorded conversation as a session would, but without answering."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wellread.agent.consulting import Steps
from wellread.agent.conversation import understand
from wellread.core.answers import Answer, Usage
from wellread.core.events import ModelStarted, Purpose, Understood
from wellread.core.limits import Deadline
from wellread.core.sessions import History, Turn
from wellread.core.settings import Settings
from wellread.llm.protocols import ChatModel, Message, Schema


class Exchange(NamedTuple):
    question: str
    answer: str


@dataclass(frozen=True, slots=True)
class Rewritten:
    text: str
    model_calls: int = 0


class Replayer:
    """A turn builds on how the earlier ones were understood here, mistakes and all, never on references."""

    def __init__(self, model: ChatModel | None, settings: Settings) -> None:
        self._model = model
        self._settings = settings
        self._understood: dict[tuple[str, History], tuple[Understood, int]] = {}

    def rewrite(self, question: str, earlier: Sequence[Exchange]) -> Rewritten:
        history = History()
        for exchange in earlier:
            understood, _ = self._understand(exchange.question, history)
            history = _after(history, exchange, understood)
        understood, calls = self._understand(question, history)
        return Rewritten(understood.question, calls)

    def _understand(self, question: str, history: History) -> tuple[Understood, int]:
        steps, calls = understand(question, history, self._consult, self._settings.history_tokens), 0
        while (question, history) not in self._understood:
            try:
                calls += isinstance(next(steps), ModelStarted)
            except StopIteration as end:
                self._understood[question, history] = end.value, calls
        return self._understood[question, history]

    def _consult(
        self, purpose: Purpose, messages: Sequence[Message], max_tokens: int, schema: Schema | None = None
    ) -> Steps[str | None]:
        """A model that fails stops the run, or the rules' score would pass for its own."""
        if self._model is None:
            return None
        yield ModelStarted(self._model.name, purpose)
        deadline = Deadline.after(self._settings.model_seconds)
        pieces = self._model.stream(messages, max_tokens, schema=schema, deadline=deadline)
        return "".join(piece for piece in pieces if isinstance(piece, str))


def _after(history: History, exchange: Exchange, understood: Understood) -> History:
    answer = Answer("", "", "answered", exchange.answer, (), (), 0.0, False, "", (), Usage(0, 0, 0, 0.0))
    turn = Turn("", exchange.question, understood.question, answer if exchange.answer else None)
    if understood.summarised <= history.summarised:
        return History((*history.turns, turn), history.summary, history.summarised)
    kept = history.turns[understood.summarised - history.summarised :]
    return History((*kept, turn), understood.summary, understood.summarised)
