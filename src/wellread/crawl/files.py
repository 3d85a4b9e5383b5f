"""Reading one file from disk."""

import os
import sqlite3
import stat
import tempfile
from collections.abc import Generator
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from wellread.core.errors import SourceError
from wellread.core.settings import MEGABYTE, Settings
from wellread.core.sources import Failure, Found, Recall, Resource, SourceKind
from wellread.crawl.limits import too_large

_SQLITE_HEADER = b"SQLite format 3\0"


class FileReader:
    """A file named by itself. It is read whatever it is called."""

    kind: SourceKind = "file"
    expected = 1
    complete = True
    notes: tuple[str, ...] = ()

    def __init__(self, path: Path, settings: Settings) -> None:
        self.uri = path.as_uri()
        self._path = path
        self._settings = settings

    def read(self, recall: Recall) -> Generator[Found, None, None]:
        if not self._path.is_file():
            raise SourceError(f"{self._path} is not a regular file; save its content to one and add that.")
        yield read_file(self._path, self.uri, self._settings)


def read_file(path: Path, uri: str, settings: Settings) -> Resource | Failure:
    limit = settings.max_file_mb * MEGABYTE
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            return Failure(uri, "is no longer a regular file")
        content = _content(path) if status.st_size <= limit else None
    except OSError as error:
        return Failure(uri, cannot_open(error))
    except sqlite3.Error as error:
        return Failure(uri, f"is a database that cannot be copied ({error}); try again once it is closed")
    if content is None or len(content) > limit:
        return Failure(uri, too_large(settings))
    name = os.fsencode(path.name).decode(errors="replace")
    return Resource(uri, name, content, modified_at=_date(status.st_mtime))


def cannot_open(error: OSError) -> str:
    remedy = "check its permissions" if isinstance(error, PermissionError) else "check it and try again"
    return f"cannot be opened ({error.strerror}); {remedy}"


def _content(path: Path) -> bytes:
    if any(_has_bytes(f"{os.path.realpath(path)}{suffix}") for suffix in ("-wal", "-journal")):
        with path.open("rb") as file:
            is_database = file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER
        if is_database:
            return _snapshot(path)
    return path.read_bytes()


def _has_bytes(name: str) -> bool:
    try:
        return Path(name).stat().st_size > 0
    except OSError:
        return False


def _snapshot(database: Path) -> bytes:
    """A database that is in use, as one file: recent commits may be only in its write-ahead log."""
    with tempfile.TemporaryDirectory(prefix="wellread-") as folder:
        copy = Path(folder, "snapshot")
        with (
            closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as live,
            closing(sqlite3.connect(copy)) as target,
        ):
            # A backup waits for ever on a locked database, so take the read lock first, which times out.
            live.execute("BEGIN")
            live.execute("SELECT count(*) FROM sqlite_master").fetchall()
            live.backup(target)
            target.execute("PRAGMA journal_mode = DELETE")
        return copy.read_bytes()


def _date(timestamp: float) -> datetime | None:
    try:
        return datetime.fromtimestamp(timestamp, UTC)
    except (OverflowError, OSError, ValueError):
        return None
