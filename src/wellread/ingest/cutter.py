"""Cuts a document to suit the embedder."""

from wellread.core.documents import Document
from wellread.core.settings import Settings
from wellread.encoders import Embedder
from wellread.store.context_lines import WITH_ROOM
from wellread.store.documents import Cut
from wellread.text import chunking

LINE_TOKENS = 32  # of the embedder's window, kept for a context line: one sentence


class DocumentCutter:
    """Loads the tokenizer only when there is something to cut."""

    def __init__(self, embedder: Embedder, settings: Settings) -> None:
        self._embedder = embedder
        self._settings = settings
        self.name = f"{chunking.VERSION} {settings.passage_tokens} {settings.overlap_tokens} {embedder.name}"

    def cut(self, document: Document, with_room: bool) -> Cut:
        """`with_room` for a context line in each passage."""
        room = min(LINE_TOKENS, self._embedder.window // 4) * with_room
        size = min(self._settings.passage_tokens, self._embedder.window - room) - self._embedder.overhead
        chunker = chunking.Chunker(
            self._embedder.count_tokens, size, min(self._settings.overlap_tokens, size // 2)
        )
        return Cut(document, chunker.cut(document), WITH_ROOM * with_room + self.name)
