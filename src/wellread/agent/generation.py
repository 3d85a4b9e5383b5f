"""One model call, with each sentence checked and cited as it arrives."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from wellread.agent.consulting import Steps
from wellread.agent.draft import Draft
from wellread.agent.excerpts import Excerpt
from wellread.agent.judge import Finding, Judge
from wellread.agent.kinds import is_yes_or_no
from wellread.agent.models import Call
from wellread.agent.segments import Segment, Segmenter
from wellread.core.errors import ModelError
from wellread.core.events import Wrote
from wellread.llm import Message

MOST_FAILURES = 2  # after which a model is no longer writing from the evidence, and is stopped

_DECLINES = re.compile(
    r"\bI (?:do not|don['’]t|cannot|can['’]t) (?:know|answer|find|have)|^I['’]m sorry"
    r"|\b(?:documentation|text|context)\b[^.]{0,30} (?:does not|doesn['’]t)"
    r" (?:contain|mention|provide|say|specify)",
    re.IGNORECASE,
)
_YES_OR_NO = re.compile(r"(?:yes|no)\W*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Sentence:
    segment: Segment
    finding: Finding


@dataclass
class Generation:
    """Under `plain`, a sentence that fails its check is marked. Otherwise it is dropped."""

    draft: Draft
    judge: Judge
    question: str
    quotable: Sequence[Excerpt]
    holds_back: bool = False
    """Nothing is shown until `release` is called."""
    stops_at_code: bool = False
    kept: list[Sentence] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    declined: bool = False
    is_cut_short: bool = False
    _released: int = 0

    @property
    def has_answered(self) -> bool:
        return any(each.finding.excerpts for each in self.kept) or (self._is_plain and bool(self.kept))

    def run(self, call: Call, messages: Sequence[Message], max_tokens: int) -> Steps["Generation"]:
        """If the model fails once some of the answer has been shown, that is the answer."""
        try:
            for segment in self._segments(call, messages, max_tokens):
                self._check(segment)
                if self.has_answered and not self.holds_back:
                    yield from self.release()
        except ModelError as error:
            yield self.draft.notes.record(call.finished(self.dropped, error))
            if not self._released:
                raise
            self.is_cut_short = True
        else:
            yield self.draft.notes.record(call.finished(self.dropped))
        self.draft.model = call.model.name
        return self

    def release(self) -> Iterator[Wrote]:
        """Show what has been kept. "Here is how:" waits for something to follow it."""
        while waiting := self.kept[self._released :]:
            if not self._is_plain and not any(each.finding.excerpts for each in waiting):
                return
            segment, finding = waiting[0].segment, waiting[0].finding
            gap = segment.gap if self._released else "\n\n"
            self._released += 1
            yield self.draft.claim(segment.text, finding.excerpts, finding.verdict, finding.risk, gap)

    @property
    def _is_plain(self) -> bool:
        return self.draft.notes.task.strategy == "plain"

    def _segments(self, call: Call, messages: Sequence[Message], max_tokens: int) -> Iterator[Segment]:
        segmenter = Segmenter()
        with closing(call.pieces(messages, max_tokens)) as pieces:
            for piece in pieces:
                for segment in segmenter.feed(piece):
                    yield segment
                    if self._has_gone_wrong():
                        return
                if self.stops_at_code and self.has_answered and "\n```" in call.reply:
                    return
        self.is_cut_short = bool(call.completed and call.completed.cut_off)
        for segment in segmenter.finish(self.is_cut_short):
            if not self._has_gone_wrong():
                yield segment

    def _has_gone_wrong(self) -> bool:
        """The first sentence is the answer, and without it the rest elaborates on an invention.

        "Yes, you can." is only a preamble, though.
        """
        failures = sum(not text.startswith("Yes") for text in self.dropped[:1]) + len(self.dropped[1:])
        return not self._is_plain and failures >= (MOST_FAILURES if self.has_answered else 1)

    def _check(self, segment: Segment) -> None:
        is_repeat = any(segment.text == each.segment.text for each in self.kept)
        if _DECLINES.search(segment.text) or (is_repeat and not self._is_plain):
            self.declined |= not self.kept
            self.dropped.append(segment.text)
            return
        finding = self._finding(segment)
        if finding.verdict in ("supported", "unchecked"):
            self.kept.append(Sentence(segment, finding))
        elif self._is_plain:
            self.kept.append(Sentence(segment, Finding(finding.verdict, finding.risk, ())))
        else:
            self.dropped.append(segment.text)

    def _finding(self, segment: Segment) -> Finding:
        if self.draft.notes.task.brief and _YES_OR_NO.fullmatch(segment.text):
            # No quote can bear out a bare "no", so it goes unchecked, with what it was concluded from.
            grounds = {each.evidence.uri: each for each in reversed(self.quotable)}
            is_fitting = is_yes_or_no(self.question)
            return (
                Finding("unchecked", 0.5, (*grounds.values(),)[-2:])
                if is_fitting
                else Finding("unsupported", 1.0, ())
            )
        return self.judge.check(segment, self.question, self.quotable)
