"""Spreadsheets: XLSX, XLS and ODS."""

import io
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC
from itertools import product

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    PasswordError,
    SheetMetadata,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from wellread.convert.archives import PASSWORD_PROTECTED, damaged, open_archive
from wellread.convert.tables import ods, xlsx
from wellread.convert.tables.cells import Row
from wellread.convert.tables.display import shown
from wellread.convert.tables.limits import check_size
from wellread.convert.tables.sheets import Sheet, document_from
from wellread.convert.tables.xlsx import Details, Place
from wellread.core.documents import Document
from wellread.core.errors import Unreadable
from wellread.core.settings import Settings
from wellread.core.sources import Resource

_RECALCULATE = "open the file in a spreadsheet program and save it"


def convert(resource: Resource, settings: Settings) -> Iterator[Document]:
    format_, details = _inspect(resource.content, settings)
    for sheet in details.values():
        check_size(sheet.height, sheet.width, settings)
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(resource.content)) as book:
            sheets = (
                _sheet(book, about, details.get(about.name, Details()), settings)
                for about in book.sheets_metadata
                if about.typ == SheetTypeEnum.WorkSheet
            )
            document = _with_properties(document_from(resource.uri, format_, sheets), book)
    except PasswordError:
        raise Unreadable(PASSWORD_PROTECTED) from None
    except CalamineError:
        raise damaged(format_.upper()) from None
    if not document.markdown and any(sheet.uncalculated for sheet in details.values()):
        raise Unreadable(f"it holds only formulas that were never calculated; {_RECALCULATE}")
    yield document


def _inspect(content: bytes, settings: Settings) -> tuple[str, dict[str, Details]]:
    """The format, and what the parser leaves out about each sheet."""
    if not content.startswith(b"PK"):
        return "xls", {}
    with open_archive(content, settings, "XLSX or ODS") as archive:
        parts = archive.namelist()
        if "xl/workbook.xml" in parts:
            return "xlsx", xlsx.read_details(archive)
        if "content.xml" not in parts:
            return "xlsb" if "xl/workbook.bin" in parts else "xlsx", {}
        if "META-INF/manifest.xml" in parts and b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise Unreadable(PASSWORD_PROTECTED)
        return "ods", ods.read_details(archive, settings)


def _with_properties(document: Document, book: CalamineWorkbook) -> Document:
    try:
        properties = book.workbook_properties
    except CalamineError:
        return document
    saved = properties.modified
    dated = saved and saved.replace(tzinfo=saved.tzinfo or UTC)
    return replace(document, title=properties.title or "", dated=dated)


def _sheet(book: CalamineWorkbook, about: SheetMetadata, details: Details, settings: Settings) -> Sheet:
    sheet = book.get_sheet_by_name(about.name)
    if sheet.end is None:
        grid = []
    else:
        check_size(sheet.end[0] + 1, sheet.end[1] + 1, settings)
        grid = [
            [
                details.errors.get((row, column)) or shown(value, details.formats.get((row, column)))
                for column, value in enumerate(values)
            ]
            for row, values in enumerate(sheet.to_python(skip_empty_area=False))
        ]
    for first, last in sheet.merged_cell_ranges or details.merges:
        _repeat(grid, first, last)
    notes = []
    if grid and about.visible != SheetVisibleEnum.Visible:
        notes.append(f"{about.name}: This sheet is hidden, and was read like the others.")
    if details.uncalculated:
        notes.append(
            f"{about.name}: Formulas with no saved result ({details.uncalculated}) are blank; {_RECALCULATE}."
        )
    comments = (_comment(grid, place, text) for place, text in details.comments.items() if text)
    return Sheet(about.name, grid, tuple(notes), tuple(comments))


def _comment(grid: list[Row], place: Place, text: str) -> str:
    """Named by its row's first cell and its own, since an address means nothing away from the sheet."""
    row, column = place
    cells = grid[row] if row < len(grid) else []
    names = dict.fromkeys([next(filter(None, cells), ""), *cells[column : column + 1]])
    subject = " ".join(", ".join(filter(None, names)).split())
    return f"Comment on {subject}: {text}" if subject else f"Comment: {text}"


def _repeat(grid: list[Row], first: Place, last: Place) -> None:
    """Give each cell of a merged range its value, so that every row keeps its subject."""
    (top, left), (bottom, right) = first, last
    rows = range(top, min(bottom + 1, len(grid)))
    columns = range(left, min(right + 1, len(grid[0]) if grid else 0))
    for row, column in product(rows, columns):
        grid[row][column] = grid[top][left]
