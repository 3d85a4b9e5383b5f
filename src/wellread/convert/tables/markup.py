"""The HTML and XML that reporting tools export under a spreadsheet's name, since Excel opens both."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from xml.etree import ElementTree

from selectolax.lexbor import LexborNode

from wellread.convert.archives import damaged
from wellread.convert.html.parsing import decode_markup, parse
from wellread.convert.tables.cells import Row, Stored
from wellread.convert.tables.limits import check_size
from wellread.convert.tables.numbers import parse as parse_number
from wellread.convert.tables.sheets import Sheet, document_from, tidy
from wellread.core.documents import Document
from wellread.core.errors import Unreadable
from wellread.core.settings import Settings
from wellread.core.sources import Resource

_SPREADSHEET = "{urn:schemas-microsoft-com:office:spreadsheet}"


@dataclass(frozen=True, slots=True)
class _Cell:
    text: str
    width: int = 1
    height: int = 1
    column: int = 0
    """The first place in its row that it may take."""


def convert(resource: Resource, settings: Settings) -> Iterator[Document]:
    markup = decode_markup(resource.content, resource.charset)
    if "<Worksheet" in markup or "<ss:Worksheet" in markup:
        sheets = list(_worksheets(markup, settings))
    else:
        sheets = [Sheet(PurePosixPath(resource.name).stem, _grid(_html_rows(markup, settings), settings))]
    if not any(sheet.grid for sheet in sheets):
        raise Unreadable("a web page with no table: probably an error or sign-in page; download it again")
    yield document_from(resource.uri, "xls", sheets)


def _worksheets(markup: str, settings: Settings) -> Iterator[Sheet]:
    try:
        book = ElementTree.fromstring(markup.lstrip())
    except ElementTree.ParseError:
        raise damaged("XLS") from None
    for sheet in book.iterfind("{*}Worksheet"):
        yield Sheet(sheet.get(f"{_SPREADSHEET}Name", "Sheet"), _grid(_xml_rows(sheet), settings))


def _xml_rows(sheet: ElementTree.Element) -> Iterator[list[_Cell]]:
    number = 0
    for row in sheet.iterfind("{*}Table/{*}Row"):
        index = _count(row.get(f"{_SPREADSHEET}Index")) or number + 1
        if index > number + 1:
            yield []
        number = index
        yield [_xml_cell(cell) for cell in row.iterfind("{*}Cell")]


def _xml_cell(cell: ElementTree.Element) -> _Cell:
    across, down, index = (
        _count(cell.get(_SPREADSHEET + name)) for name in ("MergeAcross", "MergeDown", "Index")
    )
    return _Cell(_xml_value(cell.find("{*}Data")), across + 1, down + 1, max(index - 1, 0))


def _xml_value(data: ElementTree.Element | None) -> str:
    if data is None:
        return ""
    text = tidy("".join(data.itertext()))
    match data.get(f"{_SPREADSHEET}Type"):
        case "Number" if number := parse_number(text, "."):
            return Stored(text, number)
        case "DateTime":
            return text.removesuffix(".000").removesuffix("T00:00:00")
        case "Boolean":
            return "true" if text == "1" else "false"
    return text


def _html_rows(markup: str, settings: Settings) -> Iterator[list[_Cell]]:
    """Each table's rows, with the text around the tables as rows of one cell."""
    tree = parse(markup, settings.max_nesting)
    if tree.body is None or tree.css_first("td") is None:
        return
    tree.strip_tags(["script", "style"])
    for line_break in tree.css("br"):
        line_break.replace_with(" ")
    pending = [tree.body]
    while pending:
        node = pending.pop()
        if node.is_comment_node:
            continue
        if node.is_element_node and node.css_first("table") is not None and not _is_innermost(node):
            pending += reversed(list(node.iter(include_text=True)))
        elif node.tag == "table":
            yield from ([_Cell(_text(caption))] for caption in node.css("caption"))
            yield from ([_html_cell(cell) for cell in row.css("td, th")] for row in node.css("tr"))
            yield []
        elif text := _text(node):
            yield from ([_Cell(text)], [])


def _is_innermost(node: LexborNode) -> bool:
    """A table with another inside only arranges the page."""
    return node.tag == "table" and "<table" not in (node.inner_html or "")


def _html_cell(cell: LexborNode) -> _Cell:
    width, height = (_count(cell.attributes.get(name)) or 1 for name in ("colspan", "rowspan"))
    return _Cell(_text(cell), width, height)


def _text(node: LexborNode) -> str:
    return tidy(" ".join(node.text().split()))


def _count(text: str | None) -> int:
    return int(text[:9]) if text and text.isdecimal() else 0


def _grid(rows: Iterable[list[_Cell]], settings: Settings) -> list[Row]:
    """A rectangle, in which a merged cell fills every place that it covers."""
    rows = list(rows)
    covered: list[dict[int, str]] = [{} for _ in rows]
    width = 0
    for top, row in enumerate(rows):
        left = 0
        for cell in row:
            left = max(left, cell.column)
            while left in covered[top]:
                left += 1
            width = max(width, left + cell.width)
            check_size(len(rows), width, settings)
            for places in covered[top : top + cell.height]:
                places.update(dict.fromkeys(range(left, left + cell.width), cell.text))
            left += cell.width
    return [[places.get(column, "") for column in range(width)] for places in covered] if width else []
