"""The description of a database that is queried live: tables with columns, and no rows."""

import json
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any

from wellread import postgres
from wellread.core.documents import Column, ColumnType, Document, Table
from wellread.core.errors import Unsupported
from wellread.core.settings import Settings
from wellread.core.sources import Resource
from wellread.text import writing

_TYPES: dict[str, ColumnType] = {
    **dict.fromkeys(("smallint", "integer", "bigint"), "integer"),
    **dict.fromkeys(("numeric", "real", "double", "money"), "real"),
    "boolean": "boolean",
    "date": "date",
    "timestamp": "datetime",
    "time": "time",
}


def convert(resource: Resource, settings: Settings) -> Iterator[Document]:
    if not postgres.is_url(resource.uri):  # a web server can claim any media type
        raise Unsupported("a binary file")
    tables, blocks = [], []
    for name, group in groupby(json.loads(resource.content), lambda row: _name(row["schema"], row["table"])):
        rows = list(group)
        tables.append(Table(name, tuple(map(_column, rows)), ()))
        listed = [[column.name, column.type, column.note or ""] for column in tables[-1].columns]
        blocks += [writing.heading(2, name), writing.prose(rows[0]["about"] or "")]
        blocks.append(writing.table([["Column", "Type", "Note"], *listed]))
    yield Document(resource.uri, "", "\n\n".join(filter(None, blocks)), postgres.FORMAT, tables=tuple(tables))


def _name(schema: str, table: str) -> str:
    """Whatever stands before the first dot is the schema."""
    return table if schema == "public" and "." not in table else f"{schema}.{table}"


def _column(row: Mapping[str, Any]) -> Column:
    key = "primary key" if row["is_key"] else None
    if other := row["refers_to"]:
        key = f"refers to {_name(*other[:2])}.{other[2]}"
    note = "; ".join(filter(None, [key, " ".join((row["note"] or "").split())]))
    return Column(row["name"], _TYPES.get(row["type"].split()[0], "text"), note or None)
