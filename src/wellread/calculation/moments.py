"""Reads a date, a time of day, or both, from words in lower case."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from wellread.calculation.wording import NotUnderstood, quoted
from wellread.calculation.zones import zone_named
from wellread.core.errors import WrongArguments

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

_MONTHS = "january february march april may june july august september october november december"
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in _MONTHS.split()) + "|sept"
_NEAR = {"day after tomorrow": 2, "day before yesterday": -2, "today": 0, "tomorrow": 1, "yesterday": -1}
_FIXED = {
    r"christmas eve": "24 december",
    r"christmas(?: day)?": "25 december",
    r"new year'?s eve|end of (?:the |this )?year": "31 december",
    r"new year(?:'?s(?: day)?)?": "1 january",
}
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?:,? (?P<year>\d{4}))?"
_DATES = (
    r"(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)",
    r"(?P<either>\d\d?)[-/.](?P<other>\d\d?)[-/.](?P<year>\d{4})",
    rf"{_DAY} (?:of )?(?P<month>{_MONTH}){_YEAR}",
    rf"(?P<month>{_MONTH})\.? (?:the )?{_DAY}{_YEAR}",
    rf"(?P<near>{'|'.join(_NEAR)})",
    rf"(?:(?P<which>next|last|this) )?(?P<weekday>{'|'.join(WEEKDAYS)})",
)
_CLOCK = (
    r"(?<![-+\w:.])(?:(?P<name>noon|midday|midnight)|(?P<hour>\d\d?)(?=:\d\d|(?:\.\d\d)? ?[ap]\.?m\b)"
    r"(?:[:.](?P<minute>\d\d)(?::(?P<second>\d\d))?)?(?: ?(?P<half>[ap])\.?m\.?)?)(?![\w:])"
)


@dataclass(frozen=True)
class Moment:
    at: datetime
    has_clock: bool
    has_date: bool = True


def moment_in(words: str, now: datetime, direction: int = 0, start: datetime | None = None) -> Moment:
    """What the words leave out puts it just after `start` (or now), or just before for a direction of -1."""
    if words in ("now", "right now"):
        return Moment(now, has_clock=False)
    clock, rest = take_clock(words)
    day, rest = take_date(rest, now.date(), direction, (start or now).date())
    place = re.sub(r"^in ", "", rest)
    zone = zone_named(place) if place and clock else None
    if not (clock or day) or (place and not zone):
        raise NotUnderstood(
            f"Cannot read {quoted(words)} as a date or time: write it as 2026-03-04 or 15:30."
        )
    near = (start or now).astimezone(zone or now.tzinfo)
    at = local(day or near.date(), clock or time(), near.tzinfo)
    if not day and direction * (at - near) < timedelta(0):
        at += timedelta(days=direction)
    return Moment(at, clock is not None, day is not None)


def local(day: date, clock: time, zone: tzinfo | None) -> datetime:
    at = datetime.combine(day, clock, zone)
    if clock != time() and at.astimezone(UTC).astimezone(zone).time() != clock:
        raise WrongArguments(f"The clocks in {zone} skip {clock:%H:%M} on {day}: choose another time.")
    return at


def take_clock(words: str) -> tuple[time | None, str]:
    """The first time of day, and the other words."""
    found = re.search(_CLOCK, words)
    if not found:
        return None, words
    hour = int(found["hour"] or (0 if found["name"] == "midnight" else 12))
    if found["half"] and hour <= 12:
        hour = hour % 12 + (12 if found["half"] == "p" else 0)
    try:
        return time(hour, int(found["minute"] or 0), int(found["second"] or 0)), _around(found)
    except ValueError:
        raise NotUnderstood(f"{quoted(found[0])} is not a time of day: write it as 15:30.") from None


def take_date(
    words: str, today: date, direction: int = 0, start: date | None = None
) -> tuple[date | None, str]:
    """The first date, and the other words."""
    for name, day in _FIXED.items():
        words = re.sub(rf"\b(?:{name})\b(?! island)", day, words)
    words = re.sub(rf"\b(?:{'|'.join(WEEKDAYS)}),? (?=\d|(?:{_MONTH})\b)", "", words)
    found = next(filter(None, (re.search(rf"\b{pattern}\b", words) for pattern in _DATES)), None)
    if not found:
        return None, words
    parts, start = found.groupdict(), start or today
    if "near" in parts:
        return today + timedelta(_NEAR[parts["near"]]), _around(found)
    if "weekday" in parts:
        step = {"next": 1, "last": -1}.get(parts["which"], direction)
        start = (today if parts["which"] else start) + timedelta(step)
        ahead = WEEKDAYS.index(parts["weekday"]) - start.weekday()
        return start + timedelta(-(-ahead % 7) if step < 0 else ahead % 7), _around(found)
    return _on_the_calendar(found, start, direction), _around(found)


def _on_the_calendar(found: re.Match[str], start: date, direction: int) -> date:
    if "either" in found.groupdict():
        month, day = sorted((int(found["either"]), int(found["other"])))
        if month != day <= 12:
            raise WrongArguments(f"{found[0]} could be day or month first: write it as ISO, YYYY-MM-DD.")
    else:
        names = [name[:3] for name in _MONTHS.split()]
        month = int(found["month"]) if found["month"].isdigit() else names.index(found["month"][:3]) + 1
        day = int(found["day"])
    has_passed = direction * (month - start.month or day - start.day) < 0
    try:
        return date(int(found["year"] or start.year + direction * has_passed), month, day)
    except ValueError:
        raise WrongArguments(
            f"The calendar has no {quoted(found[0])}: check the day, month and year."
        ) from None


def _around(found: re.Match[str]) -> str:
    before = re.sub(r"(?:\b(?:at|on|the) )+$", "", found.string[: found.start()])
    return f"{before.strip(', ')} {found.string[found.end() :].strip(', ')}".strip()
