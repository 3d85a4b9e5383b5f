"""HTML pages, as documentation generators and people write them, to Markdown."""

from collections.abc import Iterator

from wellread.convert.html.page import read_page
from wellread.convert.html.parsing import decode_markup
from wellread.core.documents import Document
from wellread.core.settings import Settings
from wellread.core.sources import Resource


def convert(resource: Resource, settings: Settings) -> Iterator[Document]:
    xhtml = resource.media_type == "application/xhtml+xml" or resource.name.lower().endswith(".xhtml")
    page = read_page(decode_markup(resource.content, resource.charset), resource.uri, settings, xhtml=xhtml)
    title = page.title or resource.name or resource.uri
    yield Document(
        uri=resource.uri,
        title=f"{title} ({resource.label})" if resource.label else title,
        markdown=page.markdown,
        format="html",
        language=page.language,
        dated=page.dated,
    )
