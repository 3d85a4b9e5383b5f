"""Lines gathered into paragraphs, list items and code."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from statistics import median

from wellread.convert.pdf.aligned_tables import with_aligned_tables
from wellread.convert.pdf.columns import reading_order
from wellread.convert.pdf.geometry import (
    BULLETS,
    LIST_MARKER,
    Box,
    Figure,
    Grid,
    Line,
    Page,
    Phrase,
    Style,
    lines_of,
    shared_style,
)

# In ems.
_PARAGRAPH_GAP = 0.25  # more than the usual step between lines
_INDENT = 0.7
_SINGLE_SPACING, _DOUBLE_SPACING = 1.25, 2.5
_DISPLAY = 1.15  # times the body's size
_LONG_LINE = 50  # characters
_LEADERS = re.compile(r"\s*(?:[.·_] ?){5,}\s*")
_SENTENCE_END = re.compile(r"[.!?:。！？][\"”’)\]]?$")


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    """With the line breaks that it was set with."""
    style: Style
    left: float = 0.0
    marker: str = ""
    """Its bullet or number, if it is an item of a list."""
    level: int = 0
    """Its level, if it is a heading."""


@dataclass(frozen=True, slots=True)
class Code:
    text: str


Block = Paragraph | Code | Grid | Figure


@dataclass(frozen=True, slots=True)
class Body:
    """How most of a document's text is set."""

    size: float
    typewritten: bool
    """In a monospaced font, which then does not mean code."""


@dataclass(frozen=True, slots=True)
class _Column:
    margin: float
    leading: float
    body_size: float


def blocks_of(page: Page, body: Body) -> list[Block]:
    blocks: list[Block] = []
    for group in reading_order([*page.phrases, *page.grids, *page.figures], body.size):
        for block in _column_blocks(group, page.rules, body):
            if blocks and (whole := _rejoined(blocks[-1], block)):
                blocks[-1] = whole
            else:
                blocks.append(block)
    return blocks + [Paragraph(phrase.text, Style(body.size)) for phrase in page.sideways]


def _column_blocks(items: Sequence[Box], rules: Sequence[Box], body: Body) -> Iterator[Block]:
    lines = [_tidied(line, body) for line in lines_of(item for item in items if isinstance(item, Phrase))]
    column = _Column(max((line.right for line in lines), default=0.0), _leading(lines), body.size)
    parts = [*with_aligned_tables(lines, rules), *(item for item in items if isinstance(item, Grid | Figure))]
    run: list[Line] = []
    for part in sorted(parts, key=lambda part: part.top):
        if isinstance(part, Line):
            run.append(part)
        else:
            yield from _text_blocks(run, column)
            if isinstance(part, Grid) or part.text:
                yield part
            run = []
    yield from _text_blocks(run, column)


def _tidied(line: Line, body: Body) -> Line:
    if body.typewritten:
        return replace(line, style=replace(line.style, monospaced=False))
    if not line.style.monospaced and _LEADERS.search(line.text):
        text = _LEADERS.sub(" … ", line.text).strip()
        return replace(line, text=text, phrases=(replace(line.phrases[0], text=text, right=line.right),))
    return line


def _leading(lines: Sequence[Line]) -> float:
    """The usual step from one line of a paragraph to the next, in ems."""
    steps = Counter(
        round(step, 1)
        for above, below in pairwise(lines)
        if (step := _step(above, below)) < _DOUBLE_SPACING
        and not above.style.monospaced
        and not _SENTENCE_END.search(above.text)
        and (below.text[0].islower() or not below.text[0].isascii())
        and below.text[0].isalpha()
    )
    return max(steps, key=steps.__getitem__, default=_SINGLE_SPACING)


def _step(above: Line, below: Line) -> float:
    return (below.bottom - above.bottom) / max(above.style.size, below.style.size)


def _text_blocks(lines: Sequence[Line], column: _Column) -> Iterator[Paragraph | Code]:
    groups: list[list[Line]] = []
    for line in lines:
        if groups and _continues(groups[-1], line, column):
            groups[-1].append(line)
        else:
            groups.append([line])
    for is_code, same in groupby(groups, key=lambda group: all(map(_is_code, group))):
        if is_code:
            yield _code([line for group in same for line in group])
        else:
            yield from map(_paragraph, same)


def _is_code(line: Line) -> bool:
    return line.style.monospaced and line.text[0] not in BULLETS


def _continues(group: Sequence[Line], line: Line, column: _Column) -> bool:
    """Whether a line is the next of the same paragraph."""
    last, em = group[-1], line.style.size
    # Code within a sentence is often set smaller than the words around it.
    if _is_code(group[0]) or abs(last.style.size - em) > (0.3 if line.style.monospaced else 0.12) * em:
        return False
    if _step(last, line) > max(column.leading, 1.1) + _PARAGRAPH_GAP or " … " in last.text:
        return False
    ended, had_room = bool(_SENTENCE_END.search(last.text)), _had_room(group, line, column.margin)
    if _marker(line) and (ended or had_room or _marker(group[0]) or line.text[0] in BULLETS):
        return False
    if _is_code(line):
        return not ended and not had_room
    if line.style == last.style and line.style.bold and em > _DISPLAY * column.body_size:
        return True  # titles are broken by hand
    if line.text[0].islower() and not ended:
        return not had_room or " " in last.text
    if last.style.bold != line.style.bold and (had_room or ended or len(group) == 1):
        return False
    return not had_room and not (ended and _is_shifted(group, line))


def _had_room(group: Sequence[Line], line: Line, margin: float) -> bool:
    """Whether the line's first word would have fitted on the one before, which was then ended on purpose."""
    last = group[-1]
    if len(last.text) > _LONG_LINE:
        # It may have been broken at a margin of its own, as in an abstract or beside a picture.
        others = [other.right for other in (*group[:-1], line) if len(other.text) > _LONG_LINE]
        margin = max(others, default=margin if _SENTENCE_END.search(last.text) else last.right)
    first_word = line.width * (len(line.text.split()[0]) + 1) / len(line.text)
    return last.right + first_word + 2 * line.style.size < margin


def _is_shifted(group: Sequence[Line], line: Line) -> bool:
    """Whether the line is indented as the first of a paragraph, or outdented as the first of an entry."""
    shift = (line.left - group[-1].left) / line.style.size
    return abs(shift) > _INDENT if len(group) > 1 else shift > _INDENT and not _marker(group[0])


def _marker(line: Line) -> str:
    found = LIST_MARKER.match(line.text)
    return found[0] if found and line.text[found.end() :].strip() else ""


def _paragraph(lines: Sequence[Line]) -> Paragraph:
    style = shared_style([(line.text, line.style) for line in lines])
    return Paragraph("\n".join(line.text for line in lines), style, lines[0].left, _marker(lines[0]))


def _code(lines: Sequence[Line]) -> Code:
    """Lines in a monospaced font, with the spaces and blank lines that their places imply."""
    pitch = median(phrase.width / len(phrase.text) for line in lines for phrase in line.phrases)
    pitch = max(pitch, 0.3 * lines[0].style.size)
    left = min(line.left for line in lines)
    step = min((_step(*pair) for pair in pairwise(lines)), default=0)
    rows = []
    for above, line in zip([lines[0], *lines], lines, strict=False):
        if _step(above, line) > 1.5 * max(step, 1):
            rows.append("")
        row = ""
        for phrase in line.phrases:
            row = f"{row} " if row else row
            row = row.ljust(round((phrase.left - left) / pitch)) + phrase.text
        rows.append(row)
    return Code("\n".join(rows))


def _rejoined(before: Block, after: Block) -> Paragraph | None:
    """One paragraph, if these are its two parts on either side of a column break."""
    if isinstance(before, Paragraph) and isinstance(after, Paragraph) and runs_on(before, after):
        return replace(before, text=f"{before.text}\n{after.text}")
    return None


def runs_on(before: Paragraph, after: Paragraph) -> bool:
    return (
        before.style.size == after.style.size
        and before.style.bold == after.style.bold
        and ("\n" in before.text or before.text.endswith("-") or len(before.text) > _LONG_LINE)
        and not after.marker
        and after.text[0].islower()
        and not _SENTENCE_END.search(before.text)
    )
