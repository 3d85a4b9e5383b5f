"""The formats that can be read: each one's converter, and the names and media types that claim it."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from wellread import postgres

_OFFICE = "application/vnd.openxmlformats-officedocument"


@dataclass(frozen=True, slots=True)
class Kind:
    converter: str
    called: str
    suffixes: str
    media_types: str = ""
    binary: bool = False


HTML = Kind("html", "a web page", ".html .htm .xhtml .shtml", "text/html application/xhtml+xml")
MARKDOWN = Kind(
    "markdown",
    "Markdown",
    ".md .markdown .mdown .mkd .mdx .qmd .rmd",
    "text/markdown text/x-markdown text/mdx",
)
TEXT = Kind("text", "plain text", ".txt .text .log")
CODE = Kind("code", "source code", "", "application/json application/yaml application/xml text/xml")
DELIMITED = Kind(
    "tables.delimited", "a CSV table", ".csv .tsv .tab .psv", "text/csv text/tab-separated-values"
)
PDF = Kind("pdf", "a PDF", ".pdf", "application/pdf", binary=True)
DOCX = Kind(
    "docx", "a Word document", ".docx .docm .dotx", f"{_OFFICE}.wordprocessingml.document", binary=True
)
PPTX = Kind(
    "pptx", "a slide deck", ".pptx .pptm .ppsx", f"{_OFFICE}.presentationml.presentation", binary=True
)
EPUB = Kind("epub", "an EPUB book", ".epub", "application/epub+zip", binary=True)
WORKBOOK = Kind(
    "tables.workbook",
    "a spreadsheet",
    ".xlsx .xlsm .xltx .xlsb .xls .ods",
    f"{_OFFICE}.spreadsheetml.sheet application/vnd.oasis.opendocument.spreadsheet",
    binary=True,
)
SQLITE = Kind(
    "tables.sqlite", "a SQLite database", ".sqlite .sqlite3 .db3", "application/vnd.sqlite3", binary=True
)
IMAGE = Kind(
    "image",
    "an image",
    ".png .jpg .jpeg .gif .webp .bmp .tif .tiff",
    "image/png image/jpeg image/gif image/webp image/bmp image/tiff",
    binary=True,
)
MIME = Kind("mime", "a message or saved page", ".eml .mht .mhtml", "message/rfc822 multipart/related")
MARKED_UP_SHEET = Kind("tables.markup", "an HTML or XML table", "")
_KINDS = (
    MIME,
    *(HTML, MARKDOWN, TEXT, CODE, DELIMITED, PDF, DOCX, PPTX, EPUB, WORKBOOK, SQLITE, IMAGE),
    Kind("tables.live", "a database", "", postgres.SCHEMA_TYPE),
    Kind("svg", "an SVG drawing", ".svg", "image/svg+xml"),
    Kind("rst", "reStructuredText", ".rst .rest", "text/x-rst"),
    Kind("jsonl", "JSON Lines", ".jsonl .ndjson .jsonlines", "application/jsonl application/x-ndjson"),
    Kind("notebook", "a notebook", ".ipynb", "application/x-ipynb+json"),
)
BY_SUFFIX = {suffix: kind for kind in _KINDS for suffix in kind.suffixes.split()}
BY_MEDIA_TYPE = {media_type: kind for kind in _KINDS for media_type in kind.media_types.split()}


def suffix_of(name: str) -> str:
    return PurePosixPath(name.lower()).suffix
