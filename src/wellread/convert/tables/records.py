"""A table from records that name their own fields, as JSON objects do."""

import math
from collections.abc import Mapping, Sequence

from wellread.convert.tables.cells import Stored
from wellread.convert.tables.columns import typed_table
from wellread.convert.tables.numbers import MAX_DIGITS, Number
from wellread.convert.tables.sheets import tidy
from wellread.core.documents import Document
from wellread.text import writing


def document_from_records(uri: str, name: str, records: Sequence[Mapping[str, object]]) -> Document:
    header = list(dict.fromkeys(key for record in records for key in record))
    rows = [[_cell(record.get(key)) for key in header] for record in records]
    table, notes = typed_table(name, header, rows)
    markdown = f"{writing.heading(2, name)}\n\n{writing.table([header, *rows])}"
    return Document(uri, name, markdown, "jsonl", tables=(table,), notes=tuple(notes))


def _cell(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case int() if abs(value) < 10**MAX_DIGITS:
            return Stored(str(value), Number(value))
        case float() if math.isfinite(value):
            return Stored(str(value), Number(value))
    return tidy(str(value))
