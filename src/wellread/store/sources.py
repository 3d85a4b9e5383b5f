"""Sources, and the record of which resource of which source holds each document."""

import re
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, bindparam, delete, exists, func, insert, select, update

from wellread.core.errors import SourceError
from wellread.core.reports import SourceStatus
from wellread.core.sources import SourceKind, SourceOptions, Visit
from wellread.core.users import User
from wellread.store import removal
from wellread.store.access import groups_above, may_see, may_see_source
from wellread.store.batches import batches
from wellread.store.schema import holdings, now, resources, source_groups, sources

RESUME_WITHIN = timedelta(days=1)  # after that, what an interrupted reading stored is asked for again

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


@dataclass(frozen=True, slots=True)
class KnownResource:
    id: int
    fingerprint: str | None
    conversion: str | None
    skipped: str | None
    visit: Visit
    checked_at: datetime


def find(db: Connection, uri: str, user: User) -> Source | None:
    """On a site, `/docs`, `/docs/` and `/docs/index.html` are one source."""
    folder = re.sub(r"/(index\.html?)?$", "", uri)
    spellings = (
        [folder + end for end in ("", "/", "/index.html", "/index.htm")] if uri.startswith("http") else [uri]
    )
    row = db.execute(select(sources).where(sources.c.uri.in_(spellings), may_see_source(user))).first()
    if row is None:
        return None
    return Source(
        row.id, row.uri, SourceOptions(**_tuples(row.options)), frozenset(row.furniture), row.reading_since
    )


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
        return Source(known.id, uri, options, known.furniture, since)
    new = insert(sources).values(furniture=[], added_at=since, **values).returning(sources.c.id)
    source_id = db.execute(new).scalar_one()
    set_groups(db, source_id, groups_above(db, uri))  # they must outlast the source that they come from
    return Source(source_id, uri, options, frozenset(), since)


def finish_reading(db: Connection, source_id: int) -> None:
    db.execute(update(sources).where(sources.c.id == source_id).values(reading_since=None, read_at=now()))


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
    return KnownResource(row.id, row.fingerprint, row.conversion, row.skipped, visit, row.checked_at)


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


def confirm_resource(db: Connection, resource_id: int, visit: Visit) -> int:
    """Note that it is as it was. Returns how many documents it holds."""
    row = {"key": resource_id, "checked_at": now(), "visit": asdict(visit)}
    db.execute(update(resources).where(resources.c.id == bindparam("key")), row)
    return db.execute(select(func.count()).where(holdings.c.resource_id == resource_id)).scalar_one()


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


def resources_except(db: Connection, source_id: int, uris: Collection[str]) -> list[int]:
    rows = db.execute(select(resources.c.id, resources.c.uri).where(resources.c.source_id == source_id))
    return [row.id for row in rows if row.uri not in uris]


def drop_resources(db: Connection, resource_ids: Sequence[int]) -> int:
    released = sum(release(db, resource_id) for resource_id in resource_ids)
    db.execute(delete(resources).where(resources.c.id.in_(resource_ids)))
    return released


def drop_if_empty(db: Connection, source_id: int) -> None:
    """A source that never gave a document is not worth listing."""
    never_held = ~exists().where(holdings.c.source_id == source_id)
    db.execute(delete(sources).where(sources.c.id == source_id, never_held))


def overview(db: Connection, user: User) -> tuple[SourceStatus, ...]:
    held = (holdings.c.source_id == sources.c.id) & holdings.c.resource_id.is_not(None)
    count = select(func.count()).select_from(holdings).where(held, may_see(user, holdings.c.document_id))
    listed = select(sources, count.scalar_subquery().label("documents")).where(may_see_source(user))
    groups = db.execute(select(source_groups).order_by(source_groups.c.name)).all()
    return tuple(
        SourceStatus(
            uri=row.uri,
            kind=row.kind,
            groups=tuple(group.name for group in groups if group.source_id == row.id),
            documents=row.documents,
            read_at=row.read_at,
            finished=row.reading_since is None,
        )
        for row in db.execute(listed.order_by(sources.c.id))
    )


def _tuples(stored: dict[str, Any]) -> dict[str, Any]:
    """JSON gives lists back for the tuples that went in."""

    def frozen(value: Any) -> Any:
        return tuple(map(frozen, value)) if isinstance(value, list) else value

    return {name: frozen(value) for name, value in stored.items()}
