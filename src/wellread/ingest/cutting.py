"""Cuts documents to suit the embedder, and cuts stored ones again when that changes."""

from functools import cached_property

from wellread.core.documents import Document, Passage
from wellread.core.progress import Observer, Progress
from wellread.core.settings import Settings
from wellread.encoders import Embedder
from wellread.store import context_lines, documents
from wellread.store.catalog import Catalog
from wellread.store.documents import Cut
from wellread.text import chunking

LINE_TOKENS = 32  # of the embedder's window, kept for a context line: one sentence


class Cutting:
    """Loads the tokenizer only when there is something to cut.

    A document that was once cut with room for context lines always is, whatever the setting is later,
    so that its unchanged passages stay the same and keep their lines.
    """

    def __init__(self, catalog: Catalog, embedder: Embedder, settings: Settings) -> None:
        self._catalog = catalog
        self._embedder = embedder
        self._settings = settings
        self._name = f"{chunking.VERSION} {settings.passage_tokens} {settings.overlap_tokens} {embedder.name}"

    def cut(self, document: Document) -> Cut:
        had_room = document.uri in self._with_room
        if not (had_room or self._settings.context_lines):
            return Cut(document, self._chunker(0).cut(document), self._name)
        passages = self._chunker(min(LINE_TOKENS, self._embedder.window // 4)).cut(document)
        lines = self._kept_lines(document, passages) if had_room else []
        return Cut(document, passages, context_lines.WITH_ROOM + self._name, lines)

    def bring_up_to_date(self, observer: Observer, source_id: int | None = None) -> int:
        """Works from the stored text, so nothing is fetched. Returns how many passages it wrote."""
        with self._catalog.read() as db:
            stale = documents.cut_otherwise(db, self._will_do, source_id)
        written = 0
        for done, version_id in enumerate(stale, 1):
            with self._catalog.read() as db:
                document = documents.load(db, version_id)
            if document:
                cut = self.cut(document)
                with self._catalog.write() as db:
                    documents.recut(db, version_id, cut)
                written += len(cut.passages)
            observer(Progress("Cutting passages", done, len(stale)))
        return written

    def _will_do(self, cutting: str) -> bool:
        """Lines that nothing would write again are given up only for another embedder, which has to cut."""
        if self._settings.context_lines:
            return cutting == context_lines.WITH_ROOM + self._name
        if cutting.startswith(context_lines.WITH_ROOM):
            return cutting.endswith(f" {self._embedder.name}")
        return cutting == self._name

    def _kept_lines(self, document: Document, passages: list[Passage]) -> list[tuple[Passage, str]]:
        with self._catalog.read() as db:
            written = context_lines.written(db, document.uri)
        return [
            (passage, shortened(line, passage.context, passage.text, self._embedder))
            for passage in passages
            if (line := written.get(passage.embedded_text)) is not None
        ]

    def _chunker(self, room: int) -> chunking.Chunker:
        size = min(self._settings.passage_tokens, self._embedder.window - room) - self._embedder.overhead
        return chunking.Chunker(
            self._embedder.count_tokens, size, min(self._settings.overlap_tokens, size // 2)
        )

    @cached_property
    def _with_room(self) -> frozenset[str]:
        with self._catalog.read() as db:
            return context_lines.documents_with_room(db)


def shortened(line: str, context: str, text: str, embedder: Embedder) -> str:
    """As much of a context line as fits the window with its passage. Chat models count tokens otherwise."""
    most = embedder.window - embedder.overhead
    while line and embedder.count_tokens([f"{context}\n{line}\n{text}"])[0] > most:
        line = line.rpartition(" ")[0] or line[:-1]  # not every script has spaces
    return line
