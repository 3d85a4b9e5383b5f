"""Word documents to Markdown."""

from collections.abc import Iterator

from wellread.convert import ocr
from wellread.convert.docx.body import BodyWriter
from wellread.convert.office.elements import find
from wellread.convert.office.package import open_package
from wellread.convert.titles import choose_title
from wellread.core.documents import Document
from wellread.core.errors import Unreadable, Unsupported
from wellread.core.settings import Settings
from wellread.core.sources import Resource

_EMBEDDED = "parts embedded in another format were left out; open it in Word and save it again"


def convert(resource: Resource, settings: Settings) -> Iterator[Document]:
    with open_package(resource.content, settings, "DOCX") as package:
        part = package.related("", "officeDocument")
        body = find(package.xml(part), "body")
        if body is None:
            raise Unreadable("it is named as DOCX but holds no Word document; give it its real suffix")
        writer = BodyWriter(package, part, settings)
        markdown = writer.write(body)
        properties = package.properties()
    embeds = find(body, "altChunk") is not None
    if not markdown:
        if writer.pictures and not ocr.available(settings):
            raise Unreadable(f"it holds only pictures, perhaps a scan; to read them, {ocr.remedy(settings)}")
        raise Unreadable(_EMBEDDED) if embeds else Unsupported("the document holds no text")
    yield Document(
        uri=resource.uri,
        title=choose_title(properties.title, writer.title, resource.name),
        markdown=markdown,
        format="docx",
        language=properties.language or writer.styles.language,
        dated=properties.dated,
        notes=(_EMBEDDED,) if embeds else (),
    )
