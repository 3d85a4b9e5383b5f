"""What a source's readings could not read, until one can."""

from collections.abc import Collection, Iterable

from sqlalchemy import Connection, delete, insert, select, update

from wellread.core.clock import now
from wellread.core.sources import Failure
from wellread.store.batches import batches
from wellread.store.schema import failures, sources


def record(db: Connection, source_id: int, failed: Iterable[Failure], tried: Collection[str] | None) -> None:
    """In place of the earlier ones among what was `tried`, which None makes everything."""
    its_own, reasons = failures.c.source_id == source_id, {each.uri: each.reason for each in failed}
    earlier = {row.uri: row for row in db.execute(select(failures).where(its_own))}
    for batch in batches([uri for uri in earlier if tried is None or uri in tried or uri in reasons]):
        db.execute(delete(failures).where(its_own, failures.c.uri.in_(batch)))
    given_up = {(row.uri, row.reason) for row in earlier.values() if row.is_given_up}
    rows = [
        {"uri": uri, "reason": reason, "is_given_up": (uri, reason) in given_up}
        for uri, reason in reasons.items()
    ]
    if rows and db.scalar(select(sources.c.id).where(sources.c.id == source_id)):
        db.execute(insert(failures).values(source_id=source_id, at=now()), rows)


def of(db: Connection, source_id: int) -> list[Failure]:
    rows = db.execute(select(failures).where(failures.c.source_id == source_id).order_by(failures.c.uri))
    return [Failure(row.uri, row.reason) for row in rows]


def to_retry(db: Connection) -> set[int]:
    """The sources that have any."""
    return set(db.scalars(select(failures.c.source_id).where(~failures.c.is_given_up)))


def give_up(db: Connection, source_id: int) -> None:
    """They are left to the source's ordinary readings."""
    db.execute(update(failures).where(failures.c.source_id == source_id).values(is_given_up=True))
