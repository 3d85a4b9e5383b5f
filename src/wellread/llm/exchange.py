"""What passes between the code that all adapters share and the code for one API."""

from dataclasses import dataclass
from typing import Any

from wellread.core.errors import ModelError
from wellread.core.limits import Deadline
from wellread.llm.protocols import Message, Schema, ToolSpec
from wellread.net import ATTEMPTS, PATIENT_ATTEMPTS

Chunk = dict[str, Any]
"""A JSON object, as an API takes or gives it."""

REASONING_TOKENS = 4096  # on top of the reply's limit, for a model whose reasoning cannot be turned off


@dataclass(frozen=True, slots=True)
class Request:
    messages: tuple[Message, ...]
    reply_tokens: int
    schema: Schema | None
    tools: tuple[ToolSpec, ...]
    deadline: Deadline
    reasoning_tokens: int = 0

    @property
    def max_tokens(self) -> int:
        return self.reply_tokens + self.reasoning_tokens


@dataclass(slots=True)
class Habits:
    """What is known of a model so far. Few APIs tell, so most of it is learnt from replies."""

    reasons: bool = False
    omits_opening_tag: bool = False
    """Its reasoning may come as reply text, with nothing to mark it but the `</think>` at its end."""
    takes_tools: bool = True
    is_served: bool = False
    """A server may ignore a schema, and may hide that the model reasons."""


@dataclass(frozen=True, slots=True)
class Thought:
    """Reasoning that the server kept apart from the reply."""


@dataclass(frozen=True, slots=True)
class RawCall:
    name: str
    arguments: object
    id: str = ""


@dataclass(frozen=True, slots=True)
class Ended:
    """A count is 0 where the server gave none."""

    prompt_tokens: int
    completion_tokens: int
    cut_off: bool


Part = str | Thought | RawCall | Ended


class Passing(ModelError):
    """Another attempt may succeed: after `wait` seconds, or the usual backoff."""

    def __init__(self, message: str, *, wait: float | None = None, attempts: int = ATTEMPTS) -> None:
        super().__init__(message)
        self.wait, self.attempts = wait, attempts


class Learnt(Passing):
    """The next request will be made differently."""

    def __init__(self, message: str) -> None:
        super().__init__(message, wait=0, attempts=PATIENT_ATTEMPTS)


def failure(model: str, reason: str) -> str:
    return f"{model} failed ({reason or 'it gave no reason'}); ask again, or choose another model."


def declined(model: str) -> ModelError:
    return ModelError(f"{model} declined to answer; reword the question, or choose another model.")
