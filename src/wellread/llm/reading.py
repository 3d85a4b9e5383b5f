"""Turns the parts of one reply into what a caller may see."""

import json
import re
from collections.abc import Generator, Iterable, Iterator

from wellread.core.errors import ModelError
from wellread.llm.calls import CALL_MAY_BEGIN, calls_in_text, checked_call
from wellread.llm.exchange import Ended, Habits, Learnt, Part, Passing, RawCall, Request, Thought
from wellread.llm.prompting import BREAK
from wellread.llm.protocols import Completed, ToolCall
from wellread.llm.reasoning import CLOSE, OPEN, ReasoningFilter
from wellread.llm.repair import Misfit, parse_reply

_CHARACTERS_A_TOKEN = 4  # for a server that does not count
_ANYTHING = re.compile("")


class Reading:
    """Prose passes at once. What may be reasoning, a tool call or unchecked JSON waits until it is known."""

    def __init__(self, model: str, request: Request, habits: Habits) -> None:
        self._model, self._request, self._habits = model, request, habits
        self._reasoning = ReasoningFilter(omits_opening_tag=habits.omits_opening_tag)
        self._checks_json = request.schema is not None and habits.is_served
        self._hold_from = _ANYTHING if self._checks_json else CALL_MAY_BEGIN if request.tools else None
        self._tag_is_the_topic = any(CLOSE in message.content for message in request.messages)
        self._text = ""
        self._shown = self._pieces = 0

    def read(self, parts: Iterable[Part]) -> Generator[str | Completed, None, None]:
        calls: list[RawCall] = []
        for part in parts:
            match part:
                case str():
                    yield from self._pass_on(self._reasoning.feed(part.replace(BREAK, "")))
                case Thought():
                    self._reasoning.kept_apart()
                    self._allow_for_reasoning()
                case RawCall():
                    calls.append(part)
                case Ended():
                    yield from self._finish(part, calls)
                    return
        raise Passing(f"{self._model} stopped in mid-answer; ask again, or choose another model.")

    def _pass_on(self, piece: str) -> Iterator[str]:
        if self._reasoning.reasoned:
            self._allow_for_reasoning()
        self._pieces += bool(piece)
        if self._overran:
            return  # the rest is read only for the token counts at its end
        self._text += piece
        self._refuse_unopened_reasoning()
        held = self._hold_from and self._hold_from.search(self._text, self._shown)
        end = held.start() if held else len(self._text)
        if end > self._shown:
            piece, self._shown = self._text[self._shown : end], end
            yield piece

    @property
    def _overran(self) -> bool:
        """The reply has taken what was allowed for reasoning. A piece is a token or more."""
        return bool(self._request.reasoning_tokens) and self._pieces > self._request.reply_tokens

    def _allow_for_reasoning(self) -> None:
        self._habits.reasons = True
        if not (self._request.reasoning_tokens or self._shown):
            raise Learnt(self._cut_off_while_reasoning())

    def _refuse_unopened_reasoning(self) -> None:
        explained = self._reasoning.reasoned or self._tag_is_the_topic or OPEN in self._text
        if CLOSE in self._text and not explained:
            self._habits.reasons = self._habits.omits_opening_tag = True
            raise Learnt(f"{self._model} put its reasoning in its reply; ask again, or choose another model.")

    def _finish(self, ended: Ended, raw_calls: list[RawCall]) -> Iterator[str | Completed]:
        if self._reasoning.thinking or (ended.cut_off and self._reasoning.may_be_thinking):
            raise ModelError(self._cut_off_while_reasoning())
        yield from self._pass_on(self._reasoning.flush())
        if not (self._text or raw_calls) and (ended.cut_off or self._reasoning.reasoned):
            if self._request.reasoning_tokens:
                raise ModelError(self._cut_off_while_reasoning())
            if self._habits.is_served:
                self._allow_for_reasoning()  # some servers show no sign of it but the spent tokens
        cut_off = ended.cut_off or self._overran
        try:
            text, calls = self._settle(self._text[self._shown :], raw_calls, cut_off)
        except Misfit as misfit:
            raise Misfit(f"{self._model} {misfit}; ask again, or choose another model.") from None
        if text:
            yield text
        asked = sum(len(message.content) for message in self._request.messages)
        yield Completed(
            ended.prompt_tokens or -(-asked // _CHARACTERS_A_TOKEN),
            ended.completion_tokens or -(-len(self._text) // _CHARACTERS_A_TOKEN),
            cut_off,
            calls,
        )

    def _settle(self, held: str, raw_calls: list[RawCall], cut_off: bool) -> tuple[str, tuple[ToolCall, ...]]:
        request = self._request
        if request.tools:
            held, written = calls_in_text(held)
            raw_calls = raw_calls or written
            if not (raw_calls or request.schema) and re.match(r'\s*(```(json)?\s*)?\[?\s*\{\s*"', self._text):
                raise Misfit("replied with JSON that is not a tool call")
        if raw_calls and cut_off:
            raise Misfit("was cut off in a tool call")
        if raw_calls:
            return held, tuple(checked_call(call, request.tools) for call in raw_calls)
        if request.schema is not None and self._checks_json and not cut_off:
            try:
                return json.dumps(parse_reply(held, request.schema), ensure_ascii=False), ()
            except Misfit as misfit:
                raise Misfit(f"did not keep to the schema ({misfit})") from None
        return held, ()

    def _cut_off_while_reasoning(self) -> str:
        return f"{self._model} was cut off while reasoning; raise answer_tokens, or choose another model."
