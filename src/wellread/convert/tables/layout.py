"""Finding the tables in a grid of cells, and the titles and notes around them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import median_high

from wellread.convert.tables.cells import Row, filled, kind_of
from wellread.convert.tables.headers import SAMPLE_ROWS, header_evidence, header_height

_FOOTNOTE = re.compile(
    r"[*†‡#¹²³]|\(\d+ rows?\b|(notes?|sources?|quelle|generated|exported)\b", re.IGNORECASE
)
_SENTENCE_WORDS = 5  # a cell this long reads as a remark rather than a value
_DETAIL_ROWS = 8  # "Exported by: …" and the like, above a table


@dataclass(frozen=True, slots=True)
class Region:
    """The cells of one table."""

    header: list[Row]
    body: list[Row]


@dataclass(slots=True)
class _Patch:
    """Rows with no blank row between them, cut to the grid's columns that they use."""

    columns: list[int]
    rows: list[Row]

    def under(self, columns: Sequence[int]) -> list[Row]:
        """The rows, moved to their places among `columns`."""
        if self.columns == columns:
            return self.rows
        cells = (dict(zip(self.columns, row, strict=True)) for row in self.rows)
        return [[row.get(column, "") for column in columns] for row in cells]


def find_tables(grid: Sequence[Row]) -> list[Region | str]:
    """The tables and the lines of text in a rectangular grid, in reading order."""
    patches = _joined(patch for band in _bands(grid) for patch in _side_by_side(band))
    widest = max((len(patch.columns) for patch in patches), default=0)
    return [part for patch in patches for part in _parts(patch, widest)]


def _bands(grid: Sequence[Row]) -> Iterator[list[Row]]:
    return (list(rows) for has_cells, rows in groupby(grid, any) if has_cells)


def _cut(rows: Iterable[Row], columns: Sequence[int]) -> list[Row]:
    return [cells for row in rows if any(cells := [row[column] for column in columns])]


def _used_columns(rows: Sequence[Row]) -> list[int]:
    return [column for column in range(len(rows[0])) if any(row[column] for row in rows)]


def _side_by_side(band: list[Row]) -> list[_Patch]:
    """Blank columns part two tables, or only space out one."""
    used = _used_columns(band)
    if len(used) == len(band[0]):
        return [_Patch(used, band)]
    groups: list[list[int]] = []
    for _, neighbours in groupby(enumerate(used), lambda pair: pair[1] - pair[0]):
        run = [column for _, column in neighbours]
        if groups and not _stands_apart(band, groups[-1], run):
            groups[-1] += run
        else:
            groups.append(run)
    return [_Patch(columns, _cut(band, columns)) for columns in groups]


def _stands_apart(band: list[Row], left: list[int], right: list[int]) -> bool:
    ours, theirs = ([n for n, row in enumerate(band) if any(row[c] for c in side)] for side in (left, right))
    rows = _cut((band[n] for n in theirs[:SAMPLE_ROWS]), right)
    if min(len(left), len(right), len(rows)) < 2 or not all(
        kind_of(cell) == "label" for cell in rows[0] if cell
    ):
        return False
    if abs(ours[0] - theirs[0]) > 1:
        return header_evidence(rows[0], rows[1:]) > 0 or theirs[0] < ours[0]
    has_same_names = rows[0] == [band[ours[0]][column] for column in left]
    return ours[-1] != theirs[-1] or has_same_names


def _joined(patches: Iterable[_Patch]) -> list[_Patch]:
    """Blank rows part two tables, or only space out one."""
    joined: list[_Patch] = []
    for patch in patches:
        if joined and _continues(joined[-1], patch):
            above = joined[-1]
            columns = sorted({*above.columns, *patch.columns})
            above.rows, above.columns = above.under(columns), columns
            above.rows += patch.under(columns)
        elif len(joined) > 1 and len(joined[-1].rows) == 1 and _surrounds(joined[-2], joined[-1], patch):
            middle = joined.pop()
            joined[-1].rows += middle.under(joined[-1].columns) + patch.under(joined[-1].columns)
        else:
            joined.append(patch)
    return joined


def _surrounds(above: _Patch, middle: _Patch, below: _Patch) -> bool:
    """Whether a row that stood alone, like a title, turns out to be inside a table."""
    titled = _Patch(above.columns, middle.under(above.columns) + below.under(above.columns)[:SAMPLE_ROWS])
    return {*middle.columns, *below.columns} <= set(above.columns) and _continues(above, titled)


def _continues(above: _Patch, patch: _Patch) -> bool:
    if not set(patch.columns) <= set(above.columns):
        return False
    if len(above.columns) == 1:
        return len(above.rows) > 1 or kind_of(patch.rows[0][0]) != "label"
    if len(patch.rows) == 1 and len(above.rows) > SAMPLE_ROWS:  # some exports leave every other line blank
        return not _is_lone_label(patch.rows[0])
    table = above.rows[_preamble_height(above.rows[:SAMPLE_ROWS]) : SAMPLE_ROWS]
    rows = _Patch(patch.columns, patch.rows[:SAMPLE_ROWS]).under(above.columns)
    titles = next((place for place, row in enumerate(rows) if not _is_lone_label(row)), None)
    if titles is None or not table:
        return False
    first, *rest = rows[titles:]
    if first == table[0]:
        return not titles
    if evidence := header_evidence(first, table[1:]):
        return evidence < 0
    if evidence := header_evidence(first, rest):
        return evidence < 0
    return not titles and (len(patch.columns) == len(above.columns) or not rest)


def _parts(patch: _Patch, widest: int) -> Iterator[Region | str]:
    rows = patch.rows
    if _is_text(rows, widest):
        yield from map(_line, rows)
        return
    start = _preamble_height(rows[:SAMPLE_ROWS])
    end = len(rows)
    while end > start + 1 and _is_footnote(rows[end - 1], rows[start + 1 : min(end - 1, SAMPLE_ROWS)]):
        end -= 1
    table = rows[start:end]
    if len(used := _used_columns(table)) < len(patch.columns):
        table = _cut(table, used)
    height = header_height(table)
    yield from map(_line, rows[:start])
    yield Region(table[:height], table[height:])
    yield from map(_line, rows[end:])


def _is_text(rows: list[Row], widest: int) -> bool:
    """Titles, remarks and export details, as opposed to a table."""
    width = len(rows[0])
    if len(rows) == 1:
        return width < widest or _is_lone_label(rows[0])
    if all(map(_is_lone_label, rows)):
        is_wordy = median_high(len(_line(row).split()) for row in rows) >= _SENTENCE_WORDS
        is_wordy |= len(_line(rows[0]).split()) > 2 and len(rows) <= _DETAIL_ROWS
        return width > 1 or is_wordy or (widest > 1 and len(rows) <= _DETAIL_ROWS)
    if width == 2 < widest and len(rows) <= _DETAIL_ROWS:
        kinds = {kind_of(row[1]) for row in rows[1:]}
        is_list = len(rows) > 2 and len(kinds) == 1 and all(rows[0])
        return all(row[0].endswith(":") for row in rows if row[1]) or not is_list
    return False


def _preamble_height(rows: list[Row]) -> int:
    """How many rows of titles and export details come before the header."""
    width = median_high(filled(row)[-1] + 1 for row in rows[len(rows) // 2 :])
    height = 0
    while height < len(rows) - 1 and width > 1 and _is_preamble(rows[height:], width):
        height += 1
    return height


def _is_preamble(rows: list[Row], width: int) -> bool:
    row, places = rows[0], filled(rows[0])
    if _is_lone_label(row):
        # Away from the left edge, a short or merged label names a group of columns.
        return places[0] == 0 or (len(places) == 1 and width > 2 and len(_line(row).split()) > 2)
    if row[0].startswith("# ") and len(places) != width:
        return True
    if places not in ([0], [0, 1]) or len(places) >= width:
        return False
    header = next((place for place, other in enumerate(rows) if len(filled(other)) > 2), None)
    if header is None or not header_height(rows[header:]):
        return False
    is_detail = header > 1 or row[0].endswith(":") or kind_of(row[places[-1]]) != "label"
    return is_detail or header_evidence(rows[header], rows[header + 1 :]) > 0


def _is_footnote(row: Row, body: list[Row]) -> bool:
    if len(row) == 1 or not row[0] or not _is_lone_label(row):
        return False
    firsts = [other[0] for other in body if not _is_lone_label(other)]
    if _FOOTNOTE.match(row[0]) or (firsts and all(kind_of(cell) != "label" for cell in firsts)):
        return True
    longest = max((len(cell.split()) for cell in firsts), default=0)
    return len(row[0].split()) >= max(_SENTENCE_WORDS, longest * 2)


def _is_lone_label(row: Row) -> bool:
    """One piece of text, perhaps merged across several cells."""
    texts = set(row) - {""}
    return len(texts) == 1 and kind_of(*texts) == "label"


def _line(row: Row) -> str:
    first, *rest = filter(None, row)
    if not rest or _is_lone_label(row):
        return first
    return f"{first.removesuffix(':')}: {rest[0]}" if len(rest) == 1 else ", ".join([first, *rest])
