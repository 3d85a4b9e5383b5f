"""JSON Lines: one document a row, or one table if the rows are records without a text."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import quote

from wellread.convert.dating import parse_unambiguous_date
from wellread.convert.decoding import decode
from wellread.convert.tables.records import document_from_records
from wellread.core.documents import Document
from wellread.core.errors import Unreadable
from wellread.core.settings import Settings
from wellread.core.sources import Failure, Resource
from wellread.text import writing

_TEXT_KEYS = ("text", "page_content", "contents", "content", "body", "markdown")
_MAX_COLUMNS = 200  # rows with more names than this among them are not records of one kind
# What surrounds the rows of a file that was pasted from somewhere, or saved as one array.
_BETWEEN_ROWS = re.compile(r"(?:[\s,\x1e]+|//.*|```\w*|\[(?=\s*\{)|\](?=\s*(?:```\s*)?\Z))*+")
_DECODER = json.JSONDecoder(strict=False)


@dataclass(frozen=True, slots=True)
class _Row:
    line: int
    fields: Mapping[str, object]

    def text(self, *keys: str) -> str:
        """The first of these fields that holds something to read."""
        return next(filter(None, (_as_text(self.fields.get(key)) for key in keys)), "")


def convert(resource: Resource, settings: Settings) -> Iterator[Document | Failure]:
    text = decode(resource.content, resource.charset)

    def records() -> Iterator[_Row]:
        return (row for row in _rows(text) if isinstance(row, _Row))

    if not any(records()) and any(_rows(text)):
        raise Unreadable("no line of it is a JSON object; write one object a line, or correct its name")
    key = next(
        (key for key in _TEXT_KEYS if f'"{key}"' in text and any(row.text(key) for row in records())), None
    )
    if key is None and _is_flat(records()):
        name = PurePosixPath(resource.name).stem or "table"
        yield document_from_records(resource.uri, name, [row.fields for row in records()])
        yield from (_bad_row(resource.uri, line) for line in _rows(text) if isinstance(line, int))
    else:
        yield from _documents(resource.uri, _rows(text), key)


def _rows(text: str) -> Iterator[_Row | int]:
    """Each object, or the number of a line that holds none."""
    start, counted, line = 0, 0, 1
    while (gap := _BETWEEN_ROWS.match(text, start)) and (start := gap.end()) < len(text):
        line += text.count("\n", counted, start)
        counted = start
        fields, start = _object_at(text, start)
        yield _Row(line, fields) if isinstance(fields, dict) else line


def _object_at(text: str, start: int) -> tuple[object, int]:
    """The value and where it ends. A row on a line of its own is read alone, so if cut it spoils no other."""
    with suppress(ValueError, RecursionError):
        if text.startswith("{\n", start) or text[start - 1 : start] not in ("", "\n"):
            value, end = _DECODER.raw_decode(text, start)
        else:
            value, length = _DECODER.raw_decode(text[start : _line_end(text, start)])
            end = start + length
        if isinstance(value, dict):
            return value, end
    return None, _line_end(text, start)


def _line_end(text: str, start: int) -> int:
    return text.find("\n", start) + 1 or len(text)


def _is_flat(rows: Iterable[_Row]) -> bool:
    names: set[str] = set()
    for row in rows:
        names.update(row.fields)
        if len(names) > _MAX_COLUMNS or any(isinstance(value, dict | list) for value in row.fields.values()):
            return False
    return bool(names)


def _documents(uri: str, rows: Iterable[_Row | int], key: str | None) -> Iterator[Document | Failure]:
    first_lines: dict[str, int] = {}
    for row in rows:
        if isinstance(row, int):
            yield _bad_row(uri, row)
            continue
        record_id, title = row.text("_id", "id"), row.text("title")
        markdown = (row.text(key, *_TEXT_KEYS) or title) if key else "\n".join(_outline(row.fields))
        place = f"id={quote(record_id, safe='', errors='replace')}" if record_id else f"line={row.line}"
        if key and not markdown and row.fields.get(key) != "":
            yield _failure(uri, row.line, f'has no "{key}"; add it or delete the row')
        elif place in first_lines and record_id:
            yield _failure(uri, row.line, f"repeats the id of line {first_lines[place]}; give it its own")
        else:
            if place in first_lines:  # an array written on one line
                place = f"{place}&row={len(first_lines) + 1}"
            first_lines[place] = row.line
            dated = parse_unambiguous_date(row.text("date"))
            yield Document(f"{uri}#{place}", title, markdown, "jsonl", record_id or None, dated=dated)


def _as_text(value: object) -> str:
    match value:
        case str():
            return value
        case float() if value.is_integer():  # data frames write the id 12 as 12.0
            return str(int(value))
        case int() | float():
            return str(value)
        case {"$oid": str(identifier)}:  # as MongoDB exports an id
            return identifier
        case list() if all(isinstance(item, str) for item in value):
            return "\n\n".join(value)
    return ""


def _outline(value: object, path: str = "") -> Iterator[str]:
    """A list item for each value inside, named by the keys that lead to it."""
    if isinstance(value, Mapping):
        for key, inner in value.items():
            yield from _outline(inner, f"{path}.{key}" if path else key)
    elif isinstance(value, list):
        for inner in value:
            yield from _outline(inner, path)
    elif value not in (None, ""):
        yield writing.prose(f"- {path}: {value}")


def _bad_row(uri: str, line: int) -> Failure:
    return _failure(uri, line, "is not a JSON object; correct or delete it")


def _failure(uri: str, line: int, problem: str) -> Failure:
    return Failure(f"{uri}#line={line}", f"line {line} {problem}")
