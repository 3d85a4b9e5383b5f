"""When each source, and each page of a site, is next to be read, and what that is decided from."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NamedTuple, Self

from sqlalchemy import Connection, Float, Row, bindparam, cast, func, select, update

from wellread.core.answers import Overdue
from wellread.core.clock import DAY, now
from wellread.core.users import User
from wellread.store.access import may_see_source
from wellread.store.schema import (
    citations,
    documents,
    feedback,
    goals,
    holdings,
    resources,
    runs,
    sources,
    versions,
)

HALF_LIFE_DAYS = 90  # of what has been seen, since a page's habits change
PATIENCE = timedelta(days=2)  # whatever its pace, a daily `tend` should not leave anything overdue


class Timing(NamedTuple):
    """What checks have seen of how often something changes."""

    quiet: float = 0.0
    """The days between checks that found it unchanged."""
    changes: float = 0.0
    """How many found it changed."""
    changing: float = 0.0
    """The days before those."""

    @classmethod
    def of(cls, row: Row[*tuple[Any, ...]]) -> Self:
        return cls(row.quiet, row.changes, row.changing)

    def after(self, last_checked: datetime, has_changed: bool) -> "Timing":
        days = max(0.0, (now() - last_checked) / DAY)
        seen = (0.0, 1.0, days) if has_changed else (days, 0.0, 0.0)
        kept = 0.5 ** (days / HALF_LIFE_DAYS)
        return Timing(*(kept * before + new for before, new in zip(self, seen, strict=True)))


@dataclass(frozen=True, slots=True)
class Watched:
    """A source, or one page of a site."""

    id: int
    uri: str
    checked_at: datetime
    timing: Timing
    pace: float
    """Its interval, as a multiple of the usual one."""

    def due_at(self, usual: timedelta) -> datetime:
        return self.checked_at + self.pace * usual


@dataclass(frozen=True, slots=True)
class Use:
    """An answer that cited something."""

    at: datetime
    risk: float | None
    rating: float | None


def watched(row: Row[*tuple[Any, ...]], checked_at: datetime) -> Watched:
    return Watched(row.id, row.uri, checked_at, Timing.of(row), row.pace)


def pages(db: Connection, source_id: int) -> list[Watched]:
    """In the order in which they were first read, so those nearest the start page come first."""
    columns = [each for each in resources.c if each.name != "visit"]
    rows = db.execute(select(*columns).where(resources.c.source_id == source_id).order_by(resources.c.id))
    return [watched(row, row.checked_at) for row in rows]


def uses(db: Connection, source_id: int, since: datetime) -> tuple[list[Use], dict[int, list[Use]]]:
    """Those of a source, and of each of its resources."""
    rating = (
        select(cast(func.avg(feedback.c.rating), Float))
        .where(feedback.c.run_id == runs.c.id)
        .scalar_subquery()
    )
    cited = (
        citations.join(runs).join(versions).join(holdings, holdings.c.document_id == versions.c.document_id)
    )
    rows = db.execute(
        select(runs.c.id, holdings.c.resource_id, runs.c.started_at, runs.c.risk, rating)
        .select_from(cited)
        .where(holdings.c.source_id == source_id, runs.c.started_at >= since)
        .where(runs.c.status == "answered", ~runs.c.by_agent)
        .distinct()
    )
    by_run, by_resource = dict[str, Use](), defaultdict(list)
    for run_id, resource_id, *use in rows:
        by_resource[resource_id].append(by_run.setdefault(run_id, Use(*use)))
    return list(by_run.values()), by_resource


def set_paces(db: Connection, source_id: int, pace: float, of_pages: Mapping[int, float]) -> None:
    db.execute(update(sources).where(sources.c.id == source_id).values(pace=pace))
    if rows := [{"key": key, "pace": its} for key, its in of_pages.items()]:
        db.execute(update(resources).where(resources.c.id == bindparam("key")), rows)


def call_for_reading(db: Connection, source_id: int) -> None:
    db.execute(update(sources).where(sources.c.id == source_id).values(called_at=now()))


def note_signature(db: Connection, source_id: int, signature: str) -> None:
    """Of two watchers that see one change, only the first calls for a reading."""
    differs = (sources.c.id == source_id) & sources.c.signature.is_distinct_from(signature)
    if db.execute(update(sources).where(differs).values(signature=signature, called_at=now())).rowcount:
        backing_off = (goals.c.source_id == source_id) & (goals.c.status == "open") & (goals.c.due_at > now())
        db.execute(update(goals).where(backing_off).values(due_at=now()))  # its cause may have gone


def overdue(db: Connection, uris: Collection[str] | None, usual: timedelta, user: User) -> list[Overdue]:
    """Of the sources that hold these citations, or of all. A site is judged by the pages cited."""
    if uris is None:
        checks: Iterable[Any] = db.execute(
            select(sources.c.uri, sources.c.read_at, sources.c.pace).where(may_see_source(user))
        )
    else:
        cited = select(documents.c.id).where(
            documents.c.uri.in_({*uris, *(u.partition("#")[0] for u in uris)})
        )
        rows = db.execute(
            select(sources.c.uri, sources.c.kind, sources.c.pace, resources.c.checked_at, resources.c.pace)
            .select_from(holdings.join(resources).join(sources, sources.c.id == holdings.c.source_id))
            .where(holdings.c.document_id.in_(cited), may_see_source(user))
        )
        checks = [(uri, at, own if kind == "site" else pace) for uri, kind, pace, at, own in rows]
    late = [
        (uri, at) for uri, at, pace in checks if at and now() - at > max(pace * usual, min(usual, PATIENCE))
    ]
    return [Overdue(*each) for each in dict(sorted(late, key=lambda each: each[1], reverse=True)).items()]
