"""The two ways a document goes: it vanishes from its sources, or the user removes them."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, exists, func, select, update

from wellread.store import changes, revisions
from wellread.store.batches import batches
from wellread.store.schema import (
    citations,
    data_tables,
    documents,
    events,
    holdings,
    passages,
    run_documents,
    runs,
    sources,
    stale_answers,
    versions,
)

IS_HELD = exists().where(holdings.c.document_id == documents.c.id, holdings.c.resource_id.is_not(None))


def retire_unheld(db: Connection, document_ids: Sequence[int]) -> None:
    """Those that no source holds any more leave every index. Their versions stay, for earlier answers."""
    unheld = select(documents.c.id, documents.c.version_id).where(
        documents.c.id.in_(document_ids), documents.c.version_id.is_not(None), ~IS_HELD
    )
    retired = []
    for document_id, version_id in db.execute(unheld).all():
        revisions.log(db, document_id, version_id, None)
        retired.append(document_id)
    db.execute(update(documents).where(documents.c.id.in_(retired)).values(version_id=None, cutting=None))
    db.execute(delete(passages).where(passages.c.document_id.in_(retired)))
    db.execute(delete(data_tables).where(data_tables.c.document_id.in_(retired)))
    changes.log(db, "removed", retired)


def purge_source(db: Connection, source_id: int) -> tuple[int, int]:
    """Erase the source, and all trace of what it has held that no other source holds now.

    Returns how many current documents went, and how many stay.
    """
    its_own = holdings.c.source_id == source_id
    once_held = list(db.scalars(select(holdings.c.document_id).where(its_own)))
    db.execute(delete(holdings).where(its_own))
    db.execute(delete(sources).where(sources.c.id == source_id))
    removed, staying = 0, len(once_held)
    for batch in batches(once_held):
        going = db.execute(
            select(documents.c.id, documents.c.version_id).where(documents.c.id.in_(batch), ~IS_HELD)
        ).all()
        _purge(db, [row.id for row in going])
        removed += sum(row.version_id is not None for row in going)
        staying -= len(going)
    return removed, staying


def any_erased(db: Connection, document_ids: Sequence[int]) -> bool:
    kept = (select(func.count()).where(documents.c.id.in_(batch)) for batch in batches(document_ids))
    return sum(db.execute(each).scalar_one() for each in kept) < len(document_ids)


def _purge(db: Connection, document_ids: list[int]) -> None:
    """A run that cites them goes. One that only came across them keeps its answer, and loses its trace."""
    saw = select(run_documents.c.run_id).where(run_documents.c.document_id.in_(document_ids))
    cited = select(citations.c.run_id).join(versions).where(versions.c.document_id.in_(document_ids))
    unpinned = select(citations.c.run_id).where(citations.c.kind.in_(["rows", "tool"]))
    may_hold_them = (runs.c.status != "answered") | runs.c.id.in_(unpinned)
    db.execute(delete(runs).where(runs.c.id.in_(cited) | (runs.c.id.in_(saw) & may_hold_them)))
    db.execute(delete(events).where(events.c.run_id.in_(saw), events.c.type.not_in(["started", "finished"])))
    db.execute(delete(stale_answers).where(stale_answers.c.run_id.in_(saw)))
    db.execute(update(runs).where(runs.c.id.in_(saw)).values(checked_to=None))
    db.execute(delete(documents).where(documents.c.id.in_(document_ids)))
    changes.log(db, "removed", document_ids)
