"""Telling a table's header from its data, by how the top rows differ from those below."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from wellread.convert.tables.cells import Kind, Row, kind_of

SAMPLE_ROWS = 30  # enough to show what each column holds
_MAX_HEADER_ROWS = 3
_YEAR = re.compile(r"(19|20)\d\d")
_ADDRESS = re.compile(r"https?://\S+|\S+@\S+\.\w+")


def header_height(rows: Sequence[Row]) -> int:
    """How many of the first rows name the columns: none, one, or more where names are grouped."""
    height = 0
    while height < _MAX_HEADER_ROWS - 1 and _is_upper_header(rows[height : height + SAMPLE_ROWS]):
        height += 1
    if height:
        return height + 1
    evidence = header_evidence(rows[0], rows[1:SAMPLE_ROWS])
    if evidence == -1 and any(
        _is_year_above_amounts(*column) for column in zip(*rows[:SAMPLE_ROWS], strict=True)
    ):
        return 1
    return int(evidence > 0 or (evidence == 0 and _could_be_names(rows[0], rows[1:SAMPLE_ROWS])))


def header_evidence(row: Row, data: Sequence[Row]) -> int:
    """Positive if `row` is unlike `data` as a header is, negative if like it, 0 if all is text."""
    unlike, like = _compare(row, data)
    return unlike if unlike and unlike >= like else -like


def column_names(header: Sequence[Row]) -> Row:
    """One name a column: "Sales" above "Q1" gives "Sales Q1", and "Price" above "EUR" gives "Price (EUR)"."""
    if len(header) == 2 and not _has_groups(header[0]):
        return [
            f"{name} ({unit.strip('()[]')})" if name and unit not in ("", "-", name) else name or unit
            for name, unit in zip(*header, strict=True)
        ]
    spread = [*(_spread(upper, lower) for upper, lower in pairwise(header)), header[-1]]
    return [" ".join(dict.fromkeys(filter(None, parts))) for parts in zip(*spread, strict=True)]


def _compare(row: Row, data: Sequence[Row]) -> tuple[int, int]:
    """In how many columns of numbers or dates the row's cell is of another kind, and of the same."""
    years = [int(cell) for cell in row if _YEAR.fullmatch(cell)]
    has_periods = len(years) > 1 and all(abs(after - before) <= 10 for before, after in pairwise(years))
    unlike = like = 0
    for cell, *column in zip(row, *data, strict=True):
        usual, kind = _usual_kind(column), kind_of(cell)
        if usual in ("label", "empty") or kind == "empty":
            continue
        if kind != usual or (has_periods and _is_year_above_amounts(cell, *column)):
            unlike += 1
        else:
            like += 1
    return unlike, like


def _is_year_above_amounts(cell: str, *column: str) -> bool:
    return bool(_YEAR.fullmatch(cell)) and not all(map(_YEAR.fullmatch, filter(None, column)))


def _usual_kind(column: Sequence[str]) -> Kind:
    kinds = Counter(kind for kind in map(kind_of, column) if kind != "empty")
    values = [kind for kind, count in kinds.most_common() if kind != "label" and count > kinds["label"]]
    return values[0] if values else "label" if kinds else "empty"


def _could_be_names(row: Row, data: Sequence[Row]) -> bool:
    """With only text to go by, a first row is a header unless it holds what no header would."""
    if any(map(_ADDRESS.fullmatch, row)):
        return False
    others = [other for other in data if other != row]
    repeats = [column.count(cell) if cell else 0 for cell, *column in zip(row, *others, strict=True)]
    return max(repeats) < 2 and sum(repeats) * 2 <= len(row)


def _is_upper_header(rows: Sequence[Row]) -> bool:
    """Whether the second row is part of the header too."""
    if len(rows) < 3:
        return False
    upper, lower, *data = rows
    unlike, like = _compare(lower, data)
    if like or upper == lower or _compare(upper, data)[1] > unlike:
        return False
    is_grouped = _has_groups(upper)
    if not unlike:  # in a table of text, only the shape of the rows can tell
        names = column_names([upper, lower])
        is_sparse = len(set(upper) - {""}) * 2 <= len(upper)
        return is_grouped and is_sparse and all(lower) and len(set(names)) == len(names) > 2
    is_units = not any(
        cell and _usual_kind(column) == "label" for cell, *column in zip(lower, *data, strict=True)
    )
    # A first record with "pending" for its numbers fills its text columns and repeats itself.
    return is_grouped or (is_units and not all(lower)) or (unlike > 2 and _is_unique(lower))


def _is_unique(row: Row) -> bool:
    names = [cell for cell in row if cell]
    return len(set(names)) == len(names)


def _has_groups(row: Row) -> bool:
    """A name that covers several columns is repeated by a merge, or followed by blanks."""
    return any(before and after in ("", before) for before, after in pairwise(row))


def _spread(upper: Row, lower: Row) -> Row:
    """Carry each group's name over the blanks to its right, unless merges already show its reach."""
    if any(before and before == after for before, after in pairwise(upper)):
        return upper
    spread, group = [], ""
    for name, below in zip(upper, lower, strict=True):
        spread.append(name or (group if below else ""))
        group = spread[-1] if below not in ("", name) else ""
    return spread
