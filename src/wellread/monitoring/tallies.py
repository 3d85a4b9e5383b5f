"""What each day's runs add up to."""

from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import groupby

from sqlalchemy import Connection

from wellread.core.users import OWNER, User
from wellread.store import insights

AGES = {
    "under a week": 7,
    "under a month": 30,
    "under 6 months": 183,
    "under a year": 365,
    "a year or more": float("inf"),
}
_MOST_KEPT = 10_000  # days, of all users together


@dataclass(slots=True)
class Tally:
    statuses: Counter[str] = field(default_factory=Counter)
    models: Counter[str] = field(default_factory=Counter)
    ages: Counter[str] = field(default_factory=Counter)
    seconds: Sequence[float] = ()
    unsupported: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0


class Tallies:
    """To read every answer is slow, so a day is added up again only if its runs are not what they were."""

    def __init__(self) -> None:
        self._kept: dict[tuple[User, date], tuple[insights.Rows, Tally]] = {}

    def since(self, db: Connection, user: User, moment: datetime) -> dict[date, Tally]:
        """Only the days that have runs. The tallies are shared, and must not be changed."""
        if len(self._kept) > _MOST_KEPT:
            self._kept = {}
        viewer, tallies = OWNER if user.admin else user, {}
        for day, rows in groupby(insights.statuses(db, viewer, moment), lambda row: row.day):
            statuses, kept = list(rows), self._kept.get((viewer, day))
            if kept is None or kept[0] != statuses:
                kept = self._kept[viewer, day] = statuses, _tally(db, viewer, day, statuses)
            tallies[day] = kept[1]
        return tallies


def _tally(db: Connection, user: User, day: date, statuses: insights.Rows) -> Tally:
    times = array("d")
    tally = Tally(Counter({row.status: row.times for row in statuses if not row.by_agent}), seconds=times)
    for row in insights.answers(db, user, day):
        by_agent, kind, status, model, seconds, is_unsupported, prompt_tokens, completion_tokens = row
        tally.prompt_tokens += prompt_tokens or 0
        tally.completion_tokens += completion_tokens or 0
        if by_agent or seconds is None:
            continue
        if kind == "answer":
            times.append(seconds)
        if status == "answered":
            tally.models[model] += 1
            tally.unsupported += bool(is_unsupported)
    for written, citations in insights.cited(db, user, day):
        tally.ages[next(name for name, days in AGES.items() if (day - written).days < days)] += int(citations)
    return tally
