"""Opens the catalog, brings its format up to date, and hands out transactions."""

import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, create_engine, event, inspect
from sqlalchemy.exc import DBAPIError

from wellread.core.errors import StorageError
from wellread.store.schema import FORMAT_VERSION

CATALOG_FILE = "catalog.sqlite"
BUSY_SECONDS = 30.0  # far longer than any one of our transactions
MIGRATIONS = Path(__file__).parent / "migrations"


class Catalog:
    """Opening an up-to-date catalog writes nothing, and reading never waits for a writer."""

    def __init__(self, home: Path) -> None:
        self.home = home
        try:
            home.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(
                f"Cannot keep a library in {home} ({error.strerror}); choose another folder with --home."
            ) from None
        self._engine = create_engine(
            URL.create("sqlite", database=str(home / CATALOG_FILE)),
            connect_args={"timeout": BUSY_SECONDS, "isolation_level": None},
            json_serializer=partial(json.dumps, ensure_ascii=False, separators=(",", ":")),
            max_overflow=-1,
        )
        event.listen(self._engine, "connect", _configure)
        self._writer = threading.Lock()  # SQLite's own waiting is by polling, and is not fair
        try:
            self._upgrade()
        except BaseException:
            self.close()
            raise

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One consistent view."""
        with self._explained(), self._engine.begin() as db:
            db.exec_driver_sql("BEGIN")
            yield db

    @contextmanager
    def write(self, patience: float | None = None) -> Iterator[Connection]:
        """All or nothing. Keep it short: other writers wait for it, each for its `patience` in seconds."""
        patience = BUSY_SECONDS if patience is None else patience
        if not self._writer.acquire(timeout=patience):
            raise StorageError(
                f"Another thread is keeping the library in {self.home} locked; try again later."
            )
        try:
            with self._explained(), self._engine.begin() as db:
                db.exec_driver_sql(f"PRAGMA busy_timeout = {patience * 1000:.0f}")
                try:
                    db.exec_driver_sql("BEGIN IMMEDIATE")
                finally:
                    db.exec_driver_sql(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000:.0f}")
                yield db
        finally:
            self._writer.release()

    def scrub(self) -> None:
        """Empty the write-ahead log, which still holds what was just deleted."""
        with self._explained(), self._engine.connect() as db:
            db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def faults(self) -> list[str]:
        with self.read() as db:
            found = [row[0] for row in db.exec_driver_sql("PRAGMA quick_check") if row[0] != "ok"]
            return found + [
                f"a stray row in {row[0]}" for row in db.exec_driver_sql("PRAGMA foreign_key_check")
            ]

    def close(self) -> None:
        self._engine.dispose()

    def _upgrade(self) -> None:
        with self.read() as db:
            if self._format(db) == FORMAT_VERSION:
                return
        from alembic import command
        from alembic.config import Config

        with self.write() as db:
            self._format(db)  # another process may have got here first
            config = Config(attributes={"connection": db})
            config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            command.upgrade(config, str(FORMAT_VERSION))

    def _format(self, db: Connection) -> int:
        if not inspect(db).has_table("alembic_version"):
            return 0
        found = str(db.exec_driver_sql("SELECT version_num FROM alembic_version").scalar())
        if not found.isdecimal() or int(found) > FORMAT_VERSION:
            raise StorageError(
                f"The library in {self.home} was made by a newer wellread (format {found}; this one reads "
                f"up to {FORMAT_VERSION}); upgrade wellread to open it."
            )
        return int(found)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            if message := _explain(error.orig, self.home):
                raise StorageError(message) from error
            raise


def _configure(connection: sqlite3.Connection, _record: Any) -> None:
    # Two processes that create the catalog at once do not wait for each other here. One is enough.
    with suppress(sqlite3.OperationalError):
        connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = NORMAL")  # a power cut may lose the last commits, never tear one
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")


def _explain(error: BaseException | None, home: Path) -> str | None:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_FULL:
            return f"The disk that holds {home} is full; free some space and run the command again."
        case sqlite3.SQLITE_IOERR:
            return (
                f"Cannot write to {home} ({error}); the disk may be full, so free some space and try again."
            )
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return f"Another process is keeping the library in {home} locked; try again when it has finished."
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            return f"Cannot write to {home} ({error}); check its permissions and its free space."
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return (
                f"{home / CATALOG_FILE} is damaged ({error}); restore a copy, or move it away and add again."
            )
    return None
