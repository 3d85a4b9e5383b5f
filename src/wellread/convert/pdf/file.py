"""An open PDF. Every call into PDFium starts here, under one lock."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING, Any

import pypdfium2
import pypdfium2.raw as pdfium

from wellread.convert.pdf.frames import Frame
from wellread.convert.pdf.geometry import Box, Figure, Page, Phrase
from wellread.convert.pdf.graphics import Graphics, read_fields, read_graphics, read_links, wide_string
from wellread.convert.pdf.phrases import (
    prevailing_turns,
    sideways_phrases,
    upright_phrases,
)
from wellread.convert.pdf.words import Pitches, read_words
from wellread.core.errors import Unreadable

if TYPE_CHECKING:
    from PIL.Image import Image

# PDFium is not thread-safe, even across documents.
_LOCK = threading.Lock()

_HEADER_REACH = 1024  # bytes within which a PDF must announce itself
_STAMP_LETTERS = 80  # a scanner or a clerk may add this much real text to a scan
_LARGEST_STAMP = 18  # points; larger text over a picture is a cover's title
_SCAN_COVER = 0.6  # of the page
_SHAPES_OF_OUTLINED_TEXT = 100
_GARBLED = 0.4  # of the characters; such fonts also hit some real letters by chance
_STRAY_SYMBOLS = 60  # the pieces of large brackets and the like, which are no loss
_UNMAPPED = re.compile(r"[\x00-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)?(\d\d)?(\d\d)?(\d\d)?(\d\d)?(?:([+-]\d\d)'?(\d\d)?)?")


@dataclass(frozen=True, slots=True)
class Bookmark:
    title: str
    level: int
    page: int


@dataclass(frozen=True, slots=True)
class Metadata:
    title: str
    language: str | None
    dated: datetime | None
    outline: tuple[Bookmark, ...]


class PdfFile:
    def __init__(self, content: bytes) -> None:
        self._turns: dict[int, int] = {}
        self._pitches = Pitches()
        with _LOCK:
            try:
                self._document = pypdfium2.PdfDocument(content)
            except pypdfium2.PdfiumError as error:
                raise Unreadable(_why_unopened(content, error.err_code)) from None
            if self._document.get_formtype() == pdfium.FORMTYPE_ACRO_FORM:
                self._document.init_forms()
            self.page_count = len(self._document)

    def close(self) -> None:
        with _LOCK:
            self._document.close()

    def metadata(self) -> Metadata:
        with _LOCK:
            language = wide_string(partial(pdfium.FPDFCatalog_GetLanguage, self._document))
            dated = _date(self._property("ModDate")) or _date(self._property("CreationDate"))
            return Metadata(self._property("Title"), language or None, dated, tuple(self._outline()))

    def page(self, number: int) -> Page | None:
        """The page, counting from 1, unless it is too damaged to load."""
        try:
            with self._loaded(number) as page, closing(page.get_textpage()) as text:
                words = read_words(text.raw, self._pitches)
                frame = Frame(page.get_bbox(), prevailing_turns(words, page.get_rotation() // 90))
                graphics = read_graphics(page.raw, frame)
                fields = read_fields(page.raw, self._document.formenv, frame, len(words))
                links = read_links(page.raw, self._document.raw, words)
        except pypdfium2.PdfiumError:
            return None
        self._turns[number] = frame.turns
        phrases = upright_phrases(words, frame, graphics) + fields
        sideways = sideways_phrases(words, frame)
        if _is_garbled(" ".join(phrase.text for phrase in phrases)):
            return Page(number, frame.page, scanned=True)
        lost = sum(len(phrase.text) for phrase in phrases if _is_garbled(phrase.text))
        return Page(
            number,
            frame.page,
            tuple(phrase for phrase in phrases if not _is_garbled(phrase.text)),
            tuple(sideways),
            tuple(graphics.rules),
            tuple(Figure(box.left, box.top, box.right, box.bottom) for box in graphics.images),
            scanned=_is_scan(phrases, graphics, frame.page),
            garbled=lost > _STRAY_SYMBOLS,
            links=tuple(links),
        )

    def picture(self, page: Page, scale: float) -> "Image":
        """The page as pixels, turned as its coordinates are."""
        with self._loaded(page.number) as loaded:
            rotation = (90 * self._turns[page.number] - loaded.get_rotation()) % 360
            with closing(loaded.render(scale=scale, rotation=rotation)) as bitmap:
                picture: Image = bitmap.to_pil().convert("RGB")
                return picture

    @contextmanager
    def _loaded(self, number: int) -> Iterator[Any]:
        # Closed here and now: the garbage collector would close it later, without the lock.
        with _LOCK, closing(self._document[number - 1]) as page:
            yield page

    def _property(self, name: str) -> str:
        return wide_string(partial(pdfium.FPDF_GetMetaText, self._document, name.encode()))

    def _outline(self) -> Iterator[Bookmark]:
        for bookmark in self._document.get_toc():
            target = bookmark.get_dest()
            if target and (index := target.get_index()) is not None:
                title = wide_string(partial(pdfium.FPDFBookmark_GetTitle, bookmark))
                yield Bookmark(title, bookmark.level + 1, index + 1)


def _why_unopened(content: bytes, code: int | None) -> str:
    if code == pdfium.FPDF_ERR_PASSWORD:
        return "it is encrypted and password-protected; save a copy without the password"
    if code == pdfium.FPDF_ERR_SECURITY:
        return "it is encrypted with a certificate or DRM; save an unprotected copy"
    if not content:
        return "the file is empty; copy or export it again"
    if b"%PDF-" not in content[:_HEADER_REACH]:
        return "it is named as PDF but holds something else; give it the suffix of its real format"
    if code == pdfium.FPDF_ERR_SUCCESS:
        return "the PDF has no pages; export it again"
    return "the PDF file is truncated or damaged; copy or export it again"


def _is_garbled(text: str) -> bool:
    """Whether its font does not say which letters the glyphs are."""
    return len(_UNMAPPED.findall(text)) > len(text.replace(" ", "")) * _GARBLED


def _is_scan(phrases: list[Phrase], graphics: Graphics, page: Box) -> bool:
    if not phrases:
        return bool(graphics.images) or graphics.shapes > _SHAPES_OF_OUTLINED_TEXT
    covered = sum(image.width * image.height for image in graphics.images)
    letters = sum(len(phrase.text) for phrase in phrases)
    if any(phrase.style.size > _LARGEST_STAMP for phrase in phrases):
        return False
    return letters < _STAMP_LETTERS and covered > _SCAN_COVER * page.width * page.height


def _date(text: str) -> datetime | None:
    if not (found := _DATE.match(text)):
        return None
    year, month, day, hour, minute, second, zone_hours, zone_minutes = found.groups("")
    time = ":".join(part or "00" for part in (hour, minute, second))
    zone = f"{zone_hours or '+00'}:{zone_minutes or '00'}"
    try:
        return datetime.fromisoformat(f"{year}-{month or '01'}-{day or '01'}T{time}{zone}").astimezone(UTC)
    except (ValueError, OverflowError):
        return None
