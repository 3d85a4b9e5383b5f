"""Runs a checked query. It is the engine, and not the check, that keeps it from writing."""

import sqlite3
import time
from collections.abc import Collection
from contextlib import closing, suppress
from dataclasses import dataclass

from sqlglot import exp

from wellread import postgres
from wellread.core.errors import ToolError
from wellread.core.settings import MEGABYTE
from wellread.sql.relations import Relation
from wellread.store import table_files
from wellread.store.catalog import Catalog

_READING = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}
_STEPS_A_CHECK = 1000
_LONGEST_VALUE = 4 * MEGABYTE


@dataclass(frozen=True, slots=True)
class Rows:
    query: str
    """As it was run."""
    columns: tuple[str, ...]
    shown: tuple[tuple[object, ...], ...]
    total: int | None
    """None if there are more than could be counted in time."""


def run(query: exp.Expr, used: Collection[Relation], catalog: Catalog, most: int, seconds: float) -> Rows:
    if len({each.engine for each in used}) > 1:
        names = " and ".join(each.name for each in used)
        raise ToolError(f"{names} are in different databases; query one at a time.")
    try:
        return (_on_postgres if any(each.is_live for each in used) else _on_files)(
            query, used, catalog, most, seconds
        )
    except (sqlite3.Error, postgres.DatabaseFailed) as error:
        if str(error) == "interrupted" or "statement timeout" in str(error):
            raise ToolError(f"The query took over {seconds:g} s (sql_seconds); make it simpler.") from None
        raise ToolError(f"The query failed: {str(error).rstrip('.')}.") from None


def _on_files(
    query: exp.Expr, used: Collection[Relation], catalog: Catalog, most: int, seconds: float
) -> Rows:
    """The connection has nothing in it but the files of the tables that the query names."""
    text, deadline = query.sql("sqlite"), time.monotonic() + seconds
    with closing(sqlite3.connect("file::memory:", uri=True)) as database:
        for version, digest in {(each.held.version, each.held.digest) for each in used}:
            file = f"{table_files.path(catalog, digest).as_uri()}?mode=ro"
            database.execute(f"ATTACH ? AS v{version}", [file])
        for each in used:
            stored = f"v{each.held.version}.{table_files.quoted(each.held.stored_name)}"
            database.execute(f"CREATE TEMP VIEW {table_files.quoted(each.name)} AS SELECT * FROM {stored}")
        database.execute("PRAGMA query_only = ON")
        database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_VALUE)
        database.set_authorizer(
            lambda action, *_: sqlite3.SQLITE_OK if action in _READING else sqlite3.SQLITE_DENY
        )
        database.set_progress_handler(lambda: time.monotonic() > deadline, _STEPS_A_CHECK)
        cursor = database.execute(text)
        columns, rows, total = tuple(each[0] for each in cursor.description), cursor.fetchmany(most + 1), None
        with suppress(sqlite3.OperationalError):
            total = len(rows) + sum(1 for _ in cursor)
        return Rows(text, columns, tuple(rows[:most]), total)


def _on_postgres(
    query: exp.Expr, used: Collection[Relation], catalog: Catalog, most: int, seconds: float
) -> Rows:
    """A cursor takes one statement, and only one that reads."""
    text, rows, total = _with_stored_names(query.copy(), used).sql("postgres"), None, None
    try:
        with postgres.reading(postgres.url_of(next(iter(used)).held.uri, catalog.home), seconds) as database:
            cursor = database.cursor("answer")
            cursor.execute(text.encode())
            columns = tuple(each.name for each in cursor.description or ())
            rows = cursor.fetchmany(most + 1)
            total = len(rows) + database.execute("MOVE FORWARD ALL IN answer").rowcount
            cursor.close()
    except postgres.DatabaseFailed:
        if rows is None:
            raise
    return Rows(text, columns, tuple(rows[:most]), total)


def _with_stored_names(query: exp.Expr, used: Collection[Relation]) -> exp.Expr:
    """So that the cited query runs in the user's own client."""
    stored = {each.name: each.held.table.name for each in used if each.name != each.held.table.name}
    for table in [each for each in query.find_all(exp.Table) if each.name in stored]:
        *schema, name = (exp.to_identifier(part, quoted=True) for part in stored[table.name].split(".", 1))
        alias = table.args.get("alias") or exp.TableAlias(this=table.this)
        table.replace(exp.Table(this=name, db=next(iter(schema), None), alias=alias))
    return query
