"""One model call, with each sentence checked and cited as it arrives."""

import re
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing

from wellread.agent import prompts
from wellread.agent.draft import Draft
from wellread.agent.excerpts import Excerpt
from wellread.agent.judge.support import find_support
from wellread.agent.likeness import Likeness
from wellread.agent.scratchpad import milliseconds_since
from wellread.agent.segments import Segment, Segmenter
from wellread.core.events import Event, ModelFinished, ModelStarted, Wrote
from wellread.llm import ChatModel, Completed, Message

BRIEF_TOKENS = 32

_DECLINES = re.compile(
    r"\bI (?:do not|don['’]t|cannot|can['’]t) (?:know|answer|find|have)|^I['’]m sorry"
    r"|\b(?:documentation|text|context)\b[^.]{0,30} (?:does not|doesn['’]t)"
    r" (?:contain|mention|provide|say|specify)",
    re.IGNORECASE,
)


class Generation:
    """Under `plain`, a sentence that fails its check is marked. Otherwise it is dropped."""

    def __init__(self, draft: Draft, quotable: Sequence[Excerpt], likeness: Likeness) -> None:
        self._draft = draft
        self._task = draft.notes.task
        self._quotable = quotable
        self._likeness = likeness
        self._dropped: list[str] = []

    def run(self, model: ChatModel, sources: Sequence[str], max_tokens: int) -> Iterator[Event]:
        started = time.perf_counter()
        self._draft.model = model.name
        yield ModelStarted(model.name)
        limit = min(BRIEF_TOKENS, max_tokens) if self._task.brief else max_tokens
        with closing(
            _segments(model, prompts.messages(self._task.question, sources, self._task.brief), limit)
        ) as reply:
            for item in reply:
                if isinstance(item, Completed):
                    self._draft.truncated |= item.cut_off and bool(self._draft.claims)
                    tokens = (item.prompt_tokens, item.completion_tokens)
                    finished = ModelFinished(
                        model.name, milliseconds_since(started), *tokens, tuple(self._dropped)
                    )
                    yield self._draft.notes.record(finished)
                elif wrote := self._checked(item):
                    yield wrote
                else:
                    self._dropped.append(item.text)

    def _checked(self, segment: Segment) -> Wrote | None:
        strict, claims = self._task.strategy != "plain", self._draft.claims
        if _DECLINES.search(segment.text):
            return None
        # The first sentence is the answer. Without it, the rest elaborates on an invention.
        if strict and ((self._dropped and not claims) or any(segment.text == claim.text for claim in claims)):
            return None
        support = find_support(segment, self._task.question, self._quotable, self._likeness)
        risk = 1 - support.coverage
        if support.sufficient:
            return self._draft.claim(segment.text, support.excerpts, "supported", risk, segment.gap)
        return None if strict else self._draft.claim(segment.text, (), "unsupported", risk, segment.gap)


def _segments(
    model: ChatModel, messages: Sequence[Message], limit: int
) -> Generator[Segment | Completed, None, None]:
    segmenter = Segmenter()
    with closing(model.stream(messages, limit)) as stream:
        for piece in stream:
            if isinstance(piece, Completed):
                yield from segmenter.finish(piece.cut_off)
                yield piece
            else:
                yield from segmenter.feed(piece)
