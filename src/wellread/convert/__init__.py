"""Bytes to documents. Each format has its own converter, which is imported when first needed."""

import importlib
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from wellread.convert.identifying import Format, identify
from wellread.convert.unwanted import wants
from wellread.core.documents import Document, Table
from wellread.core.errors import Unreadable, Unsupported, WellreadError
from wellread.core.settings import MEGABYTE, Settings
from wellread.core.sources import Failure, Resource

__all__ = ["convert", "version", "wants"]

Converter = Callable[[Resource, Settings], Iterator[Document | Failure]]

LONGEST_TITLE = 500  # characters; it is repeated with every passage and every hit
# Raise this whenever a converter's output changes, so that stored documents are read again.
_REVISION = 2

# PostgreSQL refuses NUL, UTF-8 cannot hold a lone surrogate, and a terminal would obey the rest.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_SEPARATORS = "\x0b\x0c\r\x1c\x1d\x1e\x1f\x85"
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


def convert(resource: Resource, settings: Settings) -> Iterator[Document | Failure]:
    """The documents in a file or page, and a `Failure` for each bad row among good ones.

    Raises `Unreadable` if it cannot be read, and `Unsupported` if it is not something to read.
    """
    if len(resource.content) > settings.max_file_mb * MEGABYTE:
        raise Unreadable(f"larger than {settings.max_file_mb} MB; raise the setting max_file_mb to read it")
    if not resource.content:
        raise Unsupported("empty")
    found = identify(resource)
    empty = True
    for item in _run(found, resource, settings):
        if isinstance(item, Document):
            item = _clean(item)
            if not _has_text(item):
                continue
            item = _complete(item, resource, found)
        empty = False
        yield item
    if empty:
        raise Unsupported("empty")


def version(settings: Settings) -> str:
    """Changes whenever the same bytes would convert to something else."""
    from wellread.convert import ocr

    return f"{_REVISION}+ocr" if ocr.available(settings) else str(_REVISION)


def _run(found: Format, resource: Resource, settings: Settings) -> Iterator[Document | Failure]:
    converter: Converter = importlib.import_module(f"{__name__}.{found.converter}").convert
    try:
        yield from converter(resource, settings)
    except (WellreadError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except RecursionError:
        raise Unreadable("nested too deeply to read; simplify it or leave it out") from None
    except MemoryError:
        raise Unreadable("too large for the memory that is free; split it into smaller files") from None
    except BaseException as error:  # a panic in a parser written in Rust is not an `Exception`
        detail = " ".join(f"{type(error).__name__}: {error}".split())[:160]
        raise Unreadable(f"damaged or malformed ({_printable(detail)}); save a fresh copy") from error


def _has_text(document: Document) -> bool:
    if document.markdown.strip() or document.tables:
        return True
    return bool(document.title) and document.format in ("html", "jsonl")


def _complete(document: Document, resource: Resource, found: Format) -> Document:
    """Fill in from the file what the document does not say of itself."""
    is_row = document.format == "jsonl"  # the file's name on every row would match every search for it
    return replace(
        document,
        title=document.title[:LONGEST_TITLE] or ("" if is_row else _printable(_title_from(resource))),
        dated=document.dated or resource.modified_at,
        notes=(found.note, *document.notes) if found.note else document.notes,
    )


def _title_from(resource: Resource) -> str:
    return PurePosixPath(resource.name).stem or resource.uri


def _clean(document: Document) -> Document:
    return replace(
        document,
        title=" ".join(_printable(document.title).split()),
        markdown=_printable(document.markdown),
        record_id=document.record_id and _printable(document.record_id),
        language=document.language and _printable(document.language),
        tables=tuple(map(_clean_table, document.tables)),
        notes=tuple(map(_printable, document.notes)),
    )


def _clean_table(table: Table) -> Table:
    rows = table.rows
    if _CONTROLS.search("".join(cell for row in rows for cell in row if isinstance(cell, str))):
        rows = tuple(
            tuple(_printable(cell) if isinstance(cell, str) else cell for cell in row) for row in rows
        )
    columns = tuple(
        replace(column, name=_printable(column.name), note=column.note and _printable(column.note))
        for column in table.columns
    )
    return Table(_printable(table.name), columns, rows)


def _printable(text: str) -> str:
    """Without control characters. Those that part words become spaces, so lines keep their numbers."""
    if not _CONTROLS.search(text):
        return text
    text = _COLOUR_CODE.sub("", text.replace("\r\n", "\n"))
    return _CONTROLS.sub(lambda control: " " if control[0] in _SEPARATORS else "", text)
