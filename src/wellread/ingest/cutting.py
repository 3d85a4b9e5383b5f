"""Cuts documents to suit the embedder, and cuts stored ones again when that changes."""

from functools import cached_property

from wellread.core.documents import Document
from wellread.core.progress import Observer, Progress
from wellread.core.settings import Settings
from wellread.encoders import Embedder
from wellread.store import documents
from wellread.store.catalog import Catalog
from wellread.store.documents import Cut
from wellread.text import chunking


class Cutting:
    """Loads the tokenizer only when there is something to cut."""

    def __init__(self, embedder: Embedder, settings: Settings) -> None:
        self._embedder = embedder
        self._settings = settings
        self.name = f"{chunking.VERSION} {settings.passage_tokens} {settings.overlap_tokens} {embedder.name}"

    def cut(self, document: Document) -> Cut:
        return Cut(document, self._chunker.cut(document), self.name)

    def bring_up_to_date(self, catalog: Catalog, observer: Observer, source_id: int | None = None) -> int:
        """Works from the stored text, so nothing is fetched. Returns how many passages it wrote."""
        with catalog.read() as db:
            stale = documents.cut_otherwise(db, self.name, source_id)
        written = 0
        for done, version_id in enumerate(stale, 1):
            with catalog.read() as db:
                document = documents.load(db, version_id)
            if document:
                cut = self.cut(document)
                with catalog.write() as db:
                    documents.recut(db, version_id, cut)
                written += len(cut.passages)
            observer(Progress("Cutting passages", done, len(stale)))
        return written

    @cached_property
    def _chunker(self) -> chunking.Chunker:
        size = min(self._settings.passage_tokens, self._embedder.window) - self._embedder.overhead
        return chunking.Chunker(
            self._embedder.count_tokens, size, min(self._settings.overlap_tokens, size // 2)
        )
