"""What an OpenDocument spreadsheet says beside its values: merges, percentages and currencies."""

import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from wellread.convert.tables.limits import check_size
from wellread.convert.tables.xlsx import Details
from wellread.core.settings import Settings

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_PADDED = re.compile(r"0\d+")


def read_details(archive: ZipFile, settings: Settings) -> dict[str, Details]:
    sheets: dict[str, Details] = {}
    details, row = Details(), 0
    with archive.open("content.xml") as content:
        for _, element in ElementTree.iterparse(content):
            if element.tag == f"{_TABLE}table-row":
                rows = range(row, row + _count(element, "rows-repeated"))
                _read_row(element, rows, details, settings)
                row = rows.stop
                element.clear()
            elif element.tag == f"{_TABLE}table":
                sheets[element.get(f"{_TABLE}name", "")] = details
                details, row = Details(), 0
    return sheets


def _read_row(element: Element, rows: range, details: Details, settings: Settings) -> None:
    columns = range(0)
    for cell in element:
        columns = range(columns.stop, columns.stop + _count(cell, "columns-repeated"))
        if not len(cell) and not cell.get(f"{_OFFICE}value-type"):
            continue
        details.height, details.width = rows.stop, max(details.width, columns.stop)
        check_size(details.height, details.width, settings)
        if code := _format(cell):
            details.formats |= {(row, column): code for row in rows for column in columns}
        down, across = _count(cell, "rows-spanned") - 1, _count(cell, "columns-spanned") - 1
        if down or across:
            details.merges.append(((rows.start, columns.start), (rows.start + down, columns.start + across)))


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))


def _format(cell: Element) -> str | None:
    """The Excel number format that would show the cell much as it was shown."""
    match cell.get(f"{_OFFICE}value-type"):
        case "percentage":
            return "0.##%"
        case "currency":
            return f'0.00 "{cell.get(f"{_OFFICE}currency", "")}"'
        case "float" if _PADDED.fullmatch(shown := "".join(cell.itertext()).strip()):
            return "0" * len(shown)
    return None
