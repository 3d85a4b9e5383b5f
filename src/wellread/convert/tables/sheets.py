"""From grids of cells to one document: typed tables, and Markdown with the values as they were shown."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from wellread.convert.tables.cells import Row, filled
from wellread.convert.tables.columns import distinct_names, typed_table
from wellread.convert.tables.headers import column_names
from wellread.convert.tables.layout import Region, find_tables
from wellread.convert.tables.totals import total_rows
from wellread.core.documents import Document, Table
from wellread.text import writing

_CONTROLS = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\u200b\ufeff]")
_RULE = re.compile(r":?[-=]{3,}:?")
_TITLE_LENGTH = 80  # a longer line above a table is a remark, not its name


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str
    grid: Sequence[Row]
    notes: tuple[str, ...] = ()
    comments: tuple[str, ...] = ()


def tidy(text: str) -> str:
    """A cell without the invisible differences that would make equal values compare as unequal."""
    if text.isascii() and text.isprintable():
        return text.strip()
    return unicodedata.normalize("NFC", _CONTROLS.sub("", text)).replace("\xa0", " ").strip()


def document_from(uri: str, format_: str, sheets: Iterable[Sheet]) -> Document:
    blocks: list[str] = []
    tables: list[Table] = []
    notes: list[str] = []
    for sheet in sheets:
        parts = find_tables(sheet.grid)
        several = sum(isinstance(part, Region) for part in parts) > 1
        blocks += [writing.heading(2, sheet.name)] if parts else []
        notes += sheet.notes
        for name, part in zip(_names(sheet.name, parts), parts, strict=True):
            if isinstance(part, str):
                blocks.append(writing.prose(part))
                continue
            table, doubts = _table(name if several else sheet.name, part)
            blocks += [writing.heading(3, name)] if several else []
            blocks.append(writing.table([[column.name for column in table.columns], *part.body]))
            tables.append(table)
            notes += (f"{table.name}: {doubt}" for doubt in doubts)
        blocks += sheet.comments
    names = distinct_names(table.name for table in tables)
    named = tuple(replace(table, name=name) for table, name in zip(tables, names, strict=True))
    return Document(uri, "", "\n\n".join(blocks), format_, tables=named, notes=tuple(notes))


def _names(sheet: str, parts: Sequence[Region | str]) -> list[str]:
    """What each part would be called as a table: the title above it, or else its sheet."""
    above = ["", *parts]
    return distinct_names(
        (title if isinstance(title, str) and 0 < len(title) <= _TITLE_LENGTH else sheet)
        if isinstance(part, Region)
        else ""
        for title, part in zip(above, parts, strict=False)
    )


def _table(name: str, region: Region) -> tuple[Table, list[str]]:
    header = column_names(region.header) if region.header else [""] * len(region.body[0])
    # Printouts repeat the header on each page, and rule lines under it.
    records = [row for row in region.body if row not in region.header and not all(map(_RULE.fullmatch, row))]
    totals = total_rows(records)
    table, notes = typed_table(
        name, header, [row for place, row in enumerate(records) if place not in totals]
    )
    if not region.header:
        notes.append("The first row looks like data, so the columns are numbered.")
    elif not header[-1] and (long := next((row for row in records if row[-1]), None)):
        notes.append(f'The row that starts "{long[filled(long)[0]][:40]}" has more cells than the header.')
    if totals:
        count = "A totals row is" if len(totals) == 1 else f"{len(totals)} totals rows are"
        notes.append(f"{count} in the text but not in the table, so that sums are not doubled.")
    return table, notes
