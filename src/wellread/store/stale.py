"""Which answers the sources have moved from under, and which of those no longer hold."""

from collections.abc import Collection, Sequence
from dataclasses import asdict

from sqlalchemy import Connection, delete, exists, insert, select, update

from wellread.core.changes import StaleAnswer, StaleClaim
from wellread.core.users import User
from wellread.store import origins
from wellread.store.runs import readable
from wellread.store.schema import (
    citations,
    documents,
    revisions,
    run_documents,
    runs,
    stale_answers,
    versions,
)

_IS_STALE = exists().where(stale_answers.c.run_id == runs.c.id)


def to_check(db: Connection, user: User) -> list[str]:
    """The answers that cite a document which has changed since they were given or last checked.

    Rows have no pin, so any document that the run read counts. So it does once a cited version is
    no longer current, since its text may have moved, or may come back elsewhere.
    """
    cited = citations.c.run_id == runs.c.id
    is_pinned = exists().where(
        cited, versions.c.id == citations.c.version_id, versions.c.document_id == revisions.c.document_id
    )
    is_outlived = exists().where(
        cited,
        citations.c.version_id.is_not(None),
        ~exists().where(documents.c.version_id == citations.c.version_id),
    )
    has_moved = exists().where(
        run_documents.c.run_id == runs.c.id,
        revisions.c.document_id == run_documents.c.document_id,
        revisions.c.id > runs.c.checked_to,
        is_pinned.correlate(runs, revisions)
        | exists().where(cited, citations.c.kind == "rows").correlate(runs)
        | is_outlived.correlate(runs)
        | _IS_STALE.correlate(runs),
    )
    found = select(runs.c.id).where(
        runs.c.status == "answered", readable(user), has_moved | runs.c.checked_to.is_(None)
    )
    return list(db.scalars(found.order_by(runs.c.started_at.desc())))


def successor(db: Connection, version_id: int) -> int | None:
    """The current version of the same document, unless that has vanished."""
    current = select(documents.c.version_id).join(versions).where(versions.c.id == version_id)
    found: int | None = db.scalar(current)
    return found


def record(
    db: Connection, run_id: str, claims: Sequence[StaleClaim], quoted: Collection[int], checked_to: int
) -> None:
    """`quoted` are the versions where its quotes, or what has taken their place, now stand."""
    if not db.execute(update(runs).where(runs.c.id == run_id).values(checked_to=checked_to)).rowcount:
        return
    db.execute(delete(stale_answers).where(stale_answers.c.run_id == run_id))
    if origins.note_versions(db, run_id, set(quoted)) and claims:
        db.execute(insert(stale_answers).values(run_id=run_id, claims=[asdict(each) for each in claims]))


def listed(db: Connection, user: User) -> list[StaleAnswer]:
    """The latest first."""
    found = select(runs, stale_answers.c.claims).join(stale_answers).where(readable(user))
    return [
        StaleAnswer(row.id, row.question, row.started_at, tuple(StaleClaim(**each) for each in row.claims))
        for row in db.execute(found.order_by(runs.c.started_at.desc()))
    ]
