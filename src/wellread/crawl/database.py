"""Reading what tables a PostgreSQL database has. Its rows stay where they are, and are queried live."""

import json
from collections.abc import Generator

from wellread import postgres
from wellread.core.errors import SourceError
from wellread.core.settings import Settings
from wellread.core.sources import Found, Recall, Resource, SourceKind

_COLUMNS = """
SELECT n.nspname AS schema, c.relname AS table, obj_description(c.oid, 'pg_class') AS about,
    a.attname AS name, format_type(a.atttypid, NULL) AS type, col_description(c.oid, a.attnum) AS note,
    EXISTS (
        SELECT FROM pg_constraint k
        WHERE k.conrelid = c.oid AND k.contype = 'p' AND k.conkey = ARRAY[a.attnum]
    ) AS is_key,
    (
        SELECT ARRAY[fn.nspname, f.relname, fa.attname]::text[] FROM pg_constraint k
        JOIN pg_class f ON f.oid = k.confrelid JOIN pg_namespace fn ON fn.oid = f.relnamespace
        JOIN pg_attribute fa ON fa.attrelid = f.oid AND fa.attnum = k.confkey[1]
        WHERE k.conrelid = c.oid AND k.contype = 'f' AND k.conkey = ARRAY[a.attnum] ORDER BY k.oid LIMIT 1
    ) AS refers_to
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace JOIN pg_attribute a ON a.attrelid = c.oid
WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition AND a.attnum > 0 AND NOT a.attisdropped
    AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
    AND has_schema_privilege(n.oid, 'USAGE') AND has_column_privilege(c.oid, a.attnum, 'SELECT')
ORDER BY 1, 2, a.attnum
"""


class DatabaseReader:
    kind: SourceKind = "database"
    expected = 1
    complete = True

    def __init__(self, uri: str, url: str, settings: Settings) -> None:
        self.uri = uri
        self.notes: tuple[str, ...] = ()
        self._url = postgres.url_of(uri, settings.home) if url == uri else url
        self._settings = settings

    def read(self, recall: Recall) -> Generator[Found, None, None]:
        try:
            with postgres.reading(self._url, self._settings.page_seconds) as database:
                columns = database.execute(f"SELECT to_json(found) FROM ({_COLUMNS}) found").fetchall()
        except postgres.DatabaseFailed as error:
            raise SourceError(f"{self.uri}: {error}") from None
        if not columns:
            raise SourceError(f"{self.uri} has no table that this user may read; grant it SELECT on some.")
        if self._url != self.uri:
            postgres.keep_url(self.uri, self._url, self._settings.home)
            kept = self._settings.home / postgres.LOGINS_FILE
            self.notes = (f"It is queried live, so its login is kept in {kept}, which only you can read.",)
        content = json.dumps([column for (column,) in columns]).encode()
        yield Resource(self.uri, self.uri.rpartition("/")[2], content, postgres.SCHEMA_TYPE)
