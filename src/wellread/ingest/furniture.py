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
        self.known = source.furniture
        self.pages_seen = 0
        with catalog.read() as db:
            self._is_unfinished = sources.is_furniture_due(db, source.id)

    def resume(self) -> int:
        """A reading that was killed may have left pages unamended. Like the others, it returns the change
        in the number of passages."""
        return self._amend_all() if self._is_unfinished and self.known else 0

    def strip(self, document: Document, stripped_of: frozenset[str]) -> Document:
        if document.format != "html":
            return document
        if not (self.pages_seen or self._is_unfinished):
            self._note_due(True)
        self.pages_seen += 1
        return document if stripped_of == self.known else strip_furniture(document, self.known)

    def learn(self) -> int:
        with self._catalog.read() as db:
            pages = documents.web_pages(db, self._source_id)
            spread = pages[:: max(1, len(pages) // SAMPLE)]
            sample = [page for version_id in spread if (page := documents.load(db, version_id))]
        learnt = learn_furniture(sample)
        if learnt <= self.known:
            return 0
        self.known |= learnt
        with self._catalog.write() as db:
            sources.set_furniture(db, self._source_id, self.known)
        return self._amend_all()

    def finish(self) -> int:
        if not (self.pages_seen or self._is_unfinished):
            return 0
        change = self.learn()
        self._note_due(False)
        return change

    def _note_due(self, is_due: bool) -> None:
        with self._catalog.write() as db:
            sources.set_furniture_due(db, self._source_id, is_due)

    def _amend_all(self) -> int:
        with self._catalog.read() as db:
            pages = documents.web_pages(db, self._source_id)
        return sum(self._amend(version_id) for version_id in pages)

    def _amend(self, version_id: int) -> int:
        with self._catalog.read() as db:
            page = documents.load(db, version_id)
        if page is None or (stripped := strip_furniture(page, self.known)).markdown == page.markdown:
            return 0
        cut = self._cutting.cut(stripped)
        with self._catalog.write() as db:
            return documents.recut(db, version_id, cut, amended=True)
