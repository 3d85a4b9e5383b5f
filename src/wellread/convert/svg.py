"""SVG drawings. Their labels are stored as text, so they need no OCR."""

from collections.abc import Iterator
from xml.etree import ElementTree

from wellread.convert.decoding import decode
from wellread.core.documents import Document
from wellread.core.errors import Unreadable, Unsupported
from wellread.core.settings import Settings
from wellread.core.sources import Resource
from wellread.text import writing

_DRAWN = ("text", "foreignObject")  # diagram tools put their labels in HTML inside the second
_DESCRIBING = ("title", "desc")


def convert(resource: Resource, settings: Settings) -> Iterator[Document]:
    try:
        drawing = ElementTree.fromstring(decode(resource.content, resource.charset).strip())
    except ElementTree.ParseError as error:
        raise Unreadable(f"not a valid SVG drawing ({error}); export it again") from None
    label = " ".join((resource.label or "").split())
    if not label and not any(_texts(drawing, _DRAWN)):  # an icon's own title says nothing worth finding
        raise Unsupported("the image has no text in it and no caption")
    lines = dict.fromkeys(filter(None, (label, *_texts(drawing, _DRAWN + _DESCRIBING))))
    yield Document(resource.uri, drawing.findtext("{*}title") or "", writing.prose("\n".join(lines)), "image")


def _texts(element: ElementTree.Element, tags: tuple[str, ...]) -> Iterator[str]:
    if element.tag.rpartition("}")[2] in tags:
        yield " ".join(" ".join(element.itertext()).split())
    else:
        # A label in HTML is followed by a shortened copy, for viewers that cannot show it.
        for child in element[:1] if element.tag.endswith("switch") else element:
            yield from _texts(child, tags)
