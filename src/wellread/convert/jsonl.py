"""JSON Lines: one document a row."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import quote

from wellread.convert.decoding import decode
from wellread.convert.markdown import parse_date
from wellread.core.documents import Document
from wellread.core.settings import Settings
from wellread.core.sources import Failure, Resource


@dataclass(frozen=True, slots=True)
class _Row:
    line: int
    fields: dict[str, object]

    def text(self, *keys: str) -> str:
        """The first of these fields that holds a string or a number."""
        for key in keys:
            value = self.fields.get(key)
            if isinstance(value, str | int | float) and value != "":
                return str(value)
        return ""


def convert(resource: Resource, settings: Settings) -> Iterator[Document | Failure]:
    lines: dict[str, int] = {}
    for row in _rows(decode(resource.content, resource.charset), resource.uri):
        if isinstance(row, Failure):
            yield row
            continue
        record_id = row.text("_id", "id")
        if record_id and (first := lines.setdefault(record_id, row.line)) != row.line:
            yield _failure(resource.uri, row.line, f"repeats the id of line {first}; give it its own")
            continue
        place = f"id={quote(record_id, safe='', errors='replace')}" if record_id else f"line={row.line}"
        yield Document(
            f"{resource.uri}#{place}",
            row.text("title"),
            row.text("text"),
            "jsonl",
            record_id=record_id or None,
            dated=parse_date(row.text("date")),
        )


def _rows(text: str, uri: str) -> Iterator[_Row | Failure]:
    for number, line in enumerate(text.split("\n"), start=1):
        if not line.strip():
            continue
        try:
            fields = json.loads(line, strict=False)
        except (ValueError, RecursionError):
            fields = None
        if isinstance(fields, dict):
            yield _Row(number, fields)
        else:
            yield _failure(uri, number, "is not a JSON object; correct or delete it")


def _failure(uri: str, line: int, problem: str) -> Failure:
    return Failure(f"{uri}#line={line}", f"line {line} {problem}")
