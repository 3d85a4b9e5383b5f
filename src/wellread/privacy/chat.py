"""A chat model that is sent placeholders, and whose replies come back with the values."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from wellread.core.limits import Deadline
from wellread.llm import ChatModel, Completed, Message, Schema, ToolSpec
from wellread.privacy.finder import Finder
from wellread.privacy.placeholders import Ledger
from wellread.privacy.walking import rewritten, strings_in

TOLD = (
    "Words that begin with PERSON_, EMAIL_, PHONE_ and the like stand for personal data, and the user will "
    "see the real values. Treat them as those values, and copy them exactly."
)
_LONGER_BY = 8  # tokens that a placeholder may take beyond its value


@dataclass(frozen=True, slots=True)
class RedactingModel:
    model: ChatModel
    finder: Finder
    key: bytes

    @property
    def name(self) -> str:
        return self.model.name

    def stream(
        self,
        messages: Sequence[Message],
        max_tokens: int,
        *,
        schema: Schema | None = None,
        tools: Sequence[ToolSpec] = (),
        deadline: Deadline | None = None,
    ) -> Generator[str | Completed, None, None]:
        ledger, request = Ledger(self.key), (list(messages), schema, list(tools))
        found = self.finder.together(strings_in(request))
        messages, schema, tools = rewritten(request, lambda text, _: ledger.redacted(text, found[text]))
        max_tokens += min(max_tokens, _LONGER_BY * len(ledger))
        reply = self.model.stream(
            _explained(messages) if ledger else messages,
            max_tokens,
            schema=schema,
            tools=tools,
            deadline=deadline,
        )
        return _restored(reply, ledger, in_json=schema is not None)

    def close(self) -> None:
        self.model.close()


def _explained(messages: Sequence[Message]) -> list[Message]:
    first, *rest = messages
    if first.role == "system":
        return [replace(first, content=f"{first.content}\n\n{TOLD}"), *rest]
    return [Message("system", TOLD), *messages]


def _restored(
    reply: Generator[str | Completed, None, None], ledger: Ledger, in_json: bool
) -> Generator[str | Completed, None, None]:
    held = ""
    with closing(reply):
        for piece in reply:
            held += piece if isinstance(piece, str) else ""
            if ready := ledger.unfinished_from(held) if isinstance(piece, str) else len(held):
                yield ledger.restored(held[:ready], in_json=in_json)
                held = held[ready:]
            if isinstance(piece, Completed):
                yield rewritten(piece, lambda text, _: ledger.restored(text))
