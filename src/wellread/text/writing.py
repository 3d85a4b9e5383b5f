"""The Markdown that converters and tools write, so that a source's text never turns into structure."""

import json
import re
from collections.abc import Mapping, Sequence
from urllib.parse import quote

_STRUCTURE = re.compile(r"^([ \t]*)(#{1,6}(?=\s|$)|```|~~~|\||<!--|=+[ \t]*$|-{2,}[ \t]*$)", re.MULTILINE)
_BACKTICKS = re.compile(r"`+")


def prose(text: str) -> str:
    """Plain text, with the line openings escaped that would read as a heading, fence, table or mark."""
    return _STRUCTURE.sub(r"\1\\\2", text)


def heading(level: int, text: str, anchor: str | None = None) -> str:
    line = f"{'#' * min(max(level, 1), 6)} {' '.join(text.split())}"
    return f"{line} {{#{_fragment(anchor)}}}" if anchor else line


def section_end(anchor: str) -> str:
    return f"<!-- end: {_fragment(anchor)} -->"


def page_start(number: int) -> str:
    return f"<!-- page: {number} -->"


def fence(code: str, language: str = "") -> str:
    """`code` exactly as it is, in a fence longer than any run of backticks inside it."""
    ticks = "`" * max(3, _longest_backticks(code) + 1)
    body = code.removesuffix("\n")
    return f"{ticks}{language}\n{body}\n{ticks}"


def code_span(code: str) -> str:
    ticks = "`" * (_longest_backticks(code) + 1)
    padding = " " if "`" in code else ""
    return f"{ticks}{padding}{code}{padding}{ticks}"


def call(name: str, arguments: Mapping[str, object]) -> str:
    given = (f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in arguments.items())
    return f"{name}({', '.join(given)})"


def table(rows: Sequence[Sequence[str]]) -> str:
    """A pipe table whose first row is the header. Short rows are padded."""
    width = max(map(len, rows), default=0)
    if not width:
        return ""
    lines = [_table_row([*row, *[""] * (width - len(row))]) for row in rows]
    lines.insert(1, _table_row(["---"] * width))
    return "\n".join(lines)


def _table_row(cells: Sequence[str]) -> str:
    return "| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in cells) + " |"


def _longest_backticks(text: str) -> int:
    return max(map(len, _BACKTICKS.findall(text)), default=0)


def _fragment(anchor: str) -> str:
    return quote(anchor, safe="/?:@!$&'()*+,;=%")
