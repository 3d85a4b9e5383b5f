"""Giving a column its type. A type must fit every value; where two readings fit, the text is kept."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from typing import TypeVar

from wellread.convert.tables.cells import (
    BOOLEANS,
    NULL,
    Row,
    Stored,
    is_missing,
    kind_of,
    moment_in,
    number_in,
)
from wellread.convert.tables.numbers import MAX_DIGITS, DecimalMark, Number
from wellread.core.documents import Cell, Column, ColumnType, Table

_Value = TypeVar("_Value")

_SAMPLE = 200  # cells looked at to explain why a column stayed text
_CODE_NAME = re.compile(r"(?<![a-z])(version|phone|telephone|fax|isbn)s?$", re.IGNORECASE)
_DATE_NAME = re.compile(r"(?<![a-z])(date|day|datum)(?![a-z])", re.IGNORECASE)
_DAY_NUMBERS = range(25_569, 55_000)  # 1970 to 2050, as spreadsheets count days
_POINT_CURRENCIES = {"$", "US$", "USD", "£", "GBP", "¥", "JPY", "₹", "INR"}  # $1,200 is never 1.2


@dataclass(frozen=True, slots=True)
class _Typed:
    type: ColumnType
    values: Sequence[Cell]
    note: str | None = None
    doubtful: bool = False
    """The note is one that the user should hear when adding the file."""
    mark: DecimalMark | None = None
    """The only decimal mark that fits its numbers."""
    needs_mark: bool = False


def typed_table(name: str, header: Row, rows: Sequence[Row]) -> tuple[Table, list[str]]:
    """The table, and a note on each column whose reading is in doubt."""
    names = distinct_names(label or f"column {place}" for place, label in enumerate(header, start=1))
    cells = list(zip(*rows, strict=True)) or [()] * len(names)
    typed = dict(zip(names, map(_typed, names, cells), strict=True))
    marks = {column.mark for column in typed.values() if column.mark}
    if len(marks) == 1:  # one table is written in one convention
        for label, column in zip(names, cells, strict=True):
            if typed[label].needs_mark:
                typed[label] = _settled(column, *marks)
    table = Table(
        name,
        tuple(Column(label, column.type, column.note) for label, column in typed.items()),
        tuple(zip(*(column.values for column in typed.values()), strict=True)),
    )
    return table, [f'Column "{label}": {column.note}.' for label, column in typed.items() if column.doubtful]


def distinct_names(wanted: Iterable[str]) -> list[str]:
    """The names on one line each, numbered where they would be equal ignoring case."""
    labels = [" ".join("".join(filter(str.isprintable, " ".join(name.split()))).split()) for name in wanted]
    taken = {label.casefold() for label in labels}
    uses: Counter[str] = Counter()
    names = []
    for label in labels:
        key, name = label.casefold(), label
        while uses[key] and name.casefold() in taken:
            uses[key] += 1
            name = f"{label} {uses[key]}"
        uses[key] = uses[key] or 1
        taken.add(name.casefold())
        names.append(name)
    return names


def _typed(name: str, cells: Sequence[str]) -> _Typed:
    if all(map(is_missing, cells)) or _CODE_NAME.search(name):
        return _text(cells)
    if (flags := _read(cells, lambda cell: BOOLEANS.get(cell.lower()))) is not None:
        return _Typed("boolean", flags)
    if numeric := _numeric(cells):
        return _warn_of_day_numbers(numeric) if _DATE_NAME.search(name) else numeric
    return _temporal(cells) or _explained_text(cells)


def _read(cells: Sequence[str], parse: Callable[[str], _Value | None]) -> list[_Value | None] | None:
    """Every cell's value, or nothing if one cell has none and is not marked as missing."""
    values = []
    for cell in cells:
        value = parse(cell)
        if value is None and not is_missing(cell):
            return None
        values.append(value)
    return values


def _text(cells: Sequence[str], note: str | None = None, *, doubtful: bool = False) -> _Typed:
    return _Typed("text", [None if NULL.fullmatch(cell) else str(cell) for cell in cells], note, doubtful)


def _numeric(cells: Sequence[str]) -> _Typed | None:
    with_point = _read(cells, lambda cell: number_in(cell, "."))
    if not any(("," in cell or "." in cell) and not isinstance(cell, Stored) for cell in cells):
        return _amounts(cells, with_point) if with_point else None
    with_comma = _read(cells, lambda cell: number_in(cell, ","))
    if not (with_point and with_comma):
        numbers = with_point or with_comma
        return replace(_amounts(cells, numbers), mark="." if with_point else ",") if numbers else None
    unclear = next((cell for cell, a, b in zip(cells, with_point, with_comma, strict=True) if a != b), None)
    if unclear is None or any(number and number.unit in _POINT_CURRENCIES for number in with_point):
        return _amounts(cells, with_point)
    note = f"kept as text, since the mark in {unclear} may set off decimals or thousands"
    return replace(_text(cells, note, doubtful=True), needs_mark=True)


def _settled(cells: Sequence[str], mark: DecimalMark) -> _Typed:
    column = _amounts(cells, [number_in(cell, mark) for cell in cells])
    reason = f"read with a decimal {'point' if mark == '.' else 'comma'}, as other columns are"
    return replace(column, note="; ".join(filter(None, (column.note, reason))), doubtful=True)


def _amounts(cells: Sequence[str], numbers: Sequence[Number | None]) -> _Typed:
    units = sorted({number.unit for number in numbers if number and (number.unit or number.value)})
    named = [unit for unit in units if unit]
    if len(named) > 1 or units == ["", "%"]:
        listed = ", ".join(unit or "none" for unit in units)
        return _text(cells, f"kept as text, since its units differ ({listed})", doubtful=True)
    note = None
    if named:
        note = "in percent: 15 means 15%" if named == ["%"] else f"in {named[0]}"
    if all(isinstance(number.value, int) for number in numbers if number):
        return _Typed("integer", [number.value if number else None for number in numbers], note)
    return _Typed("real", [float(number.value) if number else None for number in numbers], note)


def _warn_of_day_numbers(column: _Typed) -> _Typed:
    if column.type != "integer" or not all(value is None or value in _DAY_NUMBERS for value in column.values):
        return column
    return replace(column, note="kept as numbers, but may be dates in days since 1899-12-30", doubtful=True)


def _temporal(cells: Sequence[str]) -> _Typed | None:
    day_first = _read(cells, lambda cell: moment_in(cell, "day"))
    has_order = any(cell[1:2] in ("/", "-") or cell[2:3] in ("/", "-") for cell in cells)
    month_first = _read(cells, lambda cell: moment_in(cell, "month")) if has_order else None
    if day_first and month_first and day_first != month_first:
        unclear = next(cell for cell, a, b in zip(cells, day_first, month_first, strict=True) if a != b)
        note = f"kept as text, since {unclear} may have the day or the month first"
        return _text(cells, note, doubtful=True)
    moments = day_first or month_first
    return _moments(moments) if moments else None


def _moments(moments: Sequence[date | time | None]) -> _Typed | None:
    kinds = {type(moment) for moment in moments if moment is not None}
    if time in kinds and len(kinds) > 1:
        return None
    if datetime in kinds:
        moments = [datetime.combine(day, time()) if type(day) is date else day for day in moments]
    type_: ColumnType = "datetime" if datetime in kinds else "date" if date in kinds else "time"
    return _Typed(type_, [None if moment is None else moment.isoformat() for moment in moments])


def _explained_text(cells: Sequence[str]) -> _Typed:
    """Text, with the reason if it looks as though it should have been something else."""
    present = [cell for cell in cells if cell]
    kinds = Counter(map(kind_of, present[:: len(present) // _SAMPLE + 1]))
    del kinds["empty"]
    usual, count = kinds.most_common(1)[0] if kinds else ("label", 0)
    if usual == "label" or count * 2 <= kinds.total():
        return _text(cells)
    if any(
        cell.isdecimal() and (len(cell) > MAX_DIGITS or (cell[0] == "0" and cell[1:])) for cell in present
    ):
        return _text(cells, "codes, kept as text so that no digit is lost")
    odd = next((cell for cell in present if kind_of(cell) not in (usual, "empty")), None)
    reason = f'"{odd[:40]}" is not a {usual}' if odd else f"its {usual}s are written in different ways"
    return _text(cells, f"kept as text, since {' '.join(reason.split())}", doubtful=True)
