"""What was asked for, and the asking of a model for any of it, once however often the piece is taken up."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from wellread.agent import prompts
from wellread.agent.budget import Budget
from wellread.agent.consulting import Steps
from wellread.agent.draft import Draft
from wellread.agent.models import Models
from wellread.core.errors import ModelError
from wellread.core.events import Decided, Event, ModelFinished, Purpose
from wellread.core.pieces import Piece, PieceKind
from wellread.llm import Message, Schema

_NAMES: dict[PieceKind, str] = {
    "blog": "blog post",
    "tutorial": "tutorial",
    "report": "report",
    "summary": "summary",
}
_TONES: dict[PieceKind, str] = {
    "blog": "friendly",
    "tutorial": "clear and direct",
    "report": "neutral",
    "summary": "plain",
}


@dataclass(frozen=True, slots=True)
class Commission:
    piece: Piece
    draft: Draft
    models: Models
    budget: Budget

    @property
    def topic(self) -> str:
        return self.draft.notes.task.question

    @property
    def described(self) -> str:
        readers = f" for {self.piece.audience}" if self.piece.audience else ""
        return f'a {_NAMES[self.piece.kind]}{readers} on "{self.topic}"'

    @property
    def manner(self) -> str:
        readers = f" The readers are {self.piece.audience}." if self.piece.audience else ""
        return f"The tone is {self.piece.tone or _TONES[self.piece.kind]}.{readers}"

    def ask(
        self,
        purpose: Purpose,
        about: str,
        request: str,
        max_tokens: int,
        schema: Schema | None = None,
        examples: Sequence[Message] = (),
    ) -> Steps[str | None]:
        """None if there is no usable reply, or nothing left for one. A model that is down is an error.

        A stored reply is known by its prompt and not by its turn, so it can never go to another section.
        """
        digest = hashlib.sha256(request.encode(errors="replace")).hexdigest()[:8]
        step = Decided("step", f"{purpose}: {about}", f"prompt {digest}")
        if earlier := self._replayed(step):
            return None if earlier.error else earlier.reply
        if self.budget.spent():
            self.draft.truncated = True
            return None
        try:
            if not self.models.are_present():
                return None
            yield step
            messages = [Message("system", prompts.read("author")), *examples, Message("user", request)]
            reply = yield from self.models.insist(purpose, messages, max_tokens, schema)
        except ModelError as error:
            raise ModelError(
                f"{error} What is written is kept; ask for the same piece to carry on."
            ) from error
        self.draft.truncated |= reply is None and (schema is None or bool(self.budget.exhausted()))
        return reply

    def _replayed(self, step: Decided) -> ModelFinished | None:
        """A call that failed is made again, unless the piece went on without it."""
        earlier = self.draft.notes.earlier
        if step not in earlier:
            return None
        after = earlier[len(earlier) - earlier[::-1].index(step) :]
        own = list(takewhile(lambda each: not _is_step(each), after))
        last = next((each for each in reversed(own) if isinstance(each, ModelFinished)), None)
        return last if last and (not last.error or len(own) < len(after)) else None


def _is_step(event: Event) -> bool:
    return isinstance(event, Decided) and event.about == "step"
