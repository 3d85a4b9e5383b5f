"""What the agent asks of a chat model."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol


@dataclass(frozen=True, slots=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True, slots=True)
class Completed:
    """The last item of a stream."""

    prompt_tokens: int
    completion_tokens: int
    cut_off: bool
    """The model had more to say when it reached the token limit."""


class ChatModel(Protocol):
    @property
    def name(self) -> str:
        """The `--model` value that selects this model."""

    def stream(self, messages: Sequence[Message], max_tokens: int) -> Generator[str | Completed, None, None]:
        """Yield the reply in pieces, without reasoning text, then `Completed`.

        Closing the generator stops the model. A prompt that does not fit is a `ModelError`, never cut.
        """

    def close(self) -> None: ...
