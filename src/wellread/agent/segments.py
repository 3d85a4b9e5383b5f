"""Turns a model's stream into whole sentences and code blocks, so that each is checked before it is shown."""

import re
from dataclasses import dataclass

from wellread.text.blocks import scan
from wellread.text.inline import unbreakable
from wellread.text.sentences import sentence_spans

_MARK = re.compile(r" ?\[\^?\d{1,3}(?:\s*[,–-]\s*\d{1,3})*\]")


@dataclass(frozen=True, slots=True)
class Segment:
    gap: str
    """The white space before it."""
    text: str
    is_code: bool


class Segmenter:
    def __init__(self) -> None:
        self._text = ""
        self._given = 0

    def feed(self, piece: str) -> list[Segment]:
        """The segments that are now known to be whole: all but the last."""
        self._text += piece
        if self._text[self._text.rfind("\n") + 1 :].count("`") % 2:
            return []  # in a code span that has yet to close, a full stop ends nothing
        return self._give(self._spans()[:-1])

    def finish(self, cut_off: bool) -> list[Segment]:
        """The rest. What the token limit cut short is left out, unless it is all there is."""
        spans = self._spans()
        unfinished = cut_off and not self._text.rstrip().endswith((".", "```"))
        return self._give(spans[:-1] if unfinished and (self._given or len(spans) > 1) else spans)

    def _spans(self) -> list[tuple[int, int, bool]]:
        spans: list[tuple[int, int, bool]] = []
        for block in scan(self._text):
            if block.kind == "prose":
                sentences = sentence_spans(self._text[block.start : block.end])
                spans += [(block.start + start, block.start + end, False) for start, end in sentences]
            else:
                spans.append((block.start, block.end, block.kind == "code"))
        return [(max(start, self._given), end, is_code) for start, end, is_code in spans if end > self._given]

    def _give(self, spans: list[tuple[int, int, bool]]) -> list[Segment]:
        segments = []
        for start, end, is_code in spans:
            text = self._text[start:end]
            segments.append(
                Segment(self._text[self._given : start], text if is_code else _unmarked(text), is_code)
            )
            self._given = end
        return [segment for segment in segments if segment.text.strip()]


def segments(text: str) -> list[Segment]:
    """Those of a text that is already whole."""
    segmenter = Segmenter()
    return [*segmenter.feed(text), *segmenter.finish(cut_off=False)]


def _unmarked(sentence: str) -> str:
    """Without the model's own citation marks, which are not to be trusted. `row[2]` is not one."""
    code = unbreakable(sentence)

    def dropped(mark: re.Match[str]) -> str:
        indexes = mark[0][0] == "[" and sentence[: mark.start()][-1:].isalnum()
        return mark[0] if indexes or any(start < mark.start() < end for start, end in code) else ""

    return _MARK.sub(dropped, sentence).strip()
