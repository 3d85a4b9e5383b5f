"""Tables: pipe tables for data, and plain blocks for those that only arrange a page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from wellread.convert.html.blocks import GAP, Block, Kind
from wellread.convert.html.code import is_gutter
from wellread.convert.html.writer import Attributes, Rule, Writer, tidy
from wellread.text import writing

# Spans and padding may multiply a table's cells this much, beyond a size that is harmless anyway.
_MOST_GROWTH = 20
_HARMLESS_CELLS = 50_000
_LEADING_ESCAPE = re.compile(r"^\\(?=[#`~|<=-])", re.MULTILINE)
_STOPS = (".", ":", ";", ",", "?", "!", ".)", "。", "→")
_CELL_ROLES = ("cell", "gridcell", "columnheader", "rowheader")
_SIGN = re.compile(r"\b(?:(?P<tick>check|checkmark|tick)|times|xmark|cross|close|(?<=-)x)\b")
_HEADING_LINE = re.compile(r"^#+ | \{#\S+\}$")


@dataclass(frozen=True, slots=True, eq=False)
class _Cell:
    text: str = ""
    displaced: tuple[Block, ...] = ()
    """Code and inner tables, which a line cannot hold, and which follow the row instead."""
    is_header: bool = False
    paragraphs: tuple[str, ...] = ()


_EMPTY = _Cell()
_Row = list[LexborNode]
_Grid = list[list[_Cell]]


def _table(writer: Writer, node: LexborNode, attributes: Attributes) -> None:
    _write_table(writer, node, attributes, _rows(node))


def write_role_table(writer: Writer, node: LexborNode, attributes: Attributes) -> bool:
    """Write a table that is built from `<div role="row">` and the like, if that is what this is."""
    rows = [
        [cell for cell in row.iter() if cell.attributes.get("role") in _CELL_ROLES]
        for row in node.css("[role=row]")
    ]
    held = sum(len(cell.text(strip=True)) for row in rows for cell in row)
    if is_table := bool(held) and held == len(node.text(strip=True)):
        _write_table(writer, node, attributes, rows)
    return is_table


def _write_table(writer: Writer, node: LexborNode, attributes: Attributes, rows: list[_Row]) -> None:
    places = None if _is_layout(node, attributes, rows) else _lay_out(rows)
    writer.end_paragraph()
    writer.write(child for child in node.iter() if child.tag == "caption")
    if places is None:
        _write_unwrapped(writer, rows)
        return
    cells = {cell.mem_id: _read_cell(writer, cell) for row in rows for cell in row}
    grid = [[cells.get(place, _EMPTY) for place in row] for row in places]
    if grid := _without_blanks(grid):
        is_column_of_entries = len(grid[0]) == 1 and any(len(row[0].paragraphs) > 1 for row in grid)
        writer.add(*(_entries(grid) if is_column_of_entries else _blocks(grid)))


def _rows(table: LexborNode) -> list[_Row]:
    groups = sorted(table.iter(), key=lambda group: group.tag == "tfoot")
    rows = (row for group in groups for row in group.iter() if row.tag == "tr")
    return [[cell for cell in row.iter() if cell.tag in ("td", "th")] for row in rows]


def _is_layout(table: LexborNode, attributes: Attributes, rows: list[_Row]) -> bool:
    if attributes.get("role") in ("presentation", "none") or "hlist" in (attributes.get("class") or ""):
        return True
    if any(cell.tag == "th" for row in rows for cell in row):
        return False
    if len(rows) < 2 or max(map(len, rows)) < 2:
        return True
    return table.css_first("td table, h1, h2, h3") is not None


def _write_unwrapped(writer: Writer, rows: list[_Row]) -> None:
    lines: list[Block] = []
    for row in rows:
        numbered = len(row) == 2 and is_gutter(row[0]) and row[1].css_first("pre") is not None
        lines += writer.blocks_from(row[1:] if numbered else row)
    writer.add(*lines)


def _lay_out(rows: list[_Row]) -> list[list[int]] | None:
    """Which cell covers each place, or `None` if the spans make the table absurdly large."""
    budget = _HARMLESS_CELLS + _MOST_GROWTH * sum(map(len, rows))
    covered: list[dict[int, int]] = [{} for _ in rows]
    for top, row in enumerate(rows):
        left = 0
        for cell in row:
            while left in covered[top]:
                left += 1
            attributes = cell.attributes
            width = _span(attributes.get("colspan")) or 1
            height = min(_span(attributes.get("rowspan")) or len(rows), len(rows) - top)
            if (left + width) * len(rows) > budget:
                return None
            for places in covered[top : top + height]:
                places.update(dict.fromkeys(range(left, left + width), cell.mem_id))
            left += width
    width = max((max(places, default=-1) + 1 for places in covered), default=0)
    return [[places.get(column, 0) for column in range(width)] for places in covered]


def _span(text: str | None) -> int:
    digits = (text or "").strip()
    return min(int(digits[:6]), 1000) if digits.isdecimal() else 1


def _read_cell(writer: Writer, node: LexborNode) -> _Cell:
    row = node.parent
    is_header = node.tag == "th" or (row is not None and row.parent is not None and row.parent.tag == "thead")
    level = writer.level
    blocks = writer.blocks_of(node, without=("**",) if is_header else ())
    writer.level = level
    words = [
        _HEADING_LINE.sub("", block.text) if block.kind is Kind.HEADING else block.text
        for block in blocks
        if block.kind not in (Kind.CODE, Kind.TABLE, Kind.MARK) and block is not GAP
    ]
    displaced = tuple(block for block in blocks if block.kind in (Kind.CODE, Kind.TABLE))
    if not words and not displaced and (meaning := _icon_meaning(node)):
        words = [meaning]
    return _Cell(_in_one_line(words), displaced, is_header, tuple(words))


def _icon_meaning(cell: LexborNode) -> str:
    """What a cell says when all that it holds is a tick, a cross or another icon."""
    for node in cell.css("svg, i, span, div, use, input[type=checkbox]"):
        attributes = node.attributes
        if node.tag == "input":
            return "[x]" if "checked" in attributes else ""
        if node.parent is not None and node.parent.tag in ("a", "button"):
            return ""
        title = node.css_first("title")
        if name := attributes.get("aria-label") or attributes.get("title") or (title and title.text()):
            return tidy(name)
        if sign := _SIGN.search(f"{attributes.get('class')} {attributes.get('href')}"):
            return "✓" if sign["tick"] else "✗"
    return ""


def _in_one_line(paragraphs: list[str]) -> str:
    """A cell's paragraphs, kept apart by punctuation of their own or by a semicolon."""
    ended = (text if text.rstrip("*").endswith(_STOPS) else f"{text};" for text in paragraphs[:-1])
    line = "\n".join([*ended, *paragraphs[-1:]])
    return _LEADING_ESCAPE.sub("", line) if "\\" in line else line


def _without_blanks(grid: _Grid) -> _Grid:
    """Drop spacer rows and columns, and the columns that an overlong `colspan` made up."""
    rows = [row for row in grid if any(cell.text or cell.displaced for cell in row)]
    columns = [
        column
        for column in range(len(rows[0]) if rows else 0)
        if any(
            (row[column].text or row[column].displaced) and (not column or row[column] is not row[column - 1])
            for row in rows
        )
    ]
    return [[row[column] for column in columns] for row in rows]


def _entries(grid: _Grid) -> Iterator[Block]:
    """One column of signatures, descriptions and examples reads better as paragraphs than between pipes."""
    for cell in dict.fromkeys(row[0] for row in grid):
        yield Block(Kind.PARAGRAPH, (" / " if cell.is_header else "\n").join(cell.paragraphs))
        yield from cell.displaced


def _blocks(grid: _Grid) -> list[Block]:
    """The table, interrupted after each row that has code, and resumed under the same header."""
    blocks = []
    if len(grid) > 1 and _is_banner(grid[0]) and not grid[0][0].displaced:
        blocks.append(Block(Kind.PARAGRAPH, writing.prose(grid[0][0].text)))
        grid = grid[1:]
    depth = _header_depth(grid)
    header = [
        " ".join(dict.fromkeys(row[column].text for row in grid[:depth])) for column in range(len(grid[0]))
    ]
    pending: list[list[str]] = []
    shown: set[_Cell] = set()
    for position, row in enumerate(grid):
        if position >= depth and any(cell.text for cell in row):
            pending.append([row[0].text] if _is_banner(row) else [cell.text for cell in row])
        displaced = [cell for cell in dict.fromkeys(row) if cell.displaced and cell not in shown]
        if displaced or position == len(grid) - 1:
            if pending or (not shown and any(header)):
                blocks.append(Block(Kind.TABLE, writing.table([header, *pending])))
            blocks.extend(block for cell in displaced for block in cell.displaced)
            shown.update(displaced)
            pending = []
    return blocks


def _is_banner(row: list[_Cell]) -> bool:
    """One cell across the whole table names the rows below it, and need not be said for each column."""
    return len(row) > 1 and all(cell is row[0] for cell in row)


def _header_depth(grid: _Grid) -> int:
    depth = 0
    for row in grid:
        if not all(cell.is_header or not cell.text for cell in row) or (depth and _is_banner(row)):
            break
        depth += 1
    if depth:
        return depth if depth < len(grid) else 1
    # Hand-written tables seldom mark their header, but one that marks its first column has none.
    first = grid[0]
    return 0 if first[0].is_header or any(cell.displaced or cell in grid[-1] for cell in first) else 1


RULES: dict[str, Rule] = {"table": _table}
