"""A cell is the text that its reader sees. A workbook's cell also knows the value behind that text."""

import re
from datetime import date, time
from functools import lru_cache
from typing import Literal, Self

from wellread.convert.tables import dates, numbers

Row = list[str]
Kind = Literal["empty", "label", "number", "date", "boolean"]

BOOLEANS = {"true": True, "false": False}
# These mean "no value" anywhere. The markers below do so only among numbers or dates: NA is also Namibia.
NULL = re.compile(r"|NULL|\\N|#N/A|#[A-Z/0]+[!?]")
_MISSING = re.compile(
    r"n/?a|n\.a\.|null|none|nil|nan|nat|unknown|tb[acd]|[-–—?]+|\.{1,3}|…|[$€£] ?-", re.IGNORECASE
)


class Stored(str):
    """Text with the value that a workbook holds for it, which needs no parsing and is never ambiguous."""

    value: bool | numbers.Number | date | time

    def __new__(cls, shown: str, value: bool | numbers.Number | date | time) -> Self:
        cell = super().__new__(cls, shown)
        cell.value = value
        return cell


def is_missing(cell: str) -> bool:
    return bool(NULL.fullmatch(cell) or _MISSING.fullmatch(cell))


@lru_cache(maxsize=4096, typed=True)  # finding a header asks about the same few rows many times
def kind_of(cell: str) -> Kind:
    """What one cell looks like, without the rest of its column."""
    if is_missing(cell):
        return "empty"
    if cell.lower() in BOOLEANS:
        return "boolean"
    if isinstance(cell, Stored):
        return "number" if isinstance(cell.value, numbers.Number) else "date"
    if cell.isdecimal() or numbers.parse(cell, ".") or numbers.parse(cell, ","):
        return "number"
    return "date" if dates.parse(cell, "day") or dates.parse(cell, "month") else "label"


def number_in(cell: str, mark: numbers.DecimalMark) -> numbers.Number | None:
    if isinstance(cell, Stored):
        return cell.value if isinstance(cell.value, numbers.Number) else None
    return numbers.parse(cell, mark)


def moment_in(cell: str, first: dates.First) -> date | time | None:
    if isinstance(cell, Stored):
        return cell.value if isinstance(cell.value, date | time) else None
    return dates.parse(cell, first)


def filled(row: Row) -> list[int]:
    """The places of the cells that hold something."""
    return [place for place, cell in enumerate(row) if cell]
