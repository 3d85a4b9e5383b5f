"""Sources, and when each was read and is due."""

import re
from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Row, delete, exists, func, insert, select, update

from wellread.core.clock import now
from wellread.core.reports import SourceStatus
from wellread.core.sources import SourceKind, SourceOptions
from wellread.core.users import User
from wellread.store import failures, properties, schedule
from wellread.store.access import groups_above, may_see, may_see_source
from wellread.store.resources import with_tuples
from wellread.store.schedule import Timing, Watched
from wellread.store.schema import documents, holdings, resources, source_groups, sources

RESUME_WITHIN = timedelta(days=1)  # after that, what an interrupted reading stored is asked for again
STALLED_AFTER = timedelta(minutes=15)  # longer than any one file takes


@dataclass(frozen=True, slots=True)
class Source:
    id: int
    uri: str
    options: SourceOptions
    furniture: frozenset[str]
    reading_since: datetime | None
    kind: SourceKind
    watched: Watched | None = None
    """Once it has been read to the end."""
    called_at: datetime | None = None
    signature: str | None = None

    @property
    def is_settled(self) -> bool:
        """Only its pace says when it is due."""
        return bool(self.watched and not self.reading_since and not self.called_at)


def find(db: Connection, uri: str, user: User) -> Source | None:
    """On a site, `/docs`, `/docs/` and `/docs/index.html` are one source."""
    folder = re.sub(r"/(index\.html?)?$", "", uri)
    spellings = (
        [folder + end for end in ("", "/", "/index.html", "/index.htm")] if uri.startswith("http") else [uri]
    )
    row = db.execute(select(sources).where(sources.c.uri.in_(spellings), may_see_source(user))).first()
    return _source(row) if row else None


def every(db: Connection, user: User) -> list[Source]:
    return [
        _source(row) for row in db.execute(select(sources).where(may_see_source(user)).order_by(sources.c.id))
    ]


def holders(db: Connection, document_uris: Collection[str]) -> list[int]:
    """A source's id for each of these that it holds."""
    held = select(holdings.c.source_id).join(documents).where(holdings.c.resource_id.is_not(None))
    return list(db.scalars(held.where(documents.c.uri.in_(document_uris))))


def start_reading(
    db: Connection, known: Source | None, uri: str, kind: SourceKind, options: SourceOptions
) -> Source:
    """Register the source if it is new. A recent unfinished reading is carried on."""
    since = now()
    if known and known.reading_since and since - known.reading_since < RESUME_WITHIN:
        since = known.reading_since
    values = {"uri": uri, "kind": kind, "options": asdict(options), "reading_since": since}
    if known:
        db.execute(update(sources).where(sources.c.id == known.id).values(values))
        if options != known.options:
            db.execute(update(resources).where(resources.c.source_id == known.id).values(fills_gap=False))
        return replace(known, uri=uri, options=options, reading_since=since, kind=kind)
    new = insert(sources).values(furniture=[], added_at=since, **values).returning(sources.c.id)
    source_id = db.execute(new).scalar_one()
    set_groups(db, source_id, groups_above(db, uri))  # they must outlast the source that they come from
    return Source(source_id, uri, options, frozenset(), since, kind)


def finish_reading(db: Connection, source: Source, has_changed: bool) -> None:
    """A call for a reading that came while this one ran still stands."""
    its_own, seen = update(sources).where(sources.c.id == source.id), source.watched
    timing = seen.timing.after(seen.checked_at, has_changed) if seen else Timing()
    db.execute(its_own.values(reading_since=None, read_at=now(), **timing._asdict()))
    db.execute(its_own.where(sources.c.called_at == source.called_at).values(called_at=None))


def abandon_reading(db: Connection, source_id: int, before: Source | None) -> None:
    """A source that could not be reached is left as it was."""
    if before:
        values = {"reading_since": before.reading_since, "options": asdict(before.options), "uri": before.uri}
        db.execute(update(sources).where(sources.c.id == source_id).values(values))


def set_groups(db: Connection, source_id: int, groups: Collection[str]) -> None:
    db.execute(delete(source_groups).where(source_groups.c.source_id == source_id))
    if groups:
        db.execute(insert(source_groups), [{"source_id": source_id, "name": name} for name in set(groups)])


def set_furniture(db: Connection, source_id: int, furniture: frozenset[str]) -> None:
    db.execute(update(sources).where(sources.c.id == source_id).values(furniture=sorted(furniture)))


def is_furniture_due(db: Connection, source_id: int) -> bool:
    """Whether pages have been stored that its furniture has not been learnt from, or taken out of."""
    return properties.get(db, f"furniture_due {source_id}") is not None


def set_furniture_due(db: Connection, source_id: int, is_due: bool) -> None:
    properties.put(db, f"furniture_due {source_id}", "" if is_due else None)


def drop_if_empty(db: Connection, source_id: int) -> None:
    """A source that never gave a document is not worth listing."""
    never_held = ~exists().where(holdings.c.source_id == source_id)
    db.execute(delete(sources).where(sources.c.id == source_id, never_held))


def due_at(db: Connection, source: Source, usual: timedelta) -> datetime:
    """For a whole reading. One that was interrupted is due once it has plainly stopped."""
    if source.called_at:
        return source.called_at
    if source.watched and not source.reading_since:
        return source.watched.due_at(usual)
    last = db.scalar(select(func.max(resources.c.checked_at)).where(resources.c.source_id == source.id))
    return max(filter(None, [last, source.reading_since]), default=now()) + STALLED_AFTER


def pages_due_at(db: Connection, source: Source, usual: timedelta) -> dict[str, datetime]:
    """Only a site's pages have times of their own. Those that have failed are left to the retries."""
    if source.kind != "site":
        return {}
    failed = {each.uri for each in failures.of(db, source.id)}
    return {page.uri: page.due_at(usual) for page in schedule.pages(db, source.id) if page.uri not in failed}


def overview(db: Connection, user: User, usual: timedelta) -> tuple[SourceStatus, ...]:
    held = (holdings.c.source_id == sources.c.id) & holdings.c.resource_id.is_not(None)
    count = select(func.count()).select_from(holdings).where(held, may_see(user, holdings.c.document_id))
    listed = select(sources, count.scalar_subquery().label("documents")).where(may_see_source(user))
    groups = db.execute(select(source_groups).order_by(source_groups.c.name)).all()
    known = {source.id: source for source in every(db, user)}
    return tuple(
        SourceStatus(
            uri=row.uri,
            kind=row.kind,
            groups=tuple(group.name for group in groups if group.source_id == row.id),
            documents=row.documents,
            read_at=row.read_at,
            finished=row.reading_since is None,
            due_at=min([due_at(db, known[row.id], usual), *pages_due_at(db, known[row.id], usual).values()]),
            failed=tuple(failures.of(db, row.id)) if user.admin else (),
        )
        for row in db.execute(listed.order_by(sources.c.id))
    )


def _source(row: Row[*tuple[Any, ...]]) -> Source:
    options = SourceOptions(**with_tuples(row.options))
    watched = row.read_at and schedule.watched(row, row.read_at)
    return Source(
        row.id,
        row.uri,
        options,
        frozenset(row.furniture),
        row.reading_since,
        row.kind,
        watched,
        row.called_at,
        row.signature,
    )
