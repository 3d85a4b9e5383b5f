"""Transactions on PostgreSQL, and advisory locks."""

import hashlib
import re
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress

import psycopg
from sqlalchemy import Connection, create_engine, func, select, text
from sqlalchemy.exc import DBAPIError

from wellread.core.errors import StorageError
from wellread.core.progress import Notice, Observer
from wellread.store.database import Disconnected
from wellread.store.schema import metadata
from wellread.store.shared.connecting import SCHEMA, Address, Unreachable, reason

LEAST_PGVECTOR = (0, 8)  # the first whose filtered searches can go on until they have enough
_KEPT_CONNECTIONS = 10
_LONGEST_PAUSE = 2.0  # seconds between tries to connect
_FROZEN_SECONDS = 120  # after which the server drops a silent writer, so that the others can go on


class Postgres:
    schema: str | None = SCHEMA

    def __init__(self, url: str, seconds: float, observer: Observer) -> None:
        address = Address(url)
        self.place, self._seconds, self._observer = address.place, seconds, observer
        self.folder = f"shared-{hashlib.sha256(self.place.encode()).hexdigest()[:12]}"
        self.engine = create_engine(
            "postgresql+psycopg://",
            creator=address.connect,
            pool_size=_KEPT_CONNECTIONS,
            max_overflow=-1,  # one thread may need several, so a limit could leave all of them waiting
            use_native_hstore=False,
        )
        self._writer = threading.Lock()  # so that a replica's waiting writers hold no connections
        self._has_told = False

    def read(self) -> AbstractContextManager[Connection]:
        return self._connected("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", self._seconds)

    def aside(self) -> AbstractContextManager[Connection]:
        """For derived tables. It waits for no writer, and each statement sees the latest commit."""
        return self._connected("BEGIN ISOLATION LEVEL READ COMMITTED", self._seconds)

    @contextmanager
    def write(self, patience: float) -> Iterator[Connection]:
        if not self._writer.acquire(timeout=patience):
            raise StorageError(
                f"Another thread is keeping the library in {self.place} locked; try again later."
            )
        begin = f"""BEGIN ISOLATION LEVEL READ COMMITTED;
            SET LOCAL idle_in_transaction_session_timeout = '{_FROZEN_SECONDS}s';
            SET LOCAL lock_timeout = {_milliseconds(patience)};
            SELECT pg_advisory_xact_lock({_key("writing")})"""
        try:
            with self._connected(begin, min(patience, self._seconds)) as db:
                yield db
        finally:
            self._writer.release()

    @contextmanager
    def lock(self, name: str, patience: float) -> Iterator[bool]:
        """A connection holds it, outside any transaction. So it is also freed if the server restarts."""
        with self._explained():
            db = self._connection("SELECT 1", self._seconds)
        with db:
            with self._explained():
                is_ours = _take(db, _key(name), patience)
            try:
                yield is_ours
            finally:
                with suppress(DBAPIError):
                    db.execute(select(func.pg_advisory_unlock_all()))

    def is_locked(self, name: str) -> bool:
        held = text(
            "SELECT count(*) FROM pg_locks JOIN pg_database ON database = oid "
            "WHERE datname = current_database() AND locktype = 'advisory' AND granted "
            "AND (classid::bigint << 32 | objid::bigint) = :key"
        )
        with self.read() as db:
            return bool(db.scalar(held, {"key": _key(name)}))

    def discard_lock(self, name: str) -> None:
        """Nothing is left of one that is free."""

    def make_room(self, db: Connection) -> None:
        if (encoding := db.scalar(text("SHOW server_encoding"))) not in ("UTF8", "SQL_ASCII"):
            raise StorageError(f"{self.place} is in {encoding}; make the database with ENCODING 'UTF8'.")
        if not db.scalar(select(func.to_regnamespace(SCHEMA))):  # an admin may have made it for us
            db.exec_driver_sql(f"CREATE SCHEMA {SCHEMA}")
        try:
            db.exec_driver_sql(f"CREATE EXTENSION IF NOT EXISTS vector SCHEMA {SCHEMA}")
        except DBAPIError as error:
            if error.connection_invalidated:
                raise
            raise StorageError(
                f"{self.place} needs pgvector ({reason(error.orig)}); install it on the server, "
                "and run CREATE EXTENSION vector in that database as a superuser."
            ) from None
        version = str(db.scalar(text("SELECT extversion FROM pg_extension WHERE extname = 'vector'")))
        if tuple(map(int, re.findall(r"\d+", version))) < LEAST_PGVECTOR:
            raise StorageError(f"{self.place} has pgvector {version}; update it to 0.8 or later.")

    def last_ids(self, db: Connection) -> dict[str, int]:
        found = db.execute(
            text("SELECT sequencename, last_value FROM pg_sequences WHERE schemaname = :it"), {"it": SCHEMA}
        )
        return {name.removesuffix("_id_seq"): last for name, last in found if last}

    def skip_ids(self, db: Connection, last: Mapping[str, int]) -> None:
        own = self.last_ids(db)
        for name, highest in last.items():
            db.execute(
                select(func.setval(func.pg_get_serial_sequence(name, "id"), max(highest, own.get(name, 1))))
            )

    def settle(self) -> None:
        with self.aside() as db:
            db.exec_driver_sql(f"ANALYZE {', '.join(metadata.tables)}")

    def scrub(self) -> None:
        """The server's own vacuum does it, in its own time."""

    def faults(self) -> list[str]:
        """It keeps its own constraints, and says so when it reads a damaged page."""
        return []

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _connected(self, begin: str, seconds: float) -> Iterator[Connection]:
        with self._explained(), self._connection(begin, seconds) as db:
            yield db
            db.commit()

    def _connection(self, first: str, seconds: float) -> Connection:
        """One that has run its `first` statement. A server that is away is waited for."""
        deadline, pause = time.monotonic() + seconds, 0.05
        while True:
            try:
                return self._tried(first)
            except Unreachable as error:
                if (left := deadline - time.monotonic()) <= 0:
                    raise
                if pause >= 1 and not self._has_told:
                    self._has_told = True
                    self._observer(Notice(f"{str(error).rpartition(';')[0]}; trying again."))
                time.sleep(min(pause, left))
                pause = min(2 * pause, _LONGEST_PAUSE)

    def _tried(self, first: str) -> Connection:
        db = None
        try:
            (db := self.engine.connect()).exec_driver_sql(first)
        except BaseException as error:
            if db:
                db.close()
            if isinstance(error, DBAPIError) and (error.connection_invalidated or not db):
                raise Unreachable(self._lost(error.orig)) from None
            raise
        self._has_told = False
        return db

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, psycopg.Error) as raised:
            error = raised.orig if isinstance(raised, DBAPIError) else raised
            code = getattr(error, "sqlstate", None) or ""
            is_lost = isinstance(error, psycopg.OperationalError) and code[:3] in ("", "080", "57P")
            if is_lost or code == "25P03":
                raise Disconnected(self._lost(error)) from None
            if isinstance(error, psycopg.Error) and (message := _explain(code, reason(error), self.place)):
                raise StorageError(message) from None
            raise

    def _lost(self, error: BaseException | None) -> str:
        return f"The connection to {self.place} was lost ({reason(error)}); run the command again."


def _take(db: Connection, key: int, patience: float) -> bool:
    if (is_ours := bool(db.scalar(select(func.pg_try_advisory_lock(key))))) or not patience:
        return is_ours
    try:  # statements that are sent together are one transaction
        db.exec_driver_sql(
            f"SET LOCAL lock_timeout = {_milliseconds(patience)}; SELECT pg_advisory_lock({key})"
        )
    except DBAPIError as error:
        if isinstance(error.orig, psycopg.errors.LockNotAvailable):
            return False
        raise
    return True


def _explain(code: str, why: str, place: str) -> str | None:
    if code == "53100":
        return f"The disk of {place} is full; free some space and run the command again."
    if code == "55P03":
        return f"Another process is keeping the library in {place} locked; try again when it has finished."
    if code == "25006":
        return f"{place} is read-only; point the setting db at the primary."
    if code == "42501":
        return f"{place} refuses its user ({why}); let them own the database, or its schema {SCHEMA}."
    if code[:2] in ("40", "53", "54", "57", "58", "XX"):  # its own troubles and limits, and not our mistakes
        return f"{place} failed ({why}); see its log, and run the command again."
    return None


def _key(name: str) -> int:
    return int(hashlib.sha256(f"wellread {name}".encode()).hexdigest()[:15], 16)


def _milliseconds(seconds: float) -> int:
    return max(1, round(seconds * 1000))  # 0 would mean for ever
