"""Questions and answers in the shapes of OpenAI's chat completions."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, Field
from pydantic_core import to_json

from wellread.core.answers import Answer
from wellread.core.arguments import LONGEST_QUERY, query_text
from wellread.core.clock import now
from wellread.core.errors import UsageError
from wellread.core.events import Event, Finished, Started, Wrote
from wellread.core.sessions import Turn
from wellread.server.bodies import Question
from wellread.server.markdown import footer, inert
from wellread.server.streaming import message

MODEL = "wellread"
_RECOGNISED_BY = 60  # letters at the start of an answer


class Part(BaseModel):
    type: str
    text: str = ""


class Message(BaseModel):
    role: str
    content: str | list[Part] | None = None

    @property
    def text(self) -> str:
        parts = self.content
        return "\n".join(each.text for each in parts if each.text) if isinstance(parts, list) else parts or ""


class StreamOptions(BaseModel):
    include_usage: bool | None = None


class Chat(BaseModel):
    """Other fields, such as `temperature`, are taken and ignored."""

    messages: Annotated[list[Message], Field(min_length=1)]
    model: str = MODEL
    stream: Annotated[bool | None, Field(strict=True)] = None
    stream_options: StreamOptions | None = None


@dataclass(frozen=True, slots=True)
class Model:
    id: str = MODEL
    object: Literal["model"] = "model"
    created: int = 0
    owned_by: str = MODEL


@dataclass(frozen=True, slots=True)
class Models:
    data: tuple[Model, ...] = (Model(),)
    object: Literal["list"] = "list"


@dataclass(frozen=True, slots=True)
class Reply:
    content: str
    role: Literal["assistant"] = "assistant"


@dataclass(frozen=True, slots=True)
class Choice:
    message: Reply
    finish_reason: Literal["stop", "length"]
    index: int = 0


@dataclass(frozen=True, slots=True)
class TokenCounts:
    prompt_tokens: int
    completion_tokens: int
    total_tokens: int


@dataclass(frozen=True, slots=True)
class Completion:
    id: str
    """The answer's, by which its claims and its trace can be had."""
    created: int
    choices: tuple[Choice, ...]
    usage: TokenCounts
    model: str = MODEL
    object: Literal["chat.completion"] = "chat.completion"


def question_in(chat: Chat, turns_asking: Callable[[str], Sequence[Turn]]) -> Question:
    """A chat names no session, so it is found by the question and the answer that came before."""
    *earlier, last = [each for each in chat.messages if each.role in ("user", "assistant")] or chat.messages
    if last.role != "user" or not (question := query_text(last.text)):
        raise UsageError("The last message must be the user's, and have text.")
    session = None
    match earlier:
        case [*_, Message(role="user") as asked, Message(role="assistant") as told]:
            answers = (turn.answer for turn in turns_asking(asked.text[:LONGEST_QUERY]) if turn.answer)
            session = next(
                (e.session for e in answers if _letters(told.text).startswith(_letters(e.text))), None
            )
    return Question(question=question, session=session)


def completion(answer: Answer) -> Completion:
    choice = Choice(Reply(inert(answer.text) + footer(answer)), _finish_reason(answer))
    return Completion(answer.id, int(now().timestamp()), (choice,), _usage(answer))


class Chunks:
    def __init__(self, *, with_usage: bool) -> None:
        self._with_usage = with_usage
        self._head = {"object": "chat.completion.chunk", "created": int(now().timestamp()), "model": MODEL}

    def of(self, event: Event) -> Iterator[bytes]:
        match event:
            case Started(answer_id):
                self._head["id"] = answer_id
                yield self._chunk({"role": "assistant", "content": ""})
            case Wrote(text):
                yield self._chunk({"content": inert(text)})
            case Finished(answer):
                yield self._chunk({"content": footer(answer)})
                yield self._chunk({}, _finish_reason(answer))
                if self._with_usage:
                    yield message(to_json(self._head | {"choices": [], "usage": _usage(answer)}))
                yield message(b"[DONE]")

    def _chunk(self, delta: dict[str, str], finish_reason: str | None = None) -> bytes:
        choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
        return message(to_json(self._head | {"choices": [choice]}))


def _finish_reason(answer: Answer) -> Literal["stop", "length"]:
    return "length" if answer.truncated else "stop"


def _usage(answer: Answer) -> TokenCounts:
    read, written = answer.usage.prompt_tokens, answer.usage.completion_tokens
    return TokenCounts(read, written, read + written)


def _letters(text: str) -> str:
    """Those that it begins with, which neither our escapes nor a front end's trimming change."""
    return "".join(filter(str.isalnum, text))[:_RECOGNISED_BY]
