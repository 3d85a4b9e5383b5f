"""What is on a page and where, in points from the top left with the text upright."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from wellread.core.documents import Link

PHRASE_GAP = 0.7
"""In ems: wider than a space in any font, and narrower than the gap between columns or cells."""
BULLETS = "•◦▪▫■□●○‣⁃∙·►▶▸➢➤❖◆◇✓✔"
LIST_MARKER = re.compile(rf"[{BULLETS}]|(?:[-–*]|\(?(?:\d{{1,3}}|[a-z]|[ivx]{{1,4}})[.)])(?=\s|$)")
CAPTION = re.compile(r"(?:fig(?:ure|\.)?|table|example|listing|abb\.|tabelle)\s*[A-Z]?[-.]?\d", re.IGNORECASE)
FIGURES = re.compile(r"[-+−±(<>~$€£¥ ]*\d[\d.,:/ -]*[%)$€£kKMx]?|[-–—]")


@dataclass(frozen=True, slots=True)
class Box:
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def holds(self, other: "Box") -> bool:
        return self.left <= other.centre <= self.right and self.top <= other.middle <= self.bottom


@dataclass(frozen=True, slots=True)
class Style:
    size: float
    bold: bool = False
    italic: bool = False
    monospaced: bool = False


@dataclass(frozen=True, slots=True)
class Phrase(Box):
    """Words on one line with no more than a space between them."""

    text: str
    style: Style
    order: int
    """Its place in the order of drawing, which is often, but not always, the order of reading."""


@dataclass(frozen=True, slots=True)
class Line(Box):
    phrases: tuple[Phrase, ...]
    text: str
    style: Style


@dataclass(frozen=True, slots=True)
class Grid(Box):
    """A table. Cells keep their line breaks, since mending words takes the whole document."""

    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True, slots=True)
class Figure(Box):
    text: str = ""


@dataclass(frozen=True, slots=True)
class Page:
    number: int
    box: Box
    phrases: tuple[Phrase, ...] = ()
    sideways: tuple[Phrase, ...] = ()
    """Text at an angle to the rest: stamps, axis labels, the headers of narrow columns."""
    rules: tuple[Box, ...] = ()
    figures: tuple[Figure, ...] = ()
    grids: tuple[Grid, ...] = ()
    scanned: bool = False
    """Whatever text it has can be had only by OCR."""
    garbled: bool = False
    """Some of its text was left out, being in a font that maps to no letters."""
    links: tuple[Link, ...] = ()


def bounds(boxes: Sequence[Box]) -> tuple[float, float, float, float]:
    return (
        min(box.left for box in boxes),
        min(box.top for box in boxes),
        max(box.right for box in boxes),
        max(box.bottom for box in boxes),
    )


def shared_style(pieces: Sequence[tuple[str, Style]]) -> Style:
    """The size of most of the text, and the emphasis that all of its words have."""
    first = pieces[0][1]
    if all(style is first for _, style in pieces):
        return first
    styles = [style for text, style in pieces if any(map(str.isalnum, text))] or [first]
    return Style(
        commonest_size(pieces),
        all(style.bold for style in styles),
        all(style.italic for style in styles),
        all(style.monospaced for style in styles),
    )


def commonest_size(pieces: Iterable[tuple[str, Style]]) -> float:
    sizes: Counter[float] = Counter()
    for text, style in pieces:
        sizes[style.size] += len(text)
    return max(sizes, key=sizes.__getitem__, default=0.0)


def level_with(one: Box, other: Box) -> bool:
    """Whether two pieces of text share a line, as a superscript does and a tall initial does not."""
    overlap = min(one.bottom, other.bottom) - max(one.top, other.top)
    return overlap > 0.5 * min(one.height, other.height) and overlap > 0.25 * max(one.height, other.height)


def lines_of(phrases: Iterable[Phrase]) -> list[Line]:
    """Phrases gathered into lines, from the top down."""
    rows: list[list[Phrase]] = []
    longest = None
    for phrase in sorted(phrases, key=lambda phrase: phrase.middle):
        if longest and level_with(longest, phrase):
            rows[-1].append(phrase)
            longest = max(longest, phrase, key=lambda phrase: phrase.width)
        else:
            rows.append([phrase])
            longest = phrase
    return [_line(row) for row in rows]


def _line(row: list[Phrase]) -> Line:
    row.sort(key=lambda phrase: phrase.left)
    style = shared_style([(phrase.text, phrase.style) for phrase in row])
    left, _, right, _ = bounds(row)
    longest = max(row, key=lambda phrase: phrase.width)
    return Line(left, longest.top, right, longest.bottom, tuple(row), " ".join(p.text for p in row), style)


def merged_ranges(ranges: Iterable[tuple[float, float]], slack: float) -> list[tuple[float, float]]:
    """The ranges in order, with those no more than `slack` apart made one."""
    merged: list[tuple[float, float]] = []
    for start, end in sorted(ranges):
        if merged and start <= merged[-1][1] + slack:
            merged[-1] = (merged[-1][0], max(merged[-1][1], end))
        else:
            merged.append((start, end))
    return merged
