"""The change log, by which derived indexes follow the catalog."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import Connection, func, insert, select

from wellread.core.clock import now
from wellread.store.schema import changes

ChangeKind = Literal["stored", "removed", "embedded"]
TEXT_CHANGES: tuple[ChangeKind, ...] = ("stored", "removed")
ALL_CHANGES: tuple[ChangeKind, ...] = (*TEXT_CHANGES, "embedded")

_LAST = select(changes).order_by(changes.c.id.desc()).limit(1)


@dataclass(frozen=True, slots=True)
class Watermark:
    """A place in the log. The time tells this log from that of a catalog restored over it."""

    change: int = 0
    at: str = ""


def log(db: Connection, kind: ChangeKind, document_ids: Iterable[int]) -> None:
    at = now()
    if rows := [{"document_id": document_id, "kind": kind, "at": at} for document_id in document_ids]:
        db.execute(insert(changes), rows)


def latest(db: Connection, kinds: tuple[ChangeKind, ...]) -> Watermark:
    last = db.execute(_LAST).first()
    if last is None:
        return Watermark()
    end = Watermark(last.id, last.at.isoformat())
    if last.kind in kinds:
        return end
    # Every search asks, and a large `add` ends the log with a long run of another kind. So the
    # connection remembers the answer until the log moves on.
    known: tuple[Watermark, Watermark] | None = db.info.get(kinds)
    if known is None or known[0] != end:
        last = db.execute(_LAST.where(changes.c.kind.in_(kinds))).first()
        known = db.info[kinds] = end, Watermark(last.id, last.at.isoformat()) if last else Watermark()
    return known[1]


def last_text_at(db: Connection) -> datetime | None:
    mark = latest(db, TEXT_CHANGES)
    return datetime.fromisoformat(mark.at) if mark.at else None


def count_after(db: Connection, change: int, kinds: tuple[ChangeKind, ...]) -> int:
    later = select(func.count()).where(changes.c.id > change, changes.c.kind.in_(kinds))
    return db.execute(later).scalar_one()


def since(db: Connection, mark: Watermark, kinds: tuple[ChangeKind, ...]) -> list[int] | None:
    """The documents changed after `mark`, or `None` if it is not a place in this log."""
    later = select(changes.c.document_id).where(changes.c.id > mark.change, changes.c.kind.in_(kinds))
    return list(db.scalars(later.distinct())) if has(db, mark) else None


def following(db: Connection, mark: Watermark, most: int) -> tuple[list[int], Watermark]:
    """The documents of the next few changes, and the place after those."""
    rows = db.execute(
        select(changes).where(changes.c.id > mark.change).order_by(changes.c.id).limit(most)
    ).all()
    after = Watermark(rows[-1].id, rows[-1].at.isoformat()) if rows else mark
    return list({row.document_id for row in rows}), after


def has(db: Connection, mark: Watermark) -> bool:
    at = db.scalar(select(changes.c.at).where(changes.c.id == mark.change))
    return at is not None and at.isoformat() == mark.at
