"""A derived SQLite file for each document with tables, so that SQL over them never touches the catalog."""

import sqlite3
from contextlib import closing
from pathlib import Path

import filelock
from sqlalchemy import Connection

from wellread.core.errors import StorageError
from wellread.store import tables
from wellread.store.catalog import Catalog

FOLDER = "indexes/tables"
_SQL_TYPES = {"integer": "INTEGER", "real": "REAL", "boolean": "INTEGER"}


def catch_up(catalog: Catalog, afresh: bool = False) -> None:
    """Each file is named for the version that it was made from, and so never needs changing."""
    folder = catalog.home / FOLDER
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(f"{folder}.lock"), catalog.read() as db:
            wanted = {
                folder / f"{version}.sqlite": document for version, document in tables.holders(db).items()
            }
            for path in folder.iterdir():
                if afresh or path not in wanted:
                    path.unlink()
            for path, document_id in wanted.items():
                if not path.exists():
                    _materialise(db, document_id, path)
    except (OSError, sqlite3.OperationalError) as error:
        raise StorageError(
            f"Cannot write tables to {folder} ({error}); if the disk is full, free some space."
        ) from error


def _materialise(db: Connection, document_id: int, path: Path) -> None:
    partial = path.with_suffix(".partial")
    with closing(sqlite3.connect(partial)) as file, file:
        taken: set[str] = set()
        for table, rows in tables.read(db, document_id):
            name = _quoted(_free_name(table.name, taken))
            if len(table.columns) > file.getlimit(sqlite3.SQLITE_LIMIT_COLUMN) or not table.columns:
                continue  # SQLite cannot hold it; its text is still searched
            columns = ", ".join(f"{_quoted(c.name)} {_SQL_TYPES.get(c.type, 'TEXT')}" for c in table.columns)
            file.execute(f"CREATE TABLE {name} ({columns})")
            file.executemany(f"INSERT INTO {name} VALUES ({', '.join('?' * len(table.columns))})", rows)
    partial.replace(path)


def _free_name(name: str, taken: set[str]) -> str:
    while name.lower() in taken or name.lower().startswith("sqlite_"):
        name = f"_{name}"
    taken.add(name.lower())
    return name


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
