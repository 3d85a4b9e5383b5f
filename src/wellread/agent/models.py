"""The chat models that the user named: which of them is asked, and what happens when it fails."""

import threading
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass

from wellread.agent.budget import Budget, OutOfTokens
from wellread.agent.consulting import Result, Steps
from wellread.agent.scratchpad import Scratchpad, milliseconds_since
from wellread.core.errors import ModelError, OutOfTime, PromptTooLong
from wellread.core.events import Decided, ModelFinished, ModelStarted, Purpose
from wellread.core.settings import Settings
from wellread.llm import ChatModel, Completed, Message, Misfit, Schema, is_served
from wellread.text.tokens import rough_tokens

_RUNAWAY = 4  # times its limit, by our rough count


class Lineup:
    """Opens each model once, when it is first needed. Threads may share it."""

    def __init__(self, open_model: Callable[[str], ChatModel | None]) -> None:
        self._open_model = open_model
        self._opened: dict[str, ChatModel | None] = {}
        self._opening = threading.Lock()

    def get(self, spec: str) -> ChatModel | None:
        with self._opening:
            if spec not in self._opened:
                self._opened[spec] = self._open_model(spec)
            return self._opened[spec]

    def close(self) -> None:
        with self._opening:
            for model in filter(None, self._opened.values()):
                model.close()
            self._opened.clear()


@dataclass
class Call:
    """One request to one model."""

    model: ChatModel
    purpose: Purpose
    budget: Budget
    price: tuple[float, float] | None
    reply: str = ""
    completed: Completed | None = None
    _prompt_tokens: int = 0
    _started: float = 0.0

    def pieces(
        self, messages: Sequence[Message], max_tokens: int, schema: Schema | None = None
    ) -> Generator[str, None, None]:
        """The limits are held to here as well, for a server that ignores them."""
        self._started = time.perf_counter()
        needed = sum(rough_tokens(message.content) for message in messages)
        if (max_tokens := min(max_tokens, self.budget.tokens_left - needed)) < 1:
            raise OutOfTokens("The prompt has more tokens than the question has left (max_tokens).")
        stream = self.model.stream(messages, max_tokens, schema=schema, deadline=self.budget.deadline)
        with closing(stream):
            for piece in stream:
                self._prompt_tokens = needed
                if isinstance(piece, Completed):
                    self.completed = piece
                    return
                if not self.budget.deadline.seconds_left:
                    raise OutOfTime(f"{self.model.name} had not finished in time.")
                piece = piece.encode(errors="replace").decode()  # JSON can spell half a character
                self.reply += piece
                if rough_tokens(self.reply) > _RUNAWAY * max_tokens:
                    self.completed = Completed(needed, max_tokens, cut_off=True)
                    return
                yield piece
        raise ModelError(f"{self.model.name} stopped in mid-answer; ask again, or choose another model.")

    def finished(self, dropped: Sequence[str] = (), error: ModelError | None = None) -> ModelFinished:
        """A call that was stopped early has no counts from the model, and gets estimates."""
        used = self.completed or Completed(self._prompt_tokens, rough_tokens(self.reply), False)
        tokens = used.prompt_tokens, used.completion_tokens
        cost = self.price and (tokens[0] * self.price[0] + tokens[1] * self.price[1]) / 1e6
        took, said = milliseconds_since(self._started), str(error) if error else None
        return ModelFinished(
            self.model.name, took, *tokens, tuple(dropped), self.purpose, self.reply, cost, said
        )


class Models:
    """For one question. The model in hand is the usual one until `escalate` is called, or it fails."""

    def __init__(self, lineup: Lineup, settings: Settings, notes: Scratchpad, budget: Budget) -> None:
        self._lineup, self._settings, self._notes, self._budget = lineup, settings, notes, budget
        self._queue = list(dict.fromkeys(filter(None, [settings.model, settings.strong_model])))

    @property
    def is_strong(self) -> bool:
        return self._queue[0] == self._settings.strong_model != "none"

    @property
    def is_small(self) -> bool:
        """One that runs in this process is taken to be, unless it is named as the strong one."""
        return not self.is_strong and not is_served(self._queue[0])

    @property
    def can_escalate(self) -> bool:
        return self._settings.strong_model in self._queue[1:] and self._settings.strong_model != "none"

    def keep(self, reason: str) -> Steps[None]:
        if self.can_escalate:
            yield Decided("model", self._queue[0], reason)

    def escalate(self, reason: str) -> Steps[None]:
        if self.can_escalate:
            self._queue.reverse()
            yield Decided("model", self._queue[0], reason)

    def attempt(self, purpose: Purpose, work: Callable[[Call], Steps[Result]]) -> Steps[Result | None]:
        """Have the model in hand do some work, or the other if it is down. None if there is no model."""
        while True:
            try:
                with self._budget.paused():
                    model = self._lineup.get(self._queue[0])
                if model is None:
                    return None
                yield ModelStarted(model.name, purpose)
                price = self._settings.prices.get(model.name) or self._settings.prices.get(self._queue[0])
                return (yield from work(Call(model, purpose, self._budget, price)))
            except (OutOfTime, PromptTooLong):
                raise
            except ModelError as error:
                if len(self._queue) == 1:
                    raise
                failed = self._queue.pop(0)
                yield Decided("model", self._queue[0], f"{failed} failed: {error}")

    def are_present(self) -> bool:
        """It loads one, so ask only when about to use it. One that cannot be loaded is an error."""
        with self._budget.paused():
            return any(self._lineup.get(spec) for spec in self._queue)

    def insist(
        self, purpose: Purpose, messages: Sequence[Message], max_tokens: int, schema: Schema | None = None
    ) -> Steps[str | None]:
        """As `consult`, for work that the question cannot do without: a model that is down is an error."""
        return (yield from self._reply(purpose, messages, max_tokens, schema, (OutOfTime, PromptTooLong)))

    def consult(
        self, purpose: Purpose, messages: Sequence[Message], max_tokens: int, schema: Schema | None = None
    ) -> Steps[str | None]:
        """The whole reply, for work that the question can do without."""
        return (yield from self._reply(purpose, messages, max_tokens, schema, (ModelError,)))

    def _reply(
        self,
        purpose: Purpose,
        messages: Sequence[Message],
        max_tokens: int,
        schema: Schema | None,
        excused: tuple[type[ModelError], ...],
    ) -> Steps[str | None]:
        def listen(call: Call) -> Steps[str | None]:
            try:
                reply = "".join(call.pieces(messages, max_tokens, schema))
            except ModelError as error:
                yield self._notes.record(call.finished(error=error))
                if isinstance(error, Misfit):  # the model is not down
                    return None
                raise
            yield self._notes.record(call.finished())
            return reply

        if earlier := self._notes.replayed(purpose):
            return earlier.reply
        if self._budget.spent():
            return None
        try:
            return (yield from self.attempt(purpose, listen))
        except excused:
            return None
