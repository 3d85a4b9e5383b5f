"""One model call, with each sentence checked and cited as it arrives."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace

from wellread.agent.consulting import Steps
from wellread.agent.draft import Draft
from wellread.agent.excerpts import Excerpt
from wellread.agent.judge import Finding
from wellread.agent.models import Call
from wellread.agent.segments import Segment, Segmenter
from wellread.agent.vetting import Fate, Vetting
from wellread.core.errors import ModelError
from wellread.core.events import Decided, Wrote
from wellread.core.privacy import PiiKind
from wellread.llm import Message

MOST_FAILURES = 2  # after which a model is no longer writing from the evidence, and is stopped
MOST_CREATIVE_FAILURES = 8


@dataclass(frozen=True, slots=True)
class Sentence:
    segment: Segment
    finding: Finding


@dataclass
class Generation:
    """Under `plain`, a sentence that fails its check is marked. Otherwise it is dropped."""

    draft: Draft
    vetting: Vetting
    holds_back: bool = False
    """Nothing is shown until `release` is called."""
    stops_at_code: bool = False
    kept: list[Sentence] = field(default_factory=list)
    dropped: list[tuple[Fate, str]] = field(default_factory=list)
    meant: tuple[Excerpt, ...] = ()
    """What a sentence that was too loose to show rested on."""
    is_cut_short: bool = False
    _released: int = 0
    _exposed: list[PiiKind] = field(default_factory=list)

    @property
    def has_answered(self) -> bool:
        return any(each.finding.excerpts or self._is_plain for each in self.kept)

    @property
    def undoing(self) -> Fate | None:
        """Why it has not answered, if a sentence is the cause."""
        return None if self.has_answered else next((f for f, _ in self.dropped if f != "skip"), None)

    def run(self, call: Call, messages: Sequence[Message], max_tokens: int) -> Steps["Generation"]:
        """If the model fails once some of the answer has been shown, that is the answer."""
        failure = None
        try:
            for segment in self._segments(call, messages, max_tokens):
                self._take(segment)
                if not self.holds_back:
                    yield from self.release(is_last=False)
        except ModelError as error:
            failure, self.is_cut_short = error, True
        yield self.draft.notes.record(call.finished([text for _, text in self.dropped], failure))
        if kinds := ", ".join(dict.fromkeys(self._exposed)):
            yield Decided(
                "check", "withhold personal data", f"the model wrote what this user may not see ({kinds})"
            )
        if failure and not self._released:
            raise failure
        self.draft.model = call.model.name
        if not self.holds_back:
            yield from self.release()
        return self

    def release(self, is_last: bool = True) -> Iterator[Wrote]:
        """Show what has been kept. "Here is how:" waits for something to follow it, unlike "Best wishes"."""
        shows_all = self._is_plain or (is_last and self.has_answered and self.vetting.is_creative)
        while (waiting := self.kept[self._released :]) and (
            shows_all or any(each.finding.excerpts for each in waiting)
        ):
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
                if self.stops_at_code and "\n```" in f"\n{call.reply}":
                    return
        self.is_cut_short = bool(call.completed and call.completed.cut_off)
        for segment in segmenter.finish(self.is_cut_short):
            if not self._has_gone_wrong():
                yield segment

    def _has_gone_wrong(self) -> bool:
        """The first sentence is the answer. Without it, the rest elaborates on an invention."""
        if self._is_plain:
            return False
        failures = sum(fate != "skip" for fate, _ in self.dropped)
        if self.vetting.is_creative and self.undoing != "refusal":
            return failures >= MOST_CREATIVE_FAILURES
        return failures >= (MOST_FAILURES if self.has_answered and not self.vetting.wants_closeness else 1)

    def _take(self, segment: Segment) -> None:
        fate, finding = self.vetting.of(segment)
        self._exposed += finding.exposes
        if self._is_plain and fate not in ("keep", "refusal"):
            fate, finding = "keep", replace(finding, excerpts=())
        elif not self._is_plain and any(segment.text == each.segment.text for each in self.kept):
            fate = "fail"
        if fate == "keep":
            self.kept.append(Sentence(segment, finding))
        else:
            self.dropped.append((fate, segment.text))
            self.meant += finding.excerpts if fate == "loose" else ()
