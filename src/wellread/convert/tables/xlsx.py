"""What an XLSX file says beside its values: number formats, comments, errors and uncalculated formulas."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from xml.etree import ElementTree
from zipfile import ZipFile

Place = tuple[int, int]
"""A row and a column, counted from 0."""

_BUILT_IN_FORMATS = {
    "1": "0",
    "2": "0.00",
    "3": "#,##0",
    "4": "#,##0.00",
    "5": "$#,##0",
    "6": "$#,##0",
    "7": "$#,##0.00",
    "8": "$#,##0.00",
    "9": "0%",
    "10": "0.00%",
    "37": "#,##0",
    "38": "#,##0",
    "39": "#,##0.00",
    "40": "#,##0.00",
}
# A sheet can hold millions of cells, and an XML parser takes several times as long over them as this.
_CELL = re.compile(rb"<(?:\w+:)?c ([^<>]*+)(?<!/)>(.*?)</(?:\w+:)?c>", re.DOTALL)
_REFERENCE = re.compile(rb"""\br=["']([A-Z]+)(\d+)""")
_CELL_NAME = re.compile(r"([A-Z]+)([1-9]\d*)")
# Excel puts this before its copy of a thread, for versions that have no threads.
_THREAD_NOTICE = re.compile(r"\A\[Threaded comment\].*?\nComment:", re.DOTALL)
_STYLE = re.compile(rb"""\bs=["'](\d+)""")
_ERROR_TYPE = re.compile(rb"""\bt=["']e["']""")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_VALUE = re.compile(rb"<(?:\w+:)?v>([^<]+)")


@dataclass(slots=True)
class Details:
    """Of one sheet."""

    height: int = 0
    width: int = 0
    formats: dict[Place, str] = field(default_factory=dict)
    errors: dict[Place, str] = field(default_factory=dict)
    merges: list[tuple[Place, Place]] = field(default_factory=list)
    uncalculated: int = 0
    comments: dict[Place, str] = field(default_factory=dict)


def read_details(archive: ZipFile) -> dict[str, Details]:
    formats = _formats(archive)
    return {
        name: replace(_details(archive.read(part), formats), comments=dict(_comments(archive, part)))
        for name, part in _sheet_parts(archive)
    }


def _comments(archive: ZipFile, sheet: str) -> Iterator[tuple[Place, str]]:
    folder, name = posixpath.split(sheet)
    parts = archive.namelist()
    if (links := f"{folder}/_rels/{name}.rels") not in parts:
        return
    for link in ElementTree.fromstring(archive.read(links)):
        part = posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
        if not link.get("Type", "").endswith("/comments") or part not in parts:
            continue
        for comment in ElementTree.fromstring(archive.read(part)).iterfind("{*}commentList/{*}comment"):
            text = "".join(run.text or "" for run in comment.iterfind(".//{*}t"))
            if cell := _CELL_NAME.match(comment.get("ref", "")):
                place = int(cell[2]) - 1, _column(cell[1].encode())
                yield place, " ".join(_THREAD_NOTICE.sub("", text).split())


def _sheet_parts(archive: ZipFile) -> Iterator[tuple[str, str]]:
    parts = {name.lower(): name for name in archive.namelist()}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        target = targets.get(link, "").lstrip("/").removeprefix("xl/")
        if part := parts.get(f"xl/{target}".lower()):
            yield sheet.get("name", ""), part


def _formats(archive: ZipFile) -> dict[int, str]:
    """The number format of each style that has one."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    codes = _BUILT_IN_FORMATS | {
        custom.get("numFmtId", ""): custom.get("formatCode", "")
        for custom in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    used = (codes.get(style.get("numFmtId", "")) for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {number: code for number, code in enumerate(used) if code}


def _details(xml: bytes, formats: dict[int, str]) -> Details:
    details = Details()
    for cell in _CELL.finditer(xml):
        attributes, body = cell.groups()
        reference = _REFERENCE.search(attributes)
        if not reference or not body:
            continue
        row, column = int(reference[2]) - 1, _column(reference[1])
        details.height, details.width = max(details.height, row + 1), max(details.width, column + 1)
        if formats and (style := _STYLE.search(attributes)) and (code := formats.get(int(style[1]))):
            details.formats[row, column] = code
        if _FORMULA.search(body) and not _VALUE.search(body) and b'"str"' not in attributes:
            details.uncalculated += 1
        elif b"#" in body and _ERROR_TYPE.search(attributes) and (error := _VALUE.search(body)):
            details.errors[row, column] = error[1].decode(errors="replace")
    return details


@cache
def _column(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + letter - ord("A") + 1
    return number - 1
