"""Cuts documents as the library needs them, and cuts stored ones again when the settings change."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from wellread.core.documents import Document, Passage
from wellread.core.progress import Observer, Progress
from wellread.core.settings import Settings
from wellread.encoders import Embedder
from wellread.ingest.cutter import DocumentCutter
from wellread.store import context_lines, documents
from wellread.store.catalog import Catalog
from wellread.store.documents import Cut


class Cutting:
    """A document that was once cut with room for context lines always is, whatever the setting is later.

    So its unchanged passages stay the same and keep their lines.
    """

    def __init__(self, catalog: Catalog, embedder: Embedder, settings: Settings) -> None:
        self._catalog = catalog
        self._embedder = embedder
        self._settings = settings
        self._cutter = DocumentCutter(embedder, settings)
        self._name = self._cutter.name

    def cut(self, document: Document, made: Cut | None = None) -> Cut:
        """One that was `made` elsewhere, without the catalog, is used if it is what this would make."""
        had_room = document.uri in self._with_room
        with_room = had_room or self._settings.context_lines
        if not (made and made.document is document and with_room == self._settings.context_lines):
            made = self._cutter.cut(document, with_room)
        return replace(made, lines=self._kept_lines(document, made.passages)) if had_room else made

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

    def _kept_lines(self, document: Document, passages: Sequence[Passage]) -> list[tuple[Passage, str]]:
        with self._catalog.read() as db:
            written = context_lines.written(db, document.uri)
        return [
            (passage, shortened(line, passage.context, passage.text, self._embedder))
            for passage in passages
            if (line := written.get(passage.embedded_text)) is not None
        ]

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
