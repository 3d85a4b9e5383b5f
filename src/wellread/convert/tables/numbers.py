"""Numbers as people write them: 1,234.50, 1.234,50 €, (12), 15%."""

import math
import re
import unicodedata
from typing import Literal, NamedTuple

DecimalMark = Literal[".", ","]

# Spreadsheets keep 15 digits, so a longer whole number is an identifier and not an amount.
MAX_DIGITS = 15

_CURRENCY = (
    r"(?:US|AU?|CA?|NZ|HK|R|S)?\$|[€£¥₹₩₽₺₪฿₫₴₦]|kr\.?|zł|Kč|Ft"
    r"|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR"
)
_MEASURE = (
    r"%|‰|°[CF]?|[kmμ]?g|[kcmμn]m|m[l23]|[mμn]s|min|[kKMGT]i?B|[kMG]?Hz|[kM]Wh?|lbs?|oz|ft|mph|km/h|pcs"
)
_SPACED_MEASURE = r"[mlLsthVW]|hours|days"  # "3m" and "5s" are as often names as amounts
_DRESSED = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<before>{_CURRENCY})? ?(?P<inner>[-+(]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)(?P<exponent>[eE][-+]?\d{1,3})?"
    rf"(?P<trailing>[-)]?)(?: ?(?P<after>{_CURRENCY}|{_MEASURE})| (?P<spaced>{_SPACED_MEASURE}))?"
)
_PLAIN = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(\.[0-9]+)?")
_DIGITS = {
    mark: re.compile(
        rf"(?P<whole>0|[1-9]\d*|[1-9]\d{{0,2}}(?P<gap>[{other}' ])\d{{3}}(?:(?P=gap)\d{{3}})*{lakhs})?"
        rf"(?:[{mark}](?P<fraction>\d+))?"
    )
    for mark, other, lakhs in ((".", ",", r"|[1-9]\d?(?:,\d\d)+,\d{3}"), (",", ".", ""))
}
_LOOKALIKES = str.maketrans("−–’", "--'")
_PHONE = re.compile(r"\+[\d ]{9,}")
_SEPARATORS = re.compile(r"\D")
_LONGEST = 64


class Number(NamedTuple):
    value: int | float
    unit: str = ""


def parse(text: str, mark: DecimalMark) -> Number | None:
    """The number, if `text` is one when written with that decimal mark. Codes such as 007 are not."""
    if len(text) > _LONGEST:
        return None
    if plain := _PLAIN.fullmatch(text):
        if not plain[1]:
            return Number(int(text))
        if mark == ".":
            return Number(float(text))
    text = unicodedata.normalize("NFKC", text).translate(_LOOKALIKES)
    if text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1]}"
    found = _DRESSED.fullmatch(text)
    if not found or _PHONE.fullmatch(text):
        return None
    signs = found["sign"] + found["inner"] + found["trailing"]
    value = _magnitude(found["digits"], found["exponent"] or "", mark)
    if value is None or signs not in ("", "+", "-", "()"):
        return None
    unit = " ".join(filter(None, found.group("before", "after", "spaced")))
    return Number(-value if signs in ("-", "()") else value, unit)


def _magnitude(digits: str, exponent: str, mark: DecimalMark) -> int | float | None:
    found = _DIGITS[mark].fullmatch(digits)
    if not found:
        return None
    whole = _SEPARATORS.sub("", found["whole"] or "0")
    if not found["fraction"] and not exponent:
        return int(whole) if len(whole) <= MAX_DIGITS else None
    value = float(f"{whole}.{found['fraction'] or 0}{exponent}")
    return value if math.isfinite(value) else None
