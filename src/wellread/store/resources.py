"""The files and pages of each source: how each was when last read, and which documents it holds."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from wellread.core.clock import now
from wellread.core.errors import SourceError
from wellread.core.sources import Visit
from wellread.store import removal
from wellread.store.batches import batches
from wellread.store.schedule import Timing
from wellread.store.schema import holdings, resources, sources

_RESOURCE = select(resources).where(
    resources.c.source_id == bindparam("source_id"), resources.c.uri == bindparam("uri")
)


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


def known_resource(db: Connection, source_id: int, uri: str) -> KnownResource | None:
    row = db.execute(_RESOURCE, {"source_id": source_id, "uri": uri}).first()
    if row is None:
        return None
    visit = Visit(**with_tuples(row.visit or {}))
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


def with_tuples(stored: dict[str, Any]) -> dict[str, Any]:
    """JSON gives lists back for the tuples that went in."""

    def frozen(value: Any) -> Any:
        return tuple(map(frozen, value)) if isinstance(value, list) else value

    return {name: frozen(value) for name, value in stored.items()}
