"""Plain text."""

from collections.abc import Iterator

from wellread.convert.decoding import decode
from wellread.core.documents import Document
from wellread.core.settings import Settings
from wellread.core.sources import Resource
from wellread.text.writing import prose


def convert(resource: Resource, settings: Settings) -> Iterator[Document]:
    text = decode(resource.content, resource.charset)
    yield Document(resource.uri, "", prose(text), "text", first_line=1)
