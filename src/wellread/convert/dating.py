"""Reads the dates that documents give themselves."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from wellread.convert.tables import dates

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_SPELLED_DATE = re.compile(r"(?:(\d\d?) )?([A-Za-z]{3})[a-z]*\.? (?:(\d\d?),? )?(\d{4})")


def parse_date(text: str) -> datetime | None:
    """A date in ISO 8601, in an HTTP header's form or with its month in English. UTC unless it says."""
    text = text.strip()
    for parser in (datetime.fromisoformat, parsedate_to_datetime, _spelled_date):
        try:
            moment = parser(text)
        except (ValueError, OverflowError):
            continue
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None


def parse_unambiguous_date(text: str) -> datetime | None:
    """A date or time that can be read in only one way, taken as UTC if it names no zone."""
    readings = {dates.parse(text, "day"), dates.parse(text, "month")} - {None}
    if len(readings) != 1:
        return None
    try:
        moment = datetime.fromisoformat(str(*readings))
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def _spelled_date(text: str) -> datetime:
    found = _SPELLED_DATE.match(text)
    if found is None:
        raise ValueError(text)
    day = int(found[1] or found[3] or 1)
    return datetime(int(found[4]), _MONTHS.index(found[2].lower()) + 1, day, tzinfo=UTC)
