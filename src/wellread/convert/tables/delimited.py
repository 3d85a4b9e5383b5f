"""CSV and its relatives, whatever their separator."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise
from pathlib import PurePosixPath

from wellread.convert.decoding import decode
from wellread.convert.tables.cells import Row
from wellread.convert.tables.headers import header_evidence
from wellread.convert.tables.limits import check_size
from wellread.convert.tables.sheets import Sheet, document_from, tidy
from wellread.core.documents import Document
from wellread.core.settings import Settings
from wellread.core.sources import Resource

# On a tie the earlier wins: a comma also turns up in numbers and sentences, and the others seldom do.
_SEPARATORS = "\t;|,"
_ONE_COLUMN = "\x1f"
_SAMPLE_CHARACTERS = 2**17
_SAMPLE_ROWS = 200
_LONGEST_FIELD = 2**31 - 1

_DECLARATION = re.compile(r'"?sep=([^\n"])"?[,;\t]*\n', re.IGNORECASE)
_FENCED = re.compile(r"\s*```\w*\n(.*\n)```\s*", re.DOTALL)
_COMMENTS = re.compile(r"(?:#+(?: .*)?\n)+(?=.)")
_TEXT_FORMULA = re.compile(r'="([^"]*)"')  # how exports stop Excel from dropping leading zeros
_DECIMAL_COMMA = re.compile(r"-?[\d.]+(,\d+)?")


def convert(resource: Resource, settings: Settings) -> Iterator[Document]:
    csv.field_size_limit(_LONGEST_FIELD)
    text = decode(resource.content, resource.charset)
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1]
    comments, text = _without_comments(text)
    if declared := _DECLARATION.match(text):
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = _separator(text[:_SAMPLE_CHARACTERS])
    rows, notes = _rows(text, separator)
    rows[:0] = [*([comment] for comment in comments), []] if comments else []
    width = max(map(len, rows), default=0)
    check_size(len(rows), width, settings)
    grid = [[*map(_cell, row), *[""] * (width - len(row))] for row in rows]
    name = PurePosixPath(resource.name).stem or "table"
    yield document_from(resource.uri, "csv", [Sheet(name, grid, notes)])


def _without_comments(text: str) -> tuple[list[str], str]:
    """The `# ` lines that instruments and scripts put first, whose commas part no cells."""
    found = _COMMENTS.match(text)
    if not found:
        return [], text
    *comments, last = found[0].removesuffix("\n").split("\n")
    rest = text[found.end() :]
    if _is_header(last, rest):
        rest = f"{last}\n{rest}"
    else:
        comments.append(last)
    return [comment for line in comments if (comment := line.strip("# \t,;"))], rest


def _is_header(line: str, rest: str) -> bool:
    """As `# of units,price` is, above rows as wide that have no header of their own."""
    sample = rest[:_SAMPLE_CHARACTERS]
    separator = _separator(sample)
    reader = csv.reader([line, *sample.split("\n")[:_SAMPLE_ROWS]], delimiter=separator)
    header, *rows = (row for row in reader if row)
    first, *below = [row for row in rows if len(row) == len(header)] or [[]]
    return rows[:1] == [first] and ":" not in line and header_evidence(first, below) <= 0


def _separator(sample: str) -> str:
    """The one that cuts the most rows into equally many cells."""
    heading, *values = sample.split("\n")[:_SAMPLE_ROWS]
    if not set(heading) & set(_SEPARATORS) and all(map(_DECIMAL_COMMA.fullmatch, filter(None, values))):
        return _ONE_COLUMN
    scores = {separator: _regularity(sample, separator) for separator in _SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else _ONE_COLUMN


def _regularity(sample: str, separator: str) -> float:
    reader = csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True)
    rows = [row for row in islice(reader, _SAMPLE_ROWS) if "".join(row).strip() or len(row) > 1]
    widths = [len(row) for row in rows]
    if not widths or (widths[0] == 1 and not any(above == below > 1 for above, below in pairwise(widths))):
        return 0
    counts = Counter(width for width in widths if width > 1)
    return (counts.total() + max(counts.values())) / len(widths)


def _rows(text: str, separator: str) -> tuple[list[Row], tuple[str, ...]]:
    lines = io.StringIO(text).readlines()
    for escape in (None, "\\") if '\\"' in text else (None,):
        with suppress(csv.Error):
            return list(_reader(iter(lines), separator, escape)), ()
    return _rows_despite_quotes(lines, separator)


def _reader(lines: Iterator[str], separator: str, escape: str | None = None) -> Iterator[Row]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, escapechar=escape, strict=True)


def _rows_despite_quotes(lines: list[str], separator: str) -> tuple[list[Row], tuple[str, ...]]:
    """Read a line with a stray quote by itself, so that the quote cannot swallow the rows below."""
    rows: list[Row] = []
    unclosed: list[int] = []
    start = 0
    while start < len(lines):
        try:
            row = next(_reader((lines[place] for place in range(start, len(lines))), separator))
            start += 1 + sum(cell.count("\n") for cell in row)
        except csv.Error:
            line = lines[start].rstrip("\n")
            start += 1
            if line.count('"') % 2:
                unclosed.append(start)
                row = line.split(separator)
            else:
                row = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        rows.append(row)
    if not unclosed:
        return rows, ()
    others = f" and {len(unclosed) - 1} more" if unclosed[1:] else ""
    return rows, (f"A quote is never closed on line {unclosed[0]}{others}; it was read as part of the cell.",)


def _cell(field: str) -> str:
    if field.startswith('="') and (formula := _TEXT_FORMULA.fullmatch(field)):
        field = formula[1]
    return tidy(field)
