"""Finding the rows that sum up other rows, which would double every SUM if they were data."""

import math
import re
from collections.abc import Sequence

from wellread.convert.tables.cells import Row, filled, kind_of, number_in
from wellread.convert.tables.numbers import DecimalMark

_WORDS = (
    r"(?:grand |sub[- ]?|sous-)?total[es]?|sum|summe|gesamt(?:summe)?|insgesamt|zwischensumme|totaal|summa"
    r"|suma|razem|celkem|итого|всего|合计|总计|小计|合計|総計|小計|합계"
)
_TOTAL = re.compile(rf"\b(?:{_WORDS})\b", re.IGNORECASE)
_SUMMARY = re.compile(rf"(?:{_WORDS}|average|mean|median) ?:?", re.IGNORECASE)
_LABEL_COLUMNS = 4  # a total's label is among the first cells of its row
_LABEL_LENGTH = 60
_ROUNDING = 0.002  # a total of rounded figures is off by a little
_MARKS: tuple[DecimalMark, ...] = (".", ",")


def total_rows(rows: Sequence[Row]) -> set[int]:
    """The places of totals. A label alone is not enough above the foot: Total is also a company."""
    foot = _foot(rows)
    suspects = {place for place, row in enumerate(rows[:foot]) if _is_labelled(row)}
    if foot > 2 and _is_bare(rows[foot - 1], rows[foot - 2]):
        suspects.add(foot - 1)
    totals = set(range(foot, len(rows)))
    columns = {column for place in suspects for column in filled(rows[place])}
    for column in columns:
        if any(kind_of(rows[place][column]) == "number" for place in suspects - totals):
            totals |= _sums([row[column] for row in rows[:foot]], suspects)
    return totals


def _foot(rows: Sequence[Row]) -> int:
    """Where the closing run of rows labelled just "Total" or "Average" starts."""
    start = len(rows)
    while start and _is_summary(rows[start - 1]):
        start -= 1
    labels = {cell for row in rows[start:] for cell in row if _SUMMARY.fullmatch(cell)}
    is_category = labels and any(not labels.isdisjoint(row) for row in rows[:start])
    has_total = any(map(_TOTAL.search, labels))
    return start if start and not is_category and (has_total or _stands_out(rows, start)) else len(rows)


def _stands_out(rows: Sequence[Row], start: int) -> bool:
    """An average is a summary of rows unless it is itself one of a list of statistics."""
    return not any(re.fullmatch(r"(?i)count|min|max|std|n", row[0]) for row in rows[:start])


def _is_summary(row: Row) -> bool:
    labels = {cell for cell in row if kind_of(cell) == "label"}
    has_number = any(kind_of(cell) == "number" for cell in row)
    return (
        has_number
        and len(labels) == 1
        and all(map(_SUMMARY.fullmatch, labels))
        and row[filled(row)[0]] in labels
    )


def _is_labelled(row: Row) -> bool:
    return bool(_TOTAL.search("\n".join(cell for cell in row[:_LABEL_COLUMNS] if len(cell) <= _LABEL_LENGTH)))


def _is_bare(row: Row, above: Row) -> bool:
    """Only numbers, below a row that starts with something."""
    return not row[0] and bool(above[0]) and all(kind_of(cell) in ("number", "empty") for cell in row)


def _sums(cells: Sequence[str], suspects: set[int]) -> set[int]:
    """The suspects that add up the rows since the last of them, or all the rows."""
    found: set[int] = set()
    for mark in _MARKS:
        values = [number.value if (number := number_in(cell, mark)) else 0 for cell in cells]
        whole = [value for place, value in enumerate(values) if place not in suspects]
        overall = math.fsum(whole) if len(whole) > 1 else 0
        run, length = 0.0, 0
        for place, value in enumerate(values):
            # A record may equal the one above it by chance, so a run of one needs an earlier subtotal.
            sums = (run, overall) if length > 1 or found else (overall,)
            if place in suspects and value and any(math.isclose(value, s, rel_tol=_ROUNDING) for s in sums):
                found.add(place)
                run, length = 0.0, 0
            else:
                run, length = run + value, length + 1
    return found
