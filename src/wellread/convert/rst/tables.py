"""Tables that are drawn in text, cut into their cells."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import pairwise

from wellread.convert.rst.lines import Lines, dedented

SIMPLE_BORDER = re.compile(r"=+( +=+)+")
_SPAN_BORDER = re.compile(r"--+( +-+)*")
_GRID_BORDER = re.compile(r"\+[-=+]*\+")
_FILLER = "\0"
"""Follows a character that is two columns wide, so that positions in a line are columns on the page."""


@dataclass(frozen=True, slots=True)
class Cell:
    lines: Lines
    is_header: bool = False
    columns: int = 1
    rows: int = 1


Rows = list[list[Cell]]
_Box = tuple[int, int, int, int]


def grid_table(drawing: Lines) -> Rows | None:
    """The cells between `+---+` borders, or `None` if the borders do not meet."""
    lines = [_in_columns(line) for line in drawing]
    if len({len(line) for line in lines}) > 1 or not _GRID_BORDER.fullmatch(lines[-1]):
        return None
    boxes = _boxes(lines)
    area = sum((bottom - top) * (right - left) for top, left, bottom, right in boxes)
    if not boxes or area != (len(lines) - 1) * (len(lines[0]) - 1):
        return None
    header_end = next((number for number, line in enumerate(lines) if line.startswith("+=")), 0)
    row = {edge: number for number, edge in enumerate(sorted({edge for box in boxes for edge in box[::2]}))}
    column = {
        edge: number for number, edge in enumerate(sorted({edge for box in boxes for edge in box[1::2]}))
    }
    rows: Rows = [[] for _ in range(len(row) - 1)]
    for top, left, bottom, right in sorted(boxes):
        text = _cut(lines[top + 1 : bottom], left + 1, right)
        rows[row[top]].append(
            Cell(text, top < header_end, column[right] - column[left], row[bottom] - row[top])
        )
    return rows


def _boxes(lines: Lines) -> list[_Box]:
    """Follow the borders from the top left corner. Each cell's corners are where its neighbours start."""
    boxes, corners, seen = [], [(0, 0)], {(0, 0)}
    while corners:
        if box := _box_at(lines, *corners.pop()):
            top, left, bottom, right = box
            boxes.append(box)
            fresh = {(top, right), (bottom, left)} - seen
            seen |= fresh
            corners += fresh
    return boxes


def _box_at(lines: Lines, top: int, left: int) -> _Box | None:
    for right in range(left + 1, len(lines[top])):
        if lines[top][right] not in "-=+":
            break
        if lines[top][right] != "+":
            continue
        for bottom in range(top + 1, len(lines)):
            if lines[bottom][right] not in "|+" or lines[bottom][left] not in "|+":
                break
            if _GRID_BORDER.fullmatch(lines[bottom], left, right + 1):
                return top, left, bottom, right
    return None


def simple_table(drawing: Lines) -> Rows | None:
    """The cells under `===  ===` borders, or `None` if a word runs from one column into the next.

    A line whose first column is blank continues the row above.
    """
    lines = [_in_columns(line) for line in drawing]
    starts = _starts(lines[0])
    borders = [number for number, line in enumerate(lines) if SIMPLE_BORDER.fullmatch(line)]
    header_end = borders[1] if len(borders) > 2 else 0
    rows: Rows = []
    pending: list[str] = []
    for number, line in enumerate(lines[1:], 1):
        is_border = number in borders or (len(line) > starts[1] and _SPAN_BORDER.fullmatch(line) is not None)
        if any(pending) and (is_border or line[: starts[1]].strip()):
            edges = [0, *(edge for edge in starts[1:] if not is_border or edge in _starts(line))]
            if any(text[edge - 1 : edge].strip() for text in pending for edge in edges[1:]):
                return None
            rows.append(_simple_row(pending, edges, starts, is_header=number <= header_end))
            pending = []
        if not is_border:
            pending.append(line)
    return rows


def _simple_row(lines: Lines, edges: list[int], starts: list[int], *, is_header: bool) -> list[Cell]:
    end = max(starts[-1], *map(len, lines)) + 1  # the last column may run past its border
    return [
        Cell(_cut(lines, left, right), is_header, sum(left <= start < right for start in starts))
        for left, right in pairwise([*edges, end])
    ]


def _starts(border: str) -> list[int]:
    return [match.start() for match in re.finditer(r"\S+", border)]


def _in_columns(line: str) -> str:
    if line.isascii():
        return line
    composed = unicodedata.normalize("NFC", line)
    return "".join(sign + _FILLER * (unicodedata.east_asian_width(sign) in "WF") for sign in composed)


def _cut(lines: Lines, left: int, right: int) -> list[str]:
    return dedented([line[left:right].replace(_FILLER, "").rstrip() for line in lines])
