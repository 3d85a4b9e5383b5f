"""Writes the answer from the evidence: by the model, in quotes, or by saying that it does not know."""

import re
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

from wellread.agent import prompts
from wellread.agent.draft import Draft
from wellread.agent.excerpts import Excerpt, excerpts, joined
from wellread.agent.packing import Graded, Packer
from wellread.agent.scratchpad import Scratchpad, milliseconds_since
from wellread.agent.segments import Segment, Segmenter
from wellread.agent.support import Support, support_for_code, support_for_sentence
from wellread.core.events import Event, ModelFinished, ModelStarted
from wellread.core.settings import Settings
from wellread.llm import ChatModel, Completed, Message

BRIEF_TOKENS = 32
QUOTE_MARGIN = 2.0
QUOTE_TOKENS = 260

_DECLINES = re.compile(
    r"\bI (?:do not|don['’]t|cannot|can['’]t) (?:know|answer|find|have)|^I['’]m sorry"
    r"|\b(?:documentation|text|context)\b[^.]{0,30} (?:does not|doesn['’]t)"
    r" (?:contain|mention|provide|say|specify)",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Writer:
    packer: Packer
    open_model: Callable[[], ChatModel | None]
    settings: Settings

    def respond(self, notes: Scratchpad, truncated: bool) -> Iterator[Event]:
        draft = Draft(notes, truncated)
        yield from self._textbook(draft) if notes.task.strategy == "plain" else self._checked(draft)
        if not draft.claims:
            yield draft.say(_not_known(notes))
        yield draft.finish("answered" if draft.claims else "unknown")

    def _checked(self, draft: Draft) -> Iterator[Event]:
        notes = draft.notes
        graded = [] if notes.unknown_names else self.packer.grade(notes.task.question, notes.evidence)
        if graded and (model := self.open_model()):
            packed = self.packer.pack(graded, self.settings.evidence_tokens)
            sources = [f"{run[0].evidence.context}\n{joined(run)}" for run in packed]
            yield from self._generate(draft, model, sources, [item.excerpt for item in graded], strict=True)
        if graded and not draft.claims:
            yield from self._quote(draft, graded)

    def _textbook(self, draft: Draft) -> Iterator[Event]:
        """The yardstick: whole passages, one model call, nothing held back."""
        evidence = draft.notes.evidence
        if evidence and (model := self.open_model()):
            sources = [f"{item.context}\n{item.text}" for item in evidence]
            quotable = [excerpt for item in evidence for excerpt in excerpts(item)]
            yield from self._generate(draft, model, sources, quotable, strict=False)
        elif graded := self.packer.grade(draft.notes.task.question, evidence):
            yield from self._quote(draft, graded)

    def _quote(self, draft: Draft, graded: Sequence[Graded]) -> Iterator[Event]:
        budget = 0 if draft.notes.task.brief else min(QUOTE_TOKENS, self.settings.evidence_tokens)
        for run in self.packer.pack(graded, budget, QUOTE_MARGIN):
            yield draft.claim(joined(run), run, "supported")

    def _generate(
        self,
        draft: Draft,
        model: ChatModel,
        sources: Sequence[str],
        evidence: Sequence[Excerpt],
        strict: bool,
    ) -> Iterator[Event]:
        task, started = draft.notes.task, time.perf_counter()
        draft.model = model.name
        yield ModelStarted(model.name)
        limit = min(BRIEF_TOKENS, self.settings.answer_tokens) if task.brief else self.settings.answer_tokens
        dropped: list[str] = []
        with closing(_segments(model, prompts.messages(task.question, sources, task.brief), limit)) as reply:
            for item in reply:
                if isinstance(item, Completed):
                    draft.truncated |= item.cut_off
                    tokens = (item.prompt_tokens, item.completion_tokens)
                    yield draft.notes.record(
                        ModelFinished(model.name, milliseconds_since(started), *tokens, tuple(dropped))
                    )
                    continue
                support = _support(item, task.question, evidence)
                repeated = any(item.text == claim.text for claim in draft.claims)
                if _DECLINES.search(item.text) or (strict and (repeated or not support.sufficient)):
                    dropped.append(item.text)
                elif support.sufficient:
                    yield draft.claim(
                        item.text, support.excerpts, "supported", 1 - support.coverage, item.gap
                    )
                else:
                    yield draft.claim(item.text, (), "unsupported", 1 - support.coverage, item.gap)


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


def _support(segment: Segment, question: str, evidence: Sequence[Excerpt]) -> Support:
    check = support_for_code if segment.is_code else support_for_sentence
    return check(segment.text, question, evidence)


def _not_known(notes: Scratchpad) -> str:
    if not notes.evidence and notes.task.strategy == "auto":
        return "I don't know. The library has nothing to search yet; add a source first."
    if names := notes.unknown_names:
        return (
            f"I don't know. Nothing that I have read mentions {' or '.join(f'`{name}`' for name in names)}."
        )
    return "I don't know. I found nothing that answers this."
