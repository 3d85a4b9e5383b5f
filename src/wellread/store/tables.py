"""The typed tables of documents."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select

from wellread.core.documents import Cell, Column, Table
from wellread.core.reports import StoredTable
from wellread.core.users import User
from wellread.store.access import may_see
from wellread.store.batches import batches
from wellread.store.filters import Filters
from wellread.store.schema import data_rows, data_tables, documents, versions


@dataclass(frozen=True, slots=True)
class HeldTable:
    """A table, and the version of the document that holds it."""

    table: StoredTable
    stored_name: str
    """In that version's derived file."""
    version: int
    uri: str
    title: str
    format: str
    fetched_at: datetime
    digest: str


def write(db: Connection, document_id: int, tables: Sequence[Table]) -> None:
    for table in tables:
        fields = [asdict(column) for column in table.columns]
        new = insert(data_tables).values(
            document_id=document_id, name=table.name, fields=fields, row_count=len(table.rows)
        )
        table_id = db.execute(new.returning(data_tables.c.id)).scalar_one()
        rows = ({"table_id": table_id, "position": at, "cells": cells} for at, cells in enumerate(table.rows))
        for batch in batches(rows, 5000):
            db.execute(insert(data_rows), batch)


def clear(db: Connection, document_id: int) -> None:
    db.execute(delete(data_tables).where(data_tables.c.document_id == document_id))


def describe(db: Connection, document_id: int) -> tuple[StoredTable, ...]:
    return tuple(table for table, _ in read(db, document_id))


def read(db: Connection, document_id: int) -> Iterator[tuple[StoredTable, Iterator[list[Cell]]]]:
    """Each table with its rows, which are fetched only if they are iterated."""
    its_own = select(data_tables).where(data_tables.c.document_id == document_id).order_by(data_tables.c.id)
    for row in db.execute(its_own).all():
        yield _stored(row), _rows(db, row.id)


def visible(db: Connection, user: User, filters: Filters) -> list[HeldTable]:
    about = (versions.c[name] for name in ("title", "format", "fetched_at", "digest"))
    held = select(data_tables, documents.c.version_id, documents.c.uri, *about).select_from(
        data_tables.join(documents).join(versions, versions.c.id == documents.c.version_id)
    )
    held = held.where(may_see(user, documents.c.id), *filters.conditions()).order_by(data_tables.c.id)
    taken: dict[int, set[str]] = defaultdict(set)
    return [
        HeldTable(_stored(row), free_name(row.name, taken[row.version_id]), *row[-6:])
        for row in db.execute(held)
    ]


def free_name(name: str, taken: set[str]) -> str:
    """One that SQLite will take, and that the document's earlier tables have not."""
    while name.lower() in taken or name.lower().startswith("sqlite_"):
        name = f"_{name}"
    taken.add(name.lower())
    return name


def holders(db: Connection) -> dict[str, int]:
    """The documents that have tables, by the digest of their current version."""
    current = documents.join(data_tables).join(versions, versions.c.id == documents.c.version_id)
    rows = db.execute(select(versions.c.digest, documents.c.id).select_from(current).distinct())
    return {row.digest: row.id for row in rows}


def _stored(row: Row[*tuple[Any, ...]]) -> StoredTable:
    return StoredTable(row.name, tuple(Column(**field) for field in row.fields), row.row_count)


def _rows(db: Connection, table_id: int) -> Iterator[list[Cell]]:
    yield from db.scalars(
        select(data_rows.c.cells).where(data_rows.c.table_id == table_id).order_by(data_rows.c.position)
    )
