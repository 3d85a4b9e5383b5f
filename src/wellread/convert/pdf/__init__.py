"""PDF to Markdown.

A PDF only says where to draw each glyph, so its structure is worked out in steps: `words` and
`phrases` from the glyphs, `ruled_tables`, then `furniture` dropped, `columns` put in reading order,
`aligned_tables`, `blocks`, `headings`, and at last `markdown`.
"""

from collections.abc import Iterator

from wellread.core.documents import Document
from wellread.core.settings import Settings
from wellread.core.sources import Resource


def convert(resource: Resource, settings: Settings) -> Iterator[Document]:
    # Images share the layout steps, and should not pay for loading PDFium.
    from wellread.convert.pdf.reading import read_pdf

    yield read_pdf(resource, settings)
