"""Reading a whole PDF page by page, and telling the user what could not be read."""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace

from wellread.convert import ocr
from wellread.convert.pdf.file import PdfFile
from wellread.convert.pdf.geometry import Figure, Page, merged_ranges
from wellread.convert.pdf.markdown import write_pages
from wellread.convert.pdf.scans import legible_figures, read_figure, scanned_page
from wellread.convert.titles import choose_title
from wellread.core.documents import Document
from wellread.core.errors import Unreadable, Unsupported
from wellread.core.settings import Settings
from wellread.core.sources import Resource

_MARGIN = 0.1  # of the page's height


def read_pdf(resource: Resource, settings: Settings) -> Document:
    with closing(PdfFile(resource.content)) as file:
        metadata = file.metadata()
        reader = _PageReader(file, settings)
        pages = list(reader.pages())
    scans = [page.number for page in pages if page.scanned]
    if scans and not any(page.phrases for page in pages if not page.scanned):
        raise Unreadable(f"it is a scan, with no text layer; to read it by OCR, {ocr.remedy(settings)}")
    text = write_pages(pages, metadata.outline)
    if not text.pages:
        if reader.damaged:
            raise Unreadable("its pages are truncated or damaged; copy or export it again")
        raise Unsupported("no text was found on its pages")
    garbled = [page.number for page in pages if page.garbled]
    notes = (
        (scans, f"scanned, with no text layer; to read by OCR, {ocr.remedy(settings)}"),
        (garbled, "text in a font that maps to no letters was left out; export the file again"),
        (reader.damaged, "damaged and left out; copy or export the file again"),
        (reader.hurried, "not all figures were read in time; raise the setting page_seconds"),
    )
    return Document(
        uri=resource.uri,
        title=choose_title(metadata.title, text.title, resource.name),
        markdown=text.markdown,
        format="pdf",
        language=metadata.language,
        dated=metadata.dated,
        notes=tuple(f"{_name_pages(numbers)}: {note}" for numbers, note in notes if numbers),
    )


class _PageReader:
    def __init__(self, file: PdfFile, settings: Settings) -> None:
        self._file, self._settings = file, settings
        self._figures_read: set[Figure] = set()
        self.damaged: list[int] = []
        self.hurried: list[int] = []

    def pages(self) -> Iterator[Page]:
        for number in range(1, self._file.page_count + 1):
            # This thread's own time: waiting for another document to release PDFium is not the page's fault.
            started = time.thread_time()
            page = self._file.page(number)
            if time.thread_time() - started > self._settings.page_seconds:
                raise Unreadable(
                    f"page {number} took more than {self._settings.page_seconds:g} seconds to read; "
                    "raise the setting page_seconds"
                )
            if page is None:
                self.damaged.append(number)
            else:
                yield self._with_pictures_read(replace(page, figures=tuple(legible_figures(page))))

    def _with_pictures_read(self, page: Page) -> Page:
        unread = [figure for figure in page.figures if not self._is_letterhead(figure, page)]
        if not (page.scanned or unread) or not ocr.available(self._settings):
            return page
        picture = self._file.picture(page, ocr.LONGEST_SIDE / max(page.box.width, page.box.height))
        if page.scanned:
            return scanned_page(page.number, picture, self._settings)
        deadline = time.thread_time() + self._settings.page_seconds
        figures = []
        for figure in unread:
            if time.thread_time() > deadline:
                self.hurried.append(page.number)
                break
            figures.append(read_figure(figure, page, picture, self._settings))
        self._figures_read.update(unread)
        return replace(page, figures=tuple(figures))

    def _is_letterhead(self, figure: Figure, page: Page) -> bool:
        """Whether it is in a margin, where earlier pages had a picture too."""
        inset = min(figure.middle, page.box.bottom - figure.middle)
        return inset < _MARGIN * page.box.height and figure in self._figures_read


def _name_pages(numbers: Sequence[int]) -> str:
    ranges = merged_ranges([(number, number) for number in numbers], slack=1)
    listed = ", ".join(f"{first}" if first == last else f"{first}-{last}" for first, last in ranges)
    return f"page {listed}" if len(numbers) == 1 else f"pages {listed}"
