"""Lengths of time on the calendar: measuring one, and moving by one."""

from datetime import UTC, date, datetime, timedelta
from fractions import Fraction

from wellread.calculation.worked import written
from wellread.core.errors import WrongArguments

SECONDS = {"hour": 3600, "minute": 60, "second": 1}
WORKING_DAY = "working day"

_DAYS = {"day": 1, "week": 7, "fortnight": 14}
_MONTHS = {"month": 1, "year": 12}
_SATURDAY = 5


def moved(at: datetime, amount: Fraction, unit: str) -> datetime:
    """Hours are those that pass, and days those on the calendar, when the clocks change in between."""
    if unit in SECONDS:
        return (at.astimezone(UTC) + timedelta(seconds=float(amount * SECONDS[unit]))).astimezone(at.tzinfo)
    count = amount * (_DAYS | _MONTHS).get(unit, 1)
    if count.denominator != 1:
        raise WrongArguments(f"Part of a {unit} gives no exact date: use a whole number, or a smaller unit.")
    if unit in _MONTHS:
        return datetime.combine(_months_on(at.date(), int(count)), at.timetz())
    return at + timedelta(_to_work(at.date(), int(count)) if unit == WORKING_DAY else int(count))


def on_the_clock(start: datetime, end: datetime, unit: str) -> str:
    """In `unit` and what is left over. With no unit, from days down."""
    left = round(end.timestamp() - start.timestamp())
    sizes = {"day": 86400} | SECONDS
    counts = {}
    for name, size in sizes.items():
        if size <= sizes.get(unit, size):
            counts[name], left = divmod(left, size)
    return _listed(counts, unit or "minute")


def on_the_calendar(start: date, end: date, unit: str) -> str:
    """In `unit` and what is left over. The first day is not counted, and the last is."""
    days = (end - start).days
    if unit == WORKING_DAY:
        weeks, odd = divmod(days, 7)
        working = sum((end.weekday() - back) % 7 < _SATURDAY for back in range(odd))
        return counted(5 * weeks + working, unit)
    if unit in _DAYS:
        whole, odd = divmod(days, _DAYS[unit])
        return counted(days, unit) if unit == "day" else _listed({unit: whole, "day": odd}, unit)
    months = 12 * (end.year - start.year) + end.month - start.month
    months -= _months_on(start, months) > end
    years, odd = divmod(months, 12) if unit == "year" else (0, months)
    return _listed({"year": years, "month": odd, "day": (end - _months_on(start, months)).days}, unit)


def counted(amount: Fraction | int, unit: str) -> str:
    return f"{written(Fraction(amount), 6)[0]} {unit}{'' if amount == 1 else 's'}"


def _listed(counts: dict[str, int], unit: str) -> str:
    *most, last = [counted(count, name) for name, count in counts.items() if count] or [counted(0, unit)]
    return f"{', '.join(most)} and {last}" if most else last


def _months_on(day: date, months: int) -> date:
    """A month after 31 January is the last day of February."""
    from calendar import monthrange

    year, month = divmod(12 * day.year + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def _to_work(day: date, count: int) -> int:
    """The days that so many working days take."""
    if not count:
        return 0
    step = 1 if count > 0 else -1
    weeks, odd = divmod(abs(count) - 1, 5)
    working = [days for days in range(1, 8) if (day.weekday() + step * days) % 7 < _SATURDAY]
    return step * (7 * weeks + working[odd])
