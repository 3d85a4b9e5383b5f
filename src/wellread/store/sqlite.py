"""The catalog as a file in the home, with files for locks."""

import json
import sqlite3
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import filelock
from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.exc import DBAPIError

from wellread.core.errors import StorageError

CATALOG_FILE = "catalog.sqlite"
_READING_PATIENCE = 30.0  # seconds; a reader waits only while another process recovers the log


class Sqlite:
    folder = ""
    schema: str | None = None

    def __init__(self, home: Path) -> None:
        self._home, self.place = home, str(home)
        self.engine = create_engine(
            URL.create("sqlite", database=str(home / CATALOG_FILE)),
            connect_args={"timeout": _READING_PATIENCE, "isolation_level": None},
            json_serializer=partial(json.dumps, ensure_ascii=False, separators=(",", ":")),
            max_overflow=-1,
        )
        event.listen(self.engine, "connect", _configure)
        self._writer = threading.Lock()  # SQLite's own waiting is by polling, and is not fair

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self._explained(), self.engine.begin() as db:
            db.exec_driver_sql("BEGIN")
            yield db

    @contextmanager
    def write(self, patience: float) -> Iterator[Connection]:
        if not self._writer.acquire(timeout=patience):
            raise StorageError(
                f"Another thread is keeping the library in {self.place} locked; try again later."
            )
        try:
            with self._explained(), self.engine.begin() as db:
                db.exec_driver_sql(f"PRAGMA busy_timeout = {patience * 1000:.0f}")
                try:
                    db.exec_driver_sql("BEGIN IMMEDIATE")
                finally:
                    db.exec_driver_sql(f"PRAGMA busy_timeout = {_READING_PATIENCE * 1000:.0f}")
                yield db
        finally:
            self._writer.release()

    @contextmanager
    def lock(self, name: str, patience: float) -> Iterator[bool]:
        with ExitStack() as held:
            try:
                held.enter_context(filelock.FileLock(self._lock_file(name), patience, thread_local=False))
            except filelock.Timeout:
                yield False
            except OSError as error:
                raise StorageError(_unwritable(self._home, error.strerror)) from None
            else:
                yield True

    def is_locked(self, name: str) -> bool:
        """It takes the lock for a moment."""
        if not self._lock_file(name).exists():
            return False
        with self.lock(name, 0) as is_free:
            return not is_free

    def discard_lock(self, name: str) -> None:
        with suppress(OSError):
            self._lock_file(name).unlink()

    def make_room(self, db: Connection) -> None:
        """The file is all that it needs."""

    def last_ids(self, db: Connection) -> dict[str, int]:
        return {row.name: row.seq for row in db.exec_driver_sql("SELECT name, seq FROM sqlite_sequence")}

    def skip_ids(self, db: Connection, last: Mapping[str, int]) -> None:
        own = self.last_ids(db)
        for name, highest in last.items():
            db.exec_driver_sql("DELETE FROM sqlite_sequence WHERE name = ?", (name,))
            db.exec_driver_sql(
                "INSERT INTO sqlite_sequence VALUES (?, ?)", (name, max(highest, own.get(name, 0)))
            )

    def settle(self) -> None:
        self.scrub()  # or the log would stay as large as all that was written

    def scrub(self) -> None:
        """Empty the write-ahead log."""
        with self._explained(), self.engine.connect() as db:
            db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def faults(self) -> list[str]:
        with self.read() as db:
            found = [row[0] for row in db.exec_driver_sql("PRAGMA quick_check") if row[0] != "ok"]
            return found + [
                f"a stray row in {row[0]}" for row in db.exec_driver_sql("PRAGMA foreign_key_check")
            ]

    def close(self) -> None:
        self.engine.dispose()

    def _lock_file(self, name: str) -> Path:
        return self._home / "locks" / f"{name}.lock"

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            if message := _explain(error.orig, self._home):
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
            return _unwritable(home, error)
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return (
                f"{home / CATALOG_FILE} is damaged ({error}); move it away, then import an archive "
                "or add again."
            )
    return None


def _unwritable(home: Path, why: object) -> str:
    return f"Cannot write to {home} ({why}); check its permissions and its free space."
