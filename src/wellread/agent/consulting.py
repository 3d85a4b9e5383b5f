"""How a part of the agent asks a model for a short piece of work, without knowing which model."""

from collections.abc import Generator, Sequence
from typing import Protocol, TypeVar

from wellread.core.events import Event, Purpose
from wellread.llm.protocols import Message, Schema

Result = TypeVar("Result")
Steps = Generator[Event, None, Result]
"""Work that tells what it does as it goes: `result = yield from steps`."""


class Consult(Protocol):
    def __call__(
        self, purpose: Purpose, messages: Sequence[Message], max_tokens: int, schema: Schema | None = None
    ) -> Steps[str | None]:
        """The whole reply, or None if there is no model, no budget left, or the model failed."""
