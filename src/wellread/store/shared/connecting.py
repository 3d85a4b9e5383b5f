"""Connections to the shared catalog. No message made here holds the password."""

import json
import re
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.types.json import set_json_dumps
from psycopg.types.string import StrDumperUnknown

from wellread import postgres
from wellread.core.errors import StorageError, UsageError

SCHEMA = "wellread"  # so that the database may hold other things too

# The URL may override each. With them, a peer that has vanished is noticed within about half a minute.
_DEFAULTS = {"connect_timeout": 5, "application_name": "wellread", "tcp_user_timeout": 30_000}
_DEFAULTS |= {"keepalives_idle": 15, "keepalives_interval": 5, "keepalives_count": 3}
_SESSION = f"""
SELECT set_config('search_path', concat_ws(', ', '{SCHEMA}',
    (SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'vector')), false);
SET jit = off;
SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3
"""
# A refusal has no code. In another language it is only waited for, like a server that is down.
_WILL_NOT_PASS = re.compile(r"authentication|password|pg_hba|does not exist|permission denied|invalid|SSL")
_NOT_JSON = re.compile(r'"(?:[^"\\]|\\.)*"|NaN|Infinity')


class Unreachable(StorageError):
    """It may be only restarting."""


class Address:
    def __init__(self, url: str) -> None:
        try:
            if not postgres.is_url(url) or postgres.is_garbled(url):
                raise ValueError
            self._given = conninfo_to_dict(postgres.plain(url))
            host, port, name = (str(self._given.get(part) or "") for part in ("host", "port", "dbname"))
            if port.strip("0123456789,") or "=" in host + name:  # where a password lands after a slip
                raise ValueError
        except (ValueError, psycopg.Error):
            raise UsageError(
                "The setting db is not a PostgreSQL URL; write it as postgresql://user:password@host/name, "
                "and percent-encode any of @ / ? # % in the password and the parameters."
            ) from None
        self.place = f"postgresql://{host}{f':{port}' if port else ''}/{name}"

    def connect(self) -> psycopg.Connection[Any]:
        """Transactions are begun by hand, which also shows whether a pooled connection is still alive."""
        options: dict[str, Any] = _DEFAULTS | self._given | {"client_encoding": "utf8"}
        try:
            connection = psycopg.connect(**options, autocommit=True)
            connection.execute(_SESSION)
        except psycopg.Error as error:
            why = reason(error)
            is_final = _WILL_NOT_PASS.search(why) and "closed unexpectedly" not in why
            raise (StorageError if is_final else Unreachable)(
                f"Cannot connect to {self.place} ({why}); check the setting db, and that the server is up."
            ) from None
        connection.adapters.register_dumper(str, _WithoutNul)
        set_json_dumps(_as_json, connection)
        return connection


def reason(error: BaseException | None) -> str:
    return re.sub(r"^connection .*failed: (FATAL: )?", "", postgres.first_line(error))


class _WithoutNul(StrDumperUnknown):
    """SQLite takes a NUL in text, and PostgreSQL does not."""

    def dump(self, obj: str) -> Any:
        return super().dump(obj.replace("\0", "\ufffd"))


def _as_json(value: object) -> str:
    """PostgreSQL refuses NaN and Infinity, and cannot look into any document that has a NUL."""

    def mended(found: re.Match[str]) -> str:
        if found[0].startswith('"'):
            return json.dumps(json.loads(found[0]).replace("\0", "\ufffd"), ensure_ascii=False)
        return "null" if found[0] == "NaN" else "1e999"

    written = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    is_suspect = "\\u0000" in written or "NaN" in written or "Infinity" in written
    return _NOT_JSON.sub(mended, written) if is_suspect else written
