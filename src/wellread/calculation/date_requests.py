"""Answers one plain-English request about dates, times of day or time zones."""

import re
from collections.abc import Callable
from datetime import datetime, tzinfo
from fractions import Fraction

from wellread.calculation import spans
from wellread.calculation.moments import WEEKDAYS, Moment, local, moment_in, take_clock, take_date
from wellread.calculation.wording import NUMBER_WORDS, NotUnderstood, quoted, tidied, without_opener
from wellread.calculation.worked import Worked
from wellread.calculation.zones import zone_named
from wellread.core.errors import WrongArguments

LONGEST_REQUEST = 200  # characters

_UNIT = r"(?:working day|day|week|fortnight|month|year|hour|minute|second)"
_LENGTH = rf"(\d[\d,]*(?:\.\d+)?|an?|{'|'.join(NUMBER_WORDS)}) ({_UNIT})s?"
_LENGTHS = rf"(?P<lengths>{_LENGTH}(?:(?:,| and)? {_LENGTH})*)"
_REWRITES = (
    (r"(?<=\d)t(?=\d\d:)", " "),
    (r"(:\d\d:\d\d|\d{4}-\d\d-\d\d \d\d:\d\d)(?:z\b|([-+]\d\d:\d\d))", r"\1 utc\2"),
    (r"\b(?:business |work ?|week)day(?=s\b| (?:after|before|from|ago)\b)", "working day"),
    (r"\bhrs?\b", "hours"),
    (r"\bmins?\b", "minutes"),
)
_HOW_LONG = (
    rf"(?:(?:how many |(?:the )?number of |count (?:the )?)?(?P<unit>{_UNIT})s|how (?:long|much time)"
    r"|(?:the )?(?:time|duration|span|(?:time )?difference))"
    r"(?: (?:are|is|were|was|there|it|has|have|been|passed|elapsed|left|remain|remaining))* "
)
_IN_UNIT = rf"(?: in (?P<in_unit>{_UNIT})s)?"
_WHICH_DAY = (
    r"(?:(?:(?:on )?(?:what|which) |the )?(?P<asked>day of (?:the )?week|weekday|date|day|time)"
    r"(?: (?:is|was|will|would|does|did|it|be|of|for|on))* |when (?:is|was) )"
)
_NOW = r"(?: (?:right )?now| today)?"
_PLACES = r"(?:(?:in |from )?(.+?) )?(?:in|to|into) (.+)"
_HAS_CLOCK = r"(?=.*(?:\d ?[ap]\.?m|\d:\d|noon|midday|midnight))"
_WHEN_IT_IS = r"(?:when|if) it(?: is|'s)"
_WORKING = " (Monday to Friday, with no allowance for holidays)"


def dates(request: str, now: datetime) -> Worked:
    text = without_opener(tidied(request, LONGEST_REQUEST)).lower()
    for pattern, plain in _REWRITES:
        text = re.sub(pattern, plain, text)
    failures = []
    for pattern, answer in _REQUESTS:
        if found := re.fullmatch(pattern, text):
            try:
                return answer({name: part for name, part in found.groupdict().items() if part}, now)
            except NotUnderstood as failure:
                failures.append(failure)
            except (OverflowError, ValueError):
                raise WrongArguments(
                    f"{quoted(request)} leaves the years 1 to 9999: stay within them."
                ) from None
    if failures:
        raise failures[0]
    raise NotUnderstood(
        f"Cannot read {quoted(request)}: ask as in 'days from 2026-03-01 to 2026-12-25', "
        "'3 weeks after today', 'weekday of 2026-03-01' or '15:00 London in Tokyo'."
    )


def _present(asked: dict[str, str], now: datetime) -> Worked:
    now = now.astimezone(_zone(asked["place"])) if "place" in asked else now
    if "time" in asked or "place" in asked:
        value = f"{now:%H:%M}" if "time" in asked else str(now.date())
        return Worked(f"It is {now:%H:%M} on {_day(now)} in {now.tzinfo}.", value)
    return Worked(f"Today is {_day(now)}.", str(now.date()))


def _span(asked: dict[str, str], now: datetime) -> Worked:
    unit = asked.get("in_unit") or asked.get("unit", "")
    start = end = Moment(now, has_clock=False)
    if "start" in asked:
        start = moment_in(asked["start"], now, 0 if "end" in asked else -1)
    if "end" in asked:
        end = moment_in(asked["end"], now, 1, start.at)
    clocked = unit in spans.SECONDS or (unit in ("", "day") and (start.has_clock or end.has_clock))
    backwards = end.at.timestamp() < start.at.timestamp() if clocked else end.at.date() < start.at.date()
    first, last = (end, start) if backwards else (start, end)
    if clocked:
        value = spans.on_the_clock(first.at, last.at, unit)
    else:
        value = spans.on_the_calendar(first.at.date(), last.at.date(), unit or "day")
    dated, zoned = start.has_date or end.has_date, start.at.tzinfo != end.at.tzinfo
    since, until = (_shown(moment.at, clocked, dated, zoned) for moment in (first, last))
    note = _WORKING if unit == spans.WORKING_DAY else ""
    if backwards and "start" not in asked:
        return Worked(f"{since} was {value} ago{note}.", f"{value} ago")
    if backwards and "end" not in asked:
        return Worked(f"{until} is {value} from now{note}.", f"{value} from now")
    return Worked(f"From {since} to {until} is {value}{note}.", value)


def _shift(asked: dict[str, str], now: datetime) -> Worked:
    start = moment_in(asked.get("start", "now"), now)
    sign = -1 if asked.get("way") in ("before", "ago", "minus", "-", "subtract") else 1
    lengths = [(_count(count), unit) for count, unit in re.findall(_LENGTH, asked["lengths"])]
    at = start.at
    for count, unit in lengths:
        at = spans.moved(at, sign * count, unit)
    units = {unit for _, unit in lengths}
    clocked = start.has_clock or bool(units & spans.SECONDS.keys())
    length = " and ".join(spans.counted(count, unit) for count, unit in lengths)
    return Worked(
        f"{length} {'before' if sign < 0 else 'after'} {_shown(start.at, clocked)} is "
        f"{f'{at:%H:%M} on ' if clocked else ''}{_day(at)}{_WORKING if spans.WORKING_DAY in units else ''}.",
        _weekday(at) if "week" in asked.get("asked", "") else _shown(at, clocked),
    )


def _day_of(asked: dict[str, str], now: datetime) -> Worked:
    at = moment_in(asked["day"], now).at
    value = _weekday(at) if "day" in asked.get("asked", "") else str(at.date())
    return Worked(f"{at.date()} {'was' if at.date() < now.date() else 'is'} a {_weekday(at)}.", value)


def _elsewhere(asked: dict[str, str], now: datetime) -> Worked:
    clock, rest = take_clock(f"{asked['time']} to {asked['place']}" if "place" in asked else asked["time"])
    places = re.fullmatch(_PLACES, take_date(rest, now.date())[1])
    if not clock or not places:
        raise NotUnderstood(f"Cannot read {quoted(asked['time'])}: ask as in '15:00 London in Tokyo'.")
    source, target = places.groups()
    zone = _zone(source) if source else now.tzinfo
    today = now.astimezone(zone).date()
    here = local(take_date(rest, today)[0] or today, clock, zone)
    there = here.astimezone(_zone(target))
    twice = " (the first time, before the clocks go back)" * (
        here.utcoffset() != here.replace(fold=1).utcoffset()
    )
    value = _shown(there, clocked=True, zoned=True)
    return Worked(f"{here:%H:%M} in {zone} on {here.date()}{twice} is {value}.", _shown(there, clocked=True))


def _zone(place: str) -> tzinfo:
    if zone := zone_named(place):
        return zone
    raise NotUnderstood(
        f"No time zone is known for {quoted(place)}: name a large city, or one like Asia/Tokyo."
    )


def _count(words: str) -> Fraction:
    return Fraction(words.replace(",", "")) if words[0].isdigit() else Fraction(NUMBER_WORDS.get(words, 1))


def _weekday(at: datetime) -> str:
    return WEEKDAYS[at.weekday()].title()  # strftime would follow the locale


def _day(at: datetime) -> str:
    return f"{_weekday(at)} {at.date()}"


def _shown(at: datetime, clocked: bool, dated: bool = True, zoned: bool = False) -> str:
    if not clocked:
        return str(at.date())
    clock = f"{at:%H:%M:%S}".removesuffix(":00")
    return clock + f" on {at.date()}" * dated + f" in {at.tzinfo}" * zoned


_REQUESTS: tuple[tuple[str, Callable[[dict[str, str], datetime], Worked]], ...] = (
    (
        r"(?:what |which |the )?(?:current |today'?s )?(?:local )?"
        r"(?:(?P<time>time|date and time|now)|date|day(?: of the week)?|today|year)"
        rf"(?: is it| it is| is(?= today))?{_NOW}(?: in (?P<place>.+?){_NOW})?",
        _present,
    ),
    (rf"(?:{_HOW_LONG})?between (?P<start>.+?) and (?P<end>.+?){_IN_UNIT}", _span),
    (rf"(?:{_HOW_LONG})?(?:from|since) (?P<start>.+?) (?:to|until|till) (?P<end>.+?){_IN_UNIT}", _span),
    (rf"{_HOW_LONG}(?:until|till|to|before) (?P<end>.+?){_IN_UNIT}", _span),
    (rf"{_HOW_LONG}(?:since|ago (?:was|is)) (?P<start>.+?){_IN_UNIT}", _span),
    (rf"{_WHICH_DAY}?{_LENGTHS} (?P<way>after|before|from) (?P<start>.+)", _shift),
    (rf"{_WHICH_DAY}?{_LENGTHS} (?P<way>ago|later)", _shift),
    (rf"{_WHICH_DAY}?in {_LENGTHS}(?:'? time)?", _shift),
    (rf"{_WHICH_DAY}?(?P<start>.+?) ?(?P<way>plus|minus|[-+]) ?{_LENGTHS}", _shift),
    (rf"(?P<way>add|subtract) {_LENGTHS} (?:to|from) (?P<start>.+)", _shift),
    (rf"(?:what |the )?time (?:is it )?in (?P<place>.+?),? (?:{_WHEN_IT_IS}|at) (?P<time>.+)", _elsewhere),
    (rf"{_WHEN_IT_IS} (?P<time>.+?),? what time is it in (?P<place>.+)", _elsewhere),
    (rf"(?:convert |what time is |when is )?{_HAS_CLOCK}(?P<time>.+ (?:in|to|into) .+)", _elsewhere),
    (rf"(?!(?:what |the )?time ){_WHICH_DAY}(?P<day>.+?)(?: (?:fall|be))?(?: on)?", _day_of),
    (r"(?P<day>tomorrow|yesterday)(?:'?s date)?", _day_of),
    (rf"(?:{_HOW_LONG})?(?P<start>.+?) (?:to|until|till) (?P<end>.+?){_IN_UNIT}", _span),
)
