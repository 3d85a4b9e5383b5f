"""What the catalog asks of SQLite and of PostgreSQL."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import Protocol

from sqlalchemy import Connection, Engine

from wellread.core.errors import StorageError


class Disconnected(StorageError):
    """In the middle of a transaction, which was either stored whole or not at all."""


class Database(Protocol):
    """Writers take turns. So ids are committed in order, and no reader of the change log can skip one."""

    engine: Engine
    place: str
    """For messages. It holds no secret."""
    folder: str
    """Inside the home's indexes, for those that follow this database."""
    schema: str | None

    def read(self) -> AbstractContextManager[Connection]: ...

    def write(self, patience: float) -> AbstractContextManager[Connection]: ...

    def lock(self, name: str, patience: float) -> AbstractContextManager[bool]:
        """Whether it came within `patience` seconds. It is freed if its holder is killed."""

    def is_locked(self, name: str) -> bool: ...

    def discard_lock(self, name: str) -> None:
        """Only once whoever takes it next would find nothing to do."""

    def make_room(self, db: Connection) -> None:
        """Before the first migration."""

    def last_ids(self, db: Connection) -> dict[str, int]:
        """The highest that each numbered table has ever given."""

    def skip_ids(self, db: Connection, last: Mapping[str, int]) -> None:
        """Never give these, or any below them."""

    def settle(self) -> None:
        """After many rows have come at once."""

    def scrub(self) -> None:
        """Take what was just deleted off the disk, as far as a client can."""

    def faults(self) -> list[str]:
        """What the engine finds wrong with its own storage."""

    def close(self) -> None: ...
