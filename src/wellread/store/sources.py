"""Sources, and the record of which resource of which source holds each document."""

import re
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, bindparam, delete, exists, func, insert, select, update

from wellread.core.clock import now
from wellread.core.errors import SourceError
from wellread.core.reports import SourceStatus
from wellread.core.sources import SourceKind, SourceOptions, Visit
from wellread.core.users import User
from wellread.store import failures, removal, schedule
from wellread.store.access import groups_above, may_see, may_see_source
from wellread.store.batches import batches
from wellread.store.schedule import Timing, Watched
from wellread.store.schema import documents, holdings, resources, source_groups, sources

RESUME_WITHIN = timedelta(days=1)  # after that, what an interrupted reading stored is asked for again
STALLED_AFTER = timedelta(minutes=15)  # longer than any one file takes

_RESOURCE = select(resources).where(
    resources.c.source_id == bindparam("source_id"), resources.c.uri == bindparam("uri")
)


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


@dataclass(frozen=True, slots=True)
class KnownResource:
    id: int
    fingerprint: str | None
    conversion: str | None
    skipped: str | None
    visit: Visit
    checked_at: datetime
    timing: Timing


class Unseen(NamedTuple):
    id: int
    uri: str
    fills_gap: bool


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


def known_resource(db: Connection, source_id: int, uri: str) -> KnownResource | None:
    row = db.execute(_RESOURCE, {"source_id": source_id, "uri": uri}).first()
    if row is None:
        return None
    visit = Visit(**_tuples(row.visit or {}))
    return KnownResource(
        row.id, row.fingerprint, row.conversion, row.skipped, visit, row.checked_at, Timing.of(row)
    )


def open_resource(db: Connection, source_id: int, uri: str) -> int:
    """Until `seal_resource`, it counts as not yet read."""
    known = db.execute(_RESOURCE, {"source_id": source_id, "uri": uri}).first()
    if known is None:
        if db.scalar(select(sources.c.id).where(sources.c.id == source_id)) is None:
            raise SourceError(
                f"The source of {uri} was removed while it was being read; add it again to keep it."
            )
        row = {"source_id": source_id, "uri": uri, "checked_at": now()}
        return int(db.execute(insert(resources).returning(resources.c.id), row).scalar_one())
    db.execute(update(resources).where(resources.c.id == known.id).values(fingerprint=None))
    return int(known.id)


def seal_resource(
    db: Connection, resource_id: int, fingerprint: str, conversion: str, visit: Visit, skipped: str | None
) -> None:
    row = {"fingerprint": fingerprint, "conversion": conversion, "visit": asdict(visit), "skipped": skipped}
    db.execute(
        update(resources).where(resources.c.id == bindparam("key")),
        {"key": resource_id, "checked_at": now(), **row},
    )


def confirm_resource(db: Connection, known: KnownResource, visit: Visit) -> int:
    """Note that it is as it was. Returns how many documents it holds."""
    timing = known.timing.after(known.checked_at, has_changed=False)
    row = {"key": known.id, "checked_at": now(), "visit": asdict(visit), **timing._asdict()}
    db.execute(update(resources).where(resources.c.id == bindparam("key")), row)
    return db.execute(select(func.count()).where(holdings.c.resource_id == known.id)).scalar_one()


def note_check(db: Connection, known: KnownResource, has_changed: bool) -> None:
    """New bytes need not be new text."""
    timing = known.timing.after(known.checked_at, has_changed)
    db.execute(update(resources).where(resources.c.id == known.id).values(timing._asdict()))


def keep_for_gap(db: Connection, source_id: int, uri: str) -> None:
    its_own = (resources.c.source_id == source_id) & (resources.c.uri == uri)
    db.execute(update(resources).where(its_own).values(fills_gap=True))


def release(db: Connection, resource_id: int, kept: Collection[int] = ()) -> int:
    """The resource now holds only the `kept` documents. Returns how many it let go."""
    held = db.scalars(select(holdings.c.document_id).where(holdings.c.resource_id == resource_id))
    gone = [document_id for document_id in held if document_id not in kept]
    for batch in batches(gone):
        let_go = update(holdings).where(
            holdings.c.resource_id == resource_id, holdings.c.document_id.in_(batch)
        )
        db.execute(let_go.values(resource_id=None))
        removal.retire_unheld(db, batch)
    return len(gone)


def resources_except(db: Connection, source_id: int, uris: Collection[str]) -> list[Unseen]:
    columns = select(resources.c.id, resources.c.uri, resources.c.fills_gap)
    rows = db.execute(columns.where(resources.c.source_id == source_id))
    return [Unseen(*row) for row in rows if row.uri not in uris]


def drop_resources(db: Connection, resource_ids: Sequence[int]) -> int:
    released = sum(release(db, resource_id) for resource_id in resource_ids)
    db.execute(delete(resources).where(resources.c.id.in_(resource_ids)))
    return released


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
    options, watched = (
        SourceOptions(**_tuples(row.options)),
        row.read_at and schedule.watched(row, row.read_at),
    )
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


def _tuples(stored: dict[str, Any]) -> dict[str, Any]:
    """JSON gives lists back for the tuples that went in."""

    def frozen(value: Any) -> Any:
        return tuple(map(frozen, value)) if isinstance(value, list) else value

    return {name: frozen(value) for name, value in stored.items()}
