"""Images to Markdown: what a page called them, and the text in them."""

from collections.abc import Iterator
from itertools import count
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from wellread.convert import ocr
from wellread.convert.pdf.markdown import write_pages
from wellread.convert.pdf.scans import scanned_page
from wellread.core.documents import Document
from wellread.core.errors import Unsupported
from wellread.core.settings import Settings
from wellread.core.sources import Resource
from wellread.text import writing

if TYPE_CHECKING:
    from PIL.Image import Image

_LONGEST_TITLE = 120  # characters; a label may be a caption of several sentences


def convert(resource: Resource, settings: Settings) -> Iterator[Document]:
    body = _pictured_text(resource.content, settings)
    label = " ".join((resource.label or "").split())
    if not label and not body:
        raise Unsupported("the image has no text in it and no caption")
    yield Document(
        uri=resource.uri,
        title=_shortened(label) or PurePosixPath(resource.name).stem,
        markdown="\n\n".join(filter(None, [writing.prose(label), body])),
        format="image",
    )


def _pictured_text(content: bytes, settings: Settings) -> str:
    if not ocr.available(settings):
        raise Unsupported(f"images are read only with OCR; {ocr.remedy(settings)}")
    with ocr.open_picture(content) as picture:
        pages = [
            scanned_page(number, sheet, settings) for number, sheet in enumerate(_sheets(picture), start=1)
        ]
    text = write_pages(pages)
    return text.markdown if len(pages) > 1 else text.pages.get(1, "")


def _sheets(picture: "Image") -> Iterator["Image"]:
    """Every page of a TIFF. The later frames of other formats are animation."""
    for index in count() if picture.format == "TIFF" else [0]:
        if not ocr.turn_to(picture, index):
            return
        yield ocr.flatten(picture)


def _shortened(label: str) -> str:
    return label if len(label) <= _LONGEST_TITLE else f"{label[:_LONGEST_TITLE].rsplit(' ', 1)[0]}…"
