"""A derived SQLite file for each document with tables, so that SQL over them never touches the catalog."""

import sqlite3
from contextlib import closing
from pathlib import Path

import filelock
from sqlalchemy import Connection

from wellread.core.errors import StorageError
from wellread.store import tables
from wellread.store.catalog import Catalog

FOLDER = "tables"
_SQL_TYPES = {"integer": "INTEGER", "real": "REAL", "boolean": "INTEGER"}


def path(catalog: Catalog, digest: str) -> Path:
    return catalog.indexes / FOLDER / f"{digest}.sqlite"


def catch_up(catalog: Catalog, afresh: bool = False) -> int:
    """Returns how many files there then are. Each is named for its content, and so never needs changing."""
    folder = catalog.indexes / FOLDER
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(f"{folder}.lock"), catalog.read() as db:
            wanted = {path(catalog, digest): holder for digest, holder in tables.holders(db).items()}
            for file in folder.iterdir():
                if afresh or file not in wanted:
                    file.unlink()
            for file, document_id in wanted.items():
                if not file.exists():
                    _materialise(db, document_id, file)
        return len(wanted)
    except (OSError, sqlite3.OperationalError) as error:
        raise StorageError(
            f"Cannot write tables to {folder} ({error}); if the disk is full, free some space."
        ) from error


def are_sound(catalog: Catalog) -> bool:
    try:
        for file in (catalog.indexes / FOLDER).glob("*.sqlite"):
            with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as db:
                if db.execute("PRAGMA quick_check").fetchone() != ("ok",) or not file.stat().st_size:
                    return False
    except (OSError, sqlite3.Error):
        return False
    return True


def _materialise(db: Connection, document_id: int, target: Path) -> None:
    partial = target.with_suffix(".partial")
    with closing(sqlite3.connect(partial)) as file, file:
        taken: set[str] = set()
        for table, rows in tables.read(db, document_id):
            name = quoted(tables.free_name(table.name, taken))
            if len(table.columns) > file.getlimit(sqlite3.SQLITE_LIMIT_COLUMN) or not table.columns:
                continue  # SQLite cannot hold it; its text is still searched
            columns = ", ".join(f"{quoted(c.name)} {_SQL_TYPES.get(c.type, 'TEXT')}" for c in table.columns)
            file.execute(f"CREATE TABLE {name} ({columns})")
            file.executemany(f"INSERT INTO {name} VALUES ({', '.join('?' * len(table.columns))})", rows)
    partial.replace(target)


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
