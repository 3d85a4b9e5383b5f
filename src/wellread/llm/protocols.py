"""What the agent asks of a chat model."""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from wellread.core.limits import Deadline

Schema = Mapping[str, Any]
"""A JSON Schema."""


@dataclass(frozen=True, slots=True)
class ToolSpec:
    name: str
    description: str
    parameters: Schema


@dataclass(frozen=True, slots=True)
class ToolCall:
    name: str
    arguments: Mapping[str, Any]
    id: str = ""


@dataclass(frozen=True, slots=True)
class Message:
    role: Literal["system", "user", "assistant", "tool"]
    content: str
    calls: tuple[ToolCall, ...] = ()
    """Those that an assistant made, or the one that a tool's message answers."""


@dataclass(frozen=True, slots=True)
class Completed:
    """The last item of a stream."""

    prompt_tokens: int
    completion_tokens: int
    cut_off: bool
    """The model had more to say when it reached the token limit."""
    calls: tuple[ToolCall, ...] = ()


class ChatModel(Protocol):
    @property
    def name(self) -> str:
        """The `--model` value that selects this model."""

    def stream(
        self,
        messages: Sequence[Message],
        max_tokens: int,
        *,
        schema: Schema | None = None,
        tools: Sequence[ToolSpec] = (),
        deadline: Deadline | None = None,
    ) -> Generator[str | Completed, None, None]:
        """Yield the reply in pieces, without reasoning text, then `Completed`.

        With a `schema`, the reply is JSON that fits it. Closing the generator stops the model. A prompt that
        does not fit is `PromptTooLong`, never cut. Past the deadline it is `OutOfTime`, and any other
        failure is a `ModelError`.
        """

    def close(self) -> None: ...
