"""The two ways a document goes: it vanishes from its sources, or the user removes them."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, exists, select, update

from wellread.store import changes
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
    versions,
)


def retire_unheld(db: Connection, document_ids: Sequence[int]) -> None:
    """Those that no source holds any more leave every index. Their versions stay, for earlier answers."""
    held = exists().where(holdings.c.document_id == documents.c.id, holdings.c.resource_id.is_not(None))
    unheld = update(documents).where(
        documents.c.id.in_(document_ids), documents.c.version_id.is_not(None), ~held
    )
    retired = list(db.scalars(unheld.values(version_id=None, cutting=None).returning(documents.c.id)))
    db.execute(delete(passages).where(passages.c.document_id.in_(retired)))
    db.execute(delete(data_tables).where(data_tables.c.document_id.in_(retired)))
    changes.log(db, "removed", retired)


def purge_source(db: Connection, source_id: int) -> int:
    """Erase the source, and all trace of the documents that only it has held. Returns how many left."""
    its_own = holdings.c.source_id == source_id
    once_held = list(db.scalars(select(holdings.c.document_id).where(its_own)))
    db.execute(delete(holdings).where(its_own))
    db.execute(delete(sources).where(sources.c.id == source_id))
    removed = 0
    for batch in batches(once_held):
        current = select(documents.c.id).where(documents.c.id.in_(batch), documents.c.version_id.is_not(None))
        removed += len(db.execute(current).all())
        retire_unheld(db, batch)
        removed -= len(db.execute(current).all())
        orphaned = documents.c.id.in_(batch) & ~exists().where(holdings.c.document_id == documents.c.id)
        _purge(db, list(db.scalars(select(documents.c.id).where(orphaned))))
    return removed


def _purge(db: Connection, document_ids: list[int]) -> None:
    """An answer that cites them goes. One that only came across them stays, and loses its trace."""
    saw = select(run_documents.c.run_id).where(run_documents.c.document_id.in_(document_ids))
    cited = select(citations.c.run_id).join(versions).where(versions.c.document_id.in_(document_ids))
    tainted = runs.c.id.in_(cited) | (runs.c.id.in_(saw) & (runs.c.status == "running"))
    purged = list(db.scalars(update(runs).where(tainted).values(status="purged").returning(runs.c.id)))
    db.execute(delete(events).where(events.c.run_id.in_(saw), events.c.type.not_in(["started", "finished"])))
    for batch in batches(purged):
        db.execute(delete(events).where(events.c.run_id.in_(batch)))
        db.execute(delete(citations).where(citations.c.run_id.in_(batch)))
    db.execute(delete(documents).where(documents.c.id.in_(document_ids)))
