"""Opens the catalog, brings its format up to date, and hands out transactions and locks."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TypeVar

from sqlalchemy import Connection, inspect

from wellread.core.errors import StorageError, install_command
from wellread.core.progress import Notice, Observer, ignore
from wellread.core.settings import Settings
from wellread.store import scopes
from wellread.store.database import Database, Disconnected
from wellread.store.schema import FORMAT_VERSION
from wellread.store.sqlite import Sqlite

BUSY_SECONDS = 30.0  # far longer than any one of our transactions
MIGRATIONS = Path(__file__).parent / "migrations"
_TRIES = 4  # of work that a lost connection keeps cutting short

T = TypeVar("T")


class Catalog:
    """Opening an up-to-date catalog writes nothing, and reading never waits for a writer.

    With `url` it is in PostgreSQL, which is waited for for `seconds`. Otherwise it is a file in `home`.
    """

    def __init__(
        self, home: Path, url: str | None = None, seconds: float = BUSY_SECONDS, observer: Observer = ignore
    ) -> None:
        self.home, self.is_shared, self._observer = home, bool(url), observer
        try:
            home.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(
                f"Cannot keep a library in {home} ({error.strerror}); choose another folder with --home."
            ) from None
        self.database: Database = _postgres(url, seconds, observer) if url else Sqlite(home)
        self.indexes = home / "indexes" / self.database.folder
        self.scopes = scopes.Scopes()
        scopes.watch(self.database.engine)
        try:
            self.persist(self._upgrade)
        except BaseException:
            self.close()
            raise

    @classmethod
    def of(cls, settings: Settings, observer: Observer = ignore) -> "Catalog":
        return cls(settings.home, settings.db, settings.db_seconds, observer)

    def read(self) -> AbstractContextManager[Connection]:
        """One consistent view."""
        return self.database.read()

    @contextmanager
    def write(self, patience: float | None = None) -> Iterator[Connection]:
        """All or nothing. Keep it short: other writers wait for it, each for its `patience` in seconds."""
        with self.database.write(BUSY_SECONDS if patience is None else patience) as db, scopes.stamping(db):
            yield db

    def persist(self, work: Callable[[], T]) -> T:
        """Do it again if the connection is lost half-way. It must be safe to repeat."""
        for _ in range(_TRIES - 1):
            try:
                return work()
            except Disconnected:
                self._observer(Notice(f"The connection to {self.database.place} was lost; carrying on."))
        return work()

    def scrub(self) -> None:
        self.database.scrub()

    def close(self) -> None:
        self.database.close()

    def _upgrade(self) -> None:
        with self.read() as db:
            if self._format(db) == FORMAT_VERSION:
                return
        from alembic import command
        from alembic.config import Config

        with self.write() as db:
            is_new = not self._format(db)  # another process may have got here first
            config = Config(attributes={"connection": db, "schema": self.database.schema})
            config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            if is_new:
                self.database.make_room(db)
            command.upgrade(config, str(FORMAT_VERSION))

    def _format(self, db: Connection) -> int:
        if not inspect(db).has_table("alembic_version", self.database.schema):
            return 0
        found = str(db.exec_driver_sql("SELECT version_num FROM alembic_version").scalar())
        if not found.isdecimal() or int(found) > FORMAT_VERSION:
            raise StorageError(
                f"The library in {self.database.place} was made by a newer wellread (format {found}; this "
                f"one reads up to {FORMAT_VERSION}); upgrade wellread to open it."
            )
        return int(found)


def _postgres(url: str, seconds: float, observer: Observer) -> Database:
    try:
        from wellread.store.shared.database import Postgres
    except ImportError:
        raise StorageError(f"PostgreSQL needs a driver; run {install_command('postgres')}.") from None
    return Postgres(url, seconds, observer)
