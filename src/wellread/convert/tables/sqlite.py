"""SQLite databases. They are opened from a copy in memory, so the user's file is never locked or changed."""

import re
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import count

from wellread.convert.tables.columns import distinct_names
from wellread.core.documents import Cell, Column, ColumnType, Document, Table
from wellread.core.errors import Unreadable, Unsupported
from wellread.core.settings import MEGABYTE, Settings
from wellread.core.sources import Resource
from wellread.text import writing

_Value = str | int | float | bytes | None

_JOURNAL_MODE = slice(18, 20)  # in the header: 1 for a rollback journal, 2 for a write-ahead log
_STEPS_A_CHECK = 10_000
# A view is a program, and may never end. These allow one about a second.
_VIEW_CHECKS = 2_000
_VIEW_ROWS = 100_000
_SHADOW_SUFFIXES = "config content data docsize idx node parent rowid segdir segments stat"
_TEXT_TYPES: dict[ColumnType, re.Pattern[str]] = {
    "date": re.compile(r"\d{4}-\d\d-\d\d"),
    "datetime": re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.+Z-]*"),
}
# A catalog holds every user's documents and questions, and must never be open to their SQL.
_OUR_OWN = {"holdings", "passages", "run_documents", "source_groups"}
_DAMAGED = "the database is cut short or damaged; copy it again, or repair it with sqlite3's .recover"


class _LeftOut(Exception):
    """One table or view cannot be read, although the database is sound."""


def convert(resource: Resource, settings: Settings) -> Iterator[Document]:
    tables: list[Table] = []
    notes: list[str] = []
    if 2 in resource.content[_JOURNAL_MODE]:
        notes.append(
            "Changes still in the database's -wal file are not read; close any program that uses it."
        )
    try:
        with closing(_open(resource.content, settings)) as database:
            contents = _contents(database)
            if {name for name, _ in contents} >= _OUR_OWN:
                raise Unsupported("a wellread catalog")
            for name, is_view in contents:
                try:
                    table, blobs = _table(database, name, _select(database, name, is_view, settings))
                except _LeftOut as reason:
                    notes.append(f"{name}: Left out, since {reason}.")
                else:
                    tables += [table] if table.columns else []
                    notes += (f'{name}: Column "{column}": binary values are left out.' for column in blobs)
    except sqlite3.DatabaseError:
        raise Unreadable(_DAMAGED) from None
    if notes and not tables:
        raise Unreadable(f"no table in it can be read. {notes[-1]}")
    names = distinct_names(table.name or "table" for table in tables)
    named = tuple(replace(table, name=name) for table, name in zip(tables, names, strict=True))
    markdown = "\n\n".join(map(_markdown, named))
    yield Document(resource.uri, "", markdown, "sqlite", tables=named, notes=tuple(notes))


def _open(content: bytes, settings: Settings) -> sqlite3.Connection:
    image = bytearray(content)
    image[_JOURNAL_MODE] = b"\x01\x01"  # a database in memory cannot have a write-ahead log
    database = sqlite3.connect(":memory:")
    database.deserialize(image)
    database.text_factory = _text
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, min(settings.max_file_mb, 1000) * MEGABYTE)
    database.execute("PRAGMA trusted_schema = OFF")
    database.execute("PRAGMA query_only = ON")
    return database


def _text(stored: bytes) -> str:
    """SQLite stores whatever it is given as text, and old Windows programs gave it their own encoding."""
    try:
        return stored.decode()
    except UnicodeDecodeError:
        return stored.decode("cp1252", "replace")


def _contents(database: sqlite3.Connection) -> list[tuple[str, bool]]:
    """The tables and views, less those that SQLite and its search indexes keep for themselves."""
    entries = database.execute(
        "SELECT name, type = 'view', type = 'table' AND rootpage = 0 FROM sqlite_master "
        "WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'"
    ).fetchall()
    virtual = [name for name, _, is_virtual in entries if is_virtual]
    shadows = {f"{name}_{suffix}" for name in virtual for suffix in _SHADOW_SUFFIXES.split()}
    return [(name, bool(is_view)) for name, is_view, _ in entries if name not in shadows]


def _select(
    database: sqlite3.Connection, name: str, is_view: bool, settings: Settings
) -> list[tuple[str, Sequence[_Value]]]:
    """Each column's name and values."""
    checks, deadline = count(), time.monotonic() + settings.page_seconds
    database.set_progress_handler(
        lambda: (is_view and next(checks) > _VIEW_CHECKS) or time.monotonic() > deadline, _STEPS_A_CHECK
    )
    try:
        cursor = database.execute('SELECT * FROM "{}"'.format(name.replace('"', '""')))
        rows = _view_rows(cursor, settings) if is_view else cursor.fetchall()
    except (sqlite3.OperationalError, sqlite3.DataError) as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_INTERRUPT:
            raise _LeftOut(f"SQLite cannot read it here ({error})") from None
        limit = "a view may" if is_view else "the setting page_seconds allows"
        raise _LeftOut(f"it takes longer than {limit}") from None
    finally:
        database.set_progress_handler(None, 0)
    return [(column[0], [row[place] for row in rows]) for place, column in enumerate(cursor.description)]


def _view_rows(cursor: sqlite3.Cursor, settings: Settings) -> list[tuple[_Value, ...]]:
    rows, size = [], 0
    for row in cursor:
        rows.append(row)
        size += sum(len(value) for value in row if isinstance(value, str | bytes))
        if len(rows) > _VIEW_ROWS or size > settings.max_file_mb * MEGABYTE:
            raise _LeftOut(f"the view gives more than {_VIEW_ROWS:,} rows or {settings.max_file_mb} MB")
    return rows


def _table(
    database: sqlite3.Connection, name: str, selected: list[tuple[str, Sequence[_Value]]]
) -> tuple[Table, list[str]]:
    """The table, and the names of the columns that held binary values."""
    declared = dict(database.execute("SELECT name, upper(type) FROM pragma_table_info(?)", [name]))
    keys = _keys(database, name)
    labels = distinct_names(label.strip() or "column" for label, _ in selected)
    columns, cells, blobs = [], [], []
    for label, (stored_name, values) in zip(labels, selected, strict=True):
        readable = [None if isinstance(value, bytes) else value for value in values]
        if readable != values:
            blobs.append(label)
            if all(value is None for value in readable):
                continue
        type_, typed = _typed(readable, declared.get(stored_name, ""))
        columns.append(Column(label, type_, keys.get(stored_name.lower())))
        cells.append(typed)
    return Table(name, tuple(columns), tuple(zip(*cells, strict=True))), blobs


def _keys(database: sqlite3.Connection, table: str) -> dict[str, str]:
    """Notes on the columns by which tables are joined."""
    primary = database.execute("SELECT name FROM pragma_table_info(?) WHERE pk", [table]).fetchall()
    foreign = database.execute('SELECT "from", "table", "to" FROM pragma_foreign_key_list(?)', [table])
    role = "primary key" if len(primary) == 1 else "part of the primary key"
    return {name.lower(): role for (name,) in primary} | {
        name.lower(): f"refers to {other}.{key}" if key else f"refers to {other}"
        for name, other, key in foreign
    }


def _typed(values: Sequence[str | int | float | None], declared: str) -> tuple[ColumnType, Sequence[Cell]]:
    """By the values, since SQLite lets any column hold anything. Its CSV import stores blanks as text."""
    present = [value for value in values if value not in (None, "")]
    if not present:
        return _declared_type(declared), values if "" not in values else [None] * len(values)
    numbers = [None if isinstance(value, str) else value for value in values]
    if not any(isinstance(value, str) for value in present):
        if "BOOL" in declared and set(present) <= {0, 1}:
            return "boolean", [None if number is None else bool(number) for number in numbers]
        if all(isinstance(value, int) for value in present):
            return "integer", numbers
        return "real", [None if number is None else float(number) for number in numbers]
    for type_, pattern in _TEXT_TYPES.items():
        if all(pattern.fullmatch(str(value)) for value in present):
            return type_, [value or None for value in values]
    return "text", [None if value is None else str(value) for value in values]


def _declared_type(declared: str) -> ColumnType:
    if "INT" in declared:
        return "integer"
    return "real" if re.search("REAL|FLOA|DOUB|NUM|DEC", declared) else "text"


def _markdown(table: Table) -> str:
    rows = (["" if cell is None else str(cell) for cell in row] for row in table.rows)
    header = [column.name for column in table.columns]
    return f"{writing.heading(2, table.name)}\n\n{writing.table([header, *rows])}"
