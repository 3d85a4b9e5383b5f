"""Connections to the PostgreSQL databases that users add.

A source's URI holds no secret, so the URL as it was given is kept in a file that only its owner can read.
"""

import json
import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock

from wellread.core.errors import WellreadError, install_command

if TYPE_CHECKING:
    from psycopg import Connection

FORMAT = "postgresql"
LOGINS_FILE = ".database-logins"
SCHEMA_TYPE = "application/vnd.wellread.schema+json"
_URL = re.compile(r"postgres(?:ql)?(?:\+\w+)?://", re.IGNORECASE)
_CONNECT_SECONDS = 5


class DatabaseFailed(WellreadError):
    """The database cannot be reached, or refused a statement."""


def is_url(spelling: str) -> bool:
    return bool(_URL.match(spelling))


def plain(url: str) -> str:
    """Without the name of a driver."""
    return _URL.sub("postgresql://", url, count=1)


def is_garbled(url: str) -> bool:
    """A password that is not escaped is taken for other parts of the URL, which a message then quotes."""
    login, at, _ = url.partition("://")[2].rpartition("@")
    return bool(at and re.search("[@/]", login))


@contextmanager
def reading(url: str, seconds: float) -> Iterator["Connection[Any]"]:
    """A transaction that the server keeps from writing, and in which no statement outlasts `seconds`."""
    try:
        import psycopg
    except ImportError:
        raise DatabaseFailed(f"PostgreSQL needs a driver; run {install_command('postgres')}.") from None
    try:
        connection = psycopg.connect(plain(url), connect_timeout=_CONNECT_SECONDS)
    except psycopg.Error as error:
        is_malformed = isinstance(error, psycopg.ProgrammingError) or is_garbled(url)
        why = "its URL is malformed; percent-encode the password" if is_malformed else first_line(error)
        raise DatabaseFailed(f"Cannot connect to the database ({why}); check it, or add it again.") from None
    with closing(connection):  # without committing
        try:
            connection.read_only = True
            connection.execute("SELECT set_config('statement_timeout', %s, true)", [f"{seconds * 1000:.0f}"])
            yield connection
        except psycopg.Error as error:
            raise DatabaseFailed(first_line(error)) from None


def url_of(uri: str, home: Path) -> str:
    """Without a kept one, the driver looks in PGUSER, PGPASSWORD and ~/.pgpass."""
    return _logins(home).get(uri, uri)


def keep_url(uri: str, url: str | None, home: Path) -> None:
    """`None` forgets it."""
    if _logins(home).get(uri) == url:
        return
    with FileLock(home / f"{LOGINS_FILE}.lock"):
        logins = {key: value for key, value in (_logins(home) | {uri: url}).items() if value}
        partial = home / f"{LOGINS_FILE}.partial"
        with open(partial, "w", encoding="utf-8", opener=lambda path, how: os.open(path, how, 0o600)) as file:
            json.dump(logins, file)
        partial.replace(home / LOGINS_FILE)


def _logins(home: Path) -> dict[str, str]:
    try:
        return dict(json.loads((home / LOGINS_FILE).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def first_line(error: object) -> str:
    return " ".join(str(error).partition("\n")[0].split())
