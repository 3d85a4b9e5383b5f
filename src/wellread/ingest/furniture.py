"""Keeps the text that repeats across a source's web pages out of the library."""

from wellread.convert.furniture import learn_furniture, strip_furniture
from wellread.core.documents import Document
from wellread.ingest.cutting import Cutting
from wellread.store import documents, sources
from wellread.store.catalog import Catalog
from wellread.store.sources import Source

SAMPLE = 24  # pages


class Furniture:
    """Pages are stored as they come, and amended once enough are in to show what repeats."""

    def __init__(self, catalog: Catalog, source: Source, cutting: Cutting) -> None:
        self._catalog = catalog
        self._source_id = source.id
        self._cutting = cutting
        self._known = source.furniture
        self.pages_seen = 0

    def strip(self, document: Document) -> Document:
        if document.format != "html":
            return document
        self.pages_seen += 1
        return strip_furniture(document, self._known) if self._known else document

    def learn(self) -> int:
        """Returns the change in the number of passages."""
        with self._catalog.read() as db:
            pages = documents.web_pages(db, self._source_id)
            spread = pages[:: max(1, len(pages) // SAMPLE)]
            sample = [page for version_id in spread if (page := documents.load(db, version_id))]
        learnt = learn_furniture(sample)
        if learnt <= self._known:
            return 0
        self._known |= learnt
        with self._catalog.write() as db:
            sources.set_furniture(db, self._source_id, self._known)
        return sum(self._amend(version_id) for version_id in pages)

    def _amend(self, version_id: int) -> int:
        with self._catalog.read() as db:
            page = documents.load(db, version_id)
        if page is None or (stripped := strip_furniture(page, self._known)).markdown == page.markdown:
            return 0
        cut = self._cutting.cut(stripped)
        with self._catalog.write() as db:
            return documents.recut(db, version_id, cut, amended=True)
