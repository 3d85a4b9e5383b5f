"""Documents, their tables, and the passages that they are cut into."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

Cell = str | int | float | bool | None
ColumnType = Literal["text", "integer", "real", "boolean", "date", "datetime", "time"]


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    type: ColumnType
    note: str | None = None
    """What a reader of the values must know: a unit, or why they stayed text."""


@dataclass(frozen=True, slots=True)
class Table:
    """Typed rows. Dates and times are ISO 8601 text; column names differ even ignoring case."""

    name: str
    columns: tuple[Column, ...]
    rows: tuple[tuple[Cell, ...], ...]


@dataclass(frozen=True, slots=True)
class Document:
    """Anything that was read, as Markdown.

    Three marks give places within the text:

    - `## Heading {#anchor}` names the fragment that links to a section.
    - A line `<!-- end: anchor -->` closes that section early, so that what follows a definition
      list belongs to the enclosing section again.
    - A line `<!-- page: 3 -->` starts a page or a slide.
    """

    uri: str
    title: str
    markdown: str
    format: str
    """The converter that read it: `html`, `pdf`, `markdown`, …"""
    record_id: str | None = None
    language: str | None = None
    dated: datetime | None = None
    """When the document says that it was written or last changed."""
    first_line: int | None = None
    """The line of the file on which `markdown` starts, if it follows the file line for line."""
    tables: tuple[Table, ...] = ()
    notes: tuple[str, ...] = ()
    """What the user should be told about how it was read."""


@dataclass(frozen=True, slots=True)
class Link:
    target: str
    label: str


@dataclass(frozen=True, slots=True)
class Passage:
    """A span of a document that fits the embedder's window together with its `context`."""

    start: int
    end: int
    markdown: str
    """The span, with a table's header or a code fence repeated around it where it was cut from one."""
    lead: int
    """How many characters of `markdown` come before the span itself."""
    text: str
    """`markdown` as it is searched: links reduced to their labels."""
    headings: tuple[str, ...]
    context: str
    """The title and heading path, shortened if need be."""
    anchor: str | None = None
    page: int | None = None
    lines: tuple[int, int] | None = None
    links: tuple[Link, ...] = ()
    phrases: tuple[str, ...] = ()
    """Candidate names. Which of them are names depends on the whole library, so is not stored."""

    @property
    def embedded_text(self) -> str:
        return f"{self.context}\n{self.text}"
