"""Copies a whole catalog into another, of either kind."""

from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, delete, exists, func, insert, select

from wellread.core.progress import Observer, Progress, ignore
from wellread.store.batches import streamed
from wellread.store.catalog import Catalog
from wellread.store.schema import memories, metadata, runs, sources, tokens, versions
from wellread.store.sqlite import CATALOG_FILE

_TEXTS_AT_ONCE = 20  # whole documents, which may be large


def snapshot(catalog: Catalog, folder: Path, observer: Observer = ignore) -> None:
    """As one moment had it, even while it is being written. `folder` becomes the home of the copy."""
    if catalog.is_shared:
        with closing(Catalog(folder)) as copy, copy.write() as db:
            copy_rows(catalog, copy, db, observer)
        return
    with catalog.read() as db:
        db.exec_driver_sql("COMMIT")  # SQLite copies only outside a transaction
        db.exec_driver_sql("VACUUM INTO ?", (str(folder / CATALOG_FILE),))


def is_blank(db: Connection) -> bool:
    """Whether nothing of anybody's would be lost by writing over it."""
    return not any(db.scalar(select(exists(select(table)))) for table in (sources, runs, tokens, memories))


def copy_rows(original: Catalog, copy: Catalog, into: Connection, observer: Observer) -> None:
    """In place of all that `copy` has, and within `into`, which is a write on it."""
    for table in reversed(metadata.sorted_tables):
        into.execute(delete(table))
    with original.read() as db:
        counts = (select(func.count()).select_from(table) for table in metadata.sorted_tables)
        done, total = 0, sum(db.execute(each).scalar_one() for each in counts)
        for table in metadata.sorted_tables:
            rows = streamed(select(table), _TEXTS_AT_ONCE) if table is versions else streamed(select(table))
            for part in db.execute(rows).mappings().partitions():
                into.execute(insert(table), [dict(row) for row in part])
                observer(Progress("Copying rows", done := done + len(part), total))
        copy.database.skip_ids(into, original.database.last_ids(db))
