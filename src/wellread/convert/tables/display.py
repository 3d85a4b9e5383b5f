"""Showing a workbook's value as its number format does: 0.15 as 15%, and 501 as the postcode 00501."""

import math
import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from wellread.convert.tables.cells import Stored
from wellread.convert.tables.numbers import MAX_DIGITS, Number
from wellread.convert.tables.sheets import tidy

Value = str | bool | int | float | date | time | timedelta

_TOKEN = re.compile(r'"([^"]*)"|\\(.)|\[\$([^-\]]*)[^\]]*\]|\[[^\]]*\]|[_*].|([#0?][#0?,.]*)|(.)')
_DIGITS = re.compile(r"[#0?]+(?:,[#0?]+)*(?:\.(0*)([#?]*))?")
_CODE = re.compile(r"0[-0 ]*0")
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)  # as spreadsheets round, and room for any float


@dataclass(frozen=True, slots=True)
class _Format:
    before: str
    after: str
    grouped: bool
    decimals: int
    optional_decimals: int


def shown(value: Value, code: str | None) -> str:
    """The cell for a value that has this number format."""
    match value:
        case str():
            return tidy(value)
        case bool():
            return Stored(str(value).upper(), value)
        case int() | float():
            return _number(value, code or "")
        case timedelta():
            minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
            return f"{'-' if value.days < 0 else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        case datetime():
            return Stored(value.isoformat(" "), value)
        case _:
            return Stored(value.isoformat(), value)


def _number(value: float, code: str) -> str:
    if not math.isfinite(value):
        return str(value)
    plain = _significant(value)
    if isinstance(plain, int) and plain >= 0 and _CODE.fullmatch(mask := code.replace("\\", "")):
        return _padded(plain, mask)
    style = _parse(code)
    if style is None:
        return Stored(str(plain), Number(plain))
    if "%" in style.after:
        plain = _significant(value * 100)
    unit = (style.before + style.after).strip()
    text = f"{'-' if plain < 0 else ''}{style.before}{_digits(abs(plain), style)}{style.after}"
    return Stored(text.strip(), Number(plain, unit))


def _significant(value: float) -> int | float:
    """Without the noise of binary fractions, which spreadsheets hide too."""
    if value == int(value) and abs(value) < 2**63:
        return int(value)
    rounded = float(f"{value:.{MAX_DIGITS}g}")
    return int(rounded) if rounded.is_integer() and abs(rounded) < 2**63 else rounded


def _padded(value: int, mask: str) -> str:
    digits = str(value).zfill(mask.count("0"))
    if len(digits) > mask.count("0"):
        return digits
    return mask.replace("0", "{}").format(*digits)


def _digits(value: float, style: _Format) -> str:
    places = style.decimals + style.optional_decimals
    rounded = Decimal(str(value)).quantize(Decimal(1).scaleb(-places), context=_ROUNDING)
    whole, _, fraction = f"{rounded:{',' if style.grouped else ''}f}".partition(".")
    return f"{whole}.{fraction.rstrip('0').ljust(style.decimals, '0')}".rstrip(".")


@lru_cache(maxsize=256)
def _parse(code: str) -> _Format | None:
    """The format for positive numbers, unless it is one that shows fractions, exponents or thousands."""
    literals, masks = [""], []
    for token in _TOKEN.finditer(code):
        if token[5] == ";":
            break
        if token[4]:
            masks.append(token[4])
            literals.append("")
        else:
            literals[-1] += token[1] or token[2] or token[3] or token[5] or ""
    digits = _DIGITS.fullmatch(masks[0]) if len(masks) == 1 else None
    if not digits:
        return None
    before, after = literals
    return _Format(before.lstrip("+ "), after, "," in masks[0], len(digits[1] or ""), len(digits[2] or ""))
