"""The typed tables of documents."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from sqlalchemy import Connection, delete, insert, select

from wellread.core.documents import Cell, Column, Table
from wellread.core.reports import StoredTable
from wellread.store.batches import batches
from wellread.store.schema import data_rows, data_tables, documents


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
        columns = tuple(Column(**field) for field in row.fields)
        yield StoredTable(row.name, columns, row.row_count), _rows(db, row.id)


def holders(db: Connection) -> dict[int, int]:
    """The documents that have tables, by their current version."""
    rows = db.execute(select(documents.c.version_id, documents.c.id).join(data_tables).distinct())
    return {row.version_id: row.id for row in rows}


def _rows(db: Connection, table_id: int) -> Iterator[list[Cell]]:
    yield from db.scalars(
        select(data_rows.c.cells).where(data_rows.c.table_id == table_id).order_by(data_rows.c.position)
    )
