"""Dates and times as people write them: 2025-03-14, 14.03.2025, 3/14/25 2:30 PM, 14 Mar 2025."""

import re
from datetime import date, datetime, time
from functools import lru_cache
from typing import Literal

First = Literal["day", "month"]
"""Which comes first in a date such as 03/04/2025."""

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), start=1)
    for spelling in (name, name[:3], name[:4])
}
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_THEN_TIME = r"(?:(?:T|,? +)(?P<time>\d\d?:.+))?"
_DATES = tuple(
    re.compile(pattern + _THEN_TIME)
    for pattern in (
        r"(?P<year>[12]\d{3})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)",
        r"(?P<year>\d{4})[年년] ?(?P<month>\d\d?)[月월] ?(?P<day>\d\d?)[日일]",
        r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>[12]\d{3})",  # nobody puts the month first with dots
        rf"(?P<one>\d\d?)/(?P<other>\d\d?)/{_YEAR}",
        r"(?P<one>\d\d?)-(?P<other>\d\d?)-(?P<year>[12]\d{3})",
        rf"{_DAY}\.?[- ](?P<month>[A-Za-z]{{3,9}})\.?,?[- ]{_YEAR}",
        rf"(?P<month>[A-Za-z]{{3,9}})\.? {_DAY},? (?P<year>\d{{4}})",
    )
)
_TIME = re.compile(
    r"(?P<hour>\d\d?)(?P<rest>:\d\d(?::\d\d(?:\.\d+)?)?)\s?"
    r"(?:(?P<half>[AaPp])\.?[Mm]\.?)?\s?(?P<zone>Z|UTC|[-+]\d\d(?::?\d\d)?)?"
)
_CENTURY_PIVOT = 69  # as in POSIX: 68 is 2068, and 69 is 1969


@lru_cache(maxsize=4096)  # a column repeats its dates
def parse(text: str, first: First) -> date | time | None:
    try:
        for pattern in _DATES:
            if found := pattern.fullmatch(text):
                day = _date(found.groupdict(), first)
                return datetime.combine(day, _time(found["time"])) if found["time"] else day
        return _time(text)
    except ValueError:
        return None


def _date(parts: dict[str, str], first: First) -> date:
    if "one" in parts:
        day, month = (parts["one"], parts["other"]) if first == "day" else (parts["other"], parts["one"])
    else:
        day, month = parts["day"], parts["month"]
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 2000 if year < _CENTURY_PIVOT else 1900
    return date(year, _MONTHS.get(month.lower()) or int(month), int(day))


def _time(text: str) -> time:
    found = _TIME.fullmatch(text)
    if not found:
        raise ValueError(text)
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + (12 if found["half"] in "Pp" else 0)
    return time.fromisoformat(f"{hour:02}{found['rest']}{(found['zone'] or '').replace('UTC', 'Z')}")
