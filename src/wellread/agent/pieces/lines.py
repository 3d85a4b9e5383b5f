"""Puts a part's sentences and examples in order, so that they still read well with some left out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from wellread.agent.excerpts import Excerpt
from wellread.agent.pieces.material import Part, count_words
from wellread.agent.pieces.repeats import Said
from wellread.text.blocks import without_bullet
from wellread.text.terms import is_stop_word

_REFERS_BACK = re.compile(
    r"(?:Th(?:is|ese|at|ose)|It(?:s|['’]s)?(?! is (?:\w+ )?\w+ (?:to|that)\b)|They|Their|Such|Both|Otherwise"
    r"|However|But|(?:In|By) contrast|Instead|Therefore|Thus|As a result"
    r"|For (?:example|instance)|In (?:this|that) case)\b"
)
_POINTS = re.compile(
    r"\b(?:this|following|previous|preceding|provided) (?:\w+ )?(?:example|code|snippet|table)\b"
    r"|\b(?:above|below)\b(?! (?:\d|`|the\b|an?\b|zero))|\bthe example\b|^Here(?:['’]s| is| are| we)\b",
    re.IGNORECASE,
)
_LEADS_ON = re.compile(r"(?:Now,? l|L)et(?:['’]s| us)\b")
_ANNOUNCES = re.compile(
    r"\b(?:following|follows?|here|below|like (?:this|so)|example|e\.g|these|two|three|four|several|few)\b"
    r"|\b(?:via|using|use|run|type|includes?|including|like|either)\W*:$",
    re.IGNORECASE,
)
_SHORTEST_STATEMENT = 8  # words


@dataclass(frozen=True, slots=True)
class Line:
    """A sentence or a block of code, with what bears it out."""

    text: str
    cited: tuple[Excerpt, ...]
    risk: float = 0.0
    gap: str = "\n\n"
    is_next: bool = True
    """What was written before it is still there."""
    is_quoted: bool = False
    is_code: bool = False

    @property
    def is_item(self) -> bool:
        return not self.is_code and without_bullet(self.text) != self.text

    @property
    def position(self) -> int:
        """In the part's evidence. The first excerpt is the one that bears out most."""
        return next((each for each in self.cited if each.kind != "code"), self.cited[0]).start


def quoted(part: Part) -> list[Line]:
    lines = []
    for before, each in zip([None, *part.excerpts], part.excerpts, strict=False):
        if each.kind == "sentence":
            between = each.evidence.markdown[before.end if before else 0 : each.start]
            gap = " " if before and each.follows(before) else "\n\n"
            is_next = len(between.split()) <= 1 or bool(before and before.kind == "code")
            lines.append(
                Line(each.text, (each,), 0.0, gap, is_next and not (part.order and not before), True)
            )
    return lines


def arranged(
    sentences: Sequence[Line], part: Part, said: Said, words: float, *, has_code: bool
) -> list[Line]:
    """No more than about so many words, and none that the piece has said."""
    examples = [each for each in part.examples if has_code and not said.has(each.text)]
    fresh: list[Line] = []
    is_next = True
    for line in sentences:
        is_adrift = not (is_next and line.is_next) and _REFERS_BACK.match(line.text)
        beside = [each for each in examples if _is_beside(line, each, part)]
        is_blind = _POINTS.search(line.text) and not beside
        is_blind = is_blind or (
            _LEADS_ON.match(line.text) and all(each.end < line.position for each in beside)
        )
        if is_next := words > 0 and not (is_adrift or is_blind or said.has(line.text)):
            fresh.append(line)
            said, words = said.and_also([line.text]), words - count_words(line.text)
    return _without_broken_promises(
        list(_with_lead_ins(list(_with_examples(fresh, examples, part)), part)), part
    )


def _is_beside(line: Line, example: Excerpt, part: Part) -> bool:
    """In the source, with no other block of code between."""
    start, end = sorted([line.position, example.start if line.position < example.start else example.end])
    return len(re.findall(r"```+|~~~+", part.evidence.markdown[start:end])) <= 1


def _with_examples(lines: Sequence[Line], examples: Sequence[Excerpt], part: Part) -> Iterator[Line]:
    """Each goes after the last sentence that is drawn from what leads up to it. With none, it is left out."""
    places: dict[int, Excerpt] = {}
    for example in examples:
        leading = [at for at, line in enumerate(lines) if line.position <= example.start]
        if leading and _is_beside(lines[leading[-1]], example, part):
            places.setdefault(leading[-1], example)
    for at, line in enumerate(lines):
        yield line
        if at in places:
            yield Line(places[at].text, (places[at],), is_code=True)


def _with_lead_ins(lines: Sequence[Line], part: Part) -> Iterator[Line]:
    """A list or an example whose introduction a model left out gets the source's."""
    leads = {after.start: each for each, after in pairwise(part.excerpts) if each.text.endswith(":")}
    for before, line in zip([None, *lines], lines, strict=False):
        lead = leads.get(line.position) if line.is_code or line.is_item else None
        is_introduced = before and (before.text.endswith(":") or (before.is_item and line.is_item))
        if lead and not is_introduced and not any(lead.start == each.position for each in lines):
            yield Line(lead.text, (lead,), is_quoted=True)
        yield line


def _without_broken_promises(lines: Sequence[Line], part: Part) -> list[Line]:
    """A colon needs an example or a list after it. Without, the sentence stands alone if it can."""
    kept: list[Line] = []
    for line in reversed(lines):
        after = kept[-1] if kept else None
        is_met = after and (_is_beside(line, after.cited[0], part) if after.is_code else after.is_item)
        if line.is_code or is_met or not line.text.rstrip("*_").endswith(":"):
            kept.append(line)
        elif _stands_alone(line.text):
            kept.append(replace(line, text=".".join(line.text.rsplit(":", 1))))
    return kept[::-1]


def _stands_alone(text: str) -> bool:
    is_unfinished = is_stop_word(text.split()[-1].strip(":*_")) or _ANNOUNCES.search(text)
    return count_words(text) >= _SHORTEST_STATEMENT and not is_unfinished
