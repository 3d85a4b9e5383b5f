"""Has the chat model say where each passage stands in its document, for search to find it by."""

from collections.abc import Callable, Collection
from contextlib import closing
from dataclasses import dataclass
from importlib import resources

from wellread.core.documents import Document
from wellread.core.errors import ModelError
from wellread.core.progress import Observer, Progress
from wellread.encoders import Embedder
from wellread.ingest.cutter import LINE_TOKENS
from wellread.ingest.cutting import shortened
from wellread.llm import ChatModel, Message
from wellread.store import changes, context_lines, documents, vectors
from wellread.store.catalog import Catalog
from wellread.store.context_lines import Unlined
from wellread.text import inline
from wellread.text.sentences import sentence_spans

TASK = "Writing context lines"
# Characters. On a CPU the prompt is most of the cost, so these were chosen for speed, not tuned for quality.
_OPENING, _PASSAGE = 200, 320
_OPENING_SOURCE = 2000  # of Markdown, most of which may be link targets


@dataclass(frozen=True, slots=True)
class LineWriter:
    """The catalog is its queue, and each line is committed with its vector, so stopping loses one at most."""

    catalog: Catalog
    embedder: Embedder
    chat_model: Callable[[], ChatModel | None]
    observer: Observer

    def run(self, source_uris: Collection[str] | None) -> int:
        """Write what these sources lack, or all. Returns how many passages it embedded."""
        with self.catalog.read() as db:
            waiting = context_lines.waiting(db, source_uris)
        if not waiting:
            return 0
        model = self.chat_model()
        if model is None:
            raise ModelError(
                "The text is stored, but there is no chat model to write its context lines; "
                "see `wellread doctor`, then run this again."
            )
        done = embedded = 0
        total = sum(waiting.values())
        self.observer(Progress(TASK, done, total))
        for version_id in waiting:
            with self.catalog.read() as db:
                document = documents.load(db, version_id)
                passages = context_lines.unlined(db, version_id)
            if document is None:  # another process has replaced or removed it
                continue
            for passage in passages:
                embedded += self._save(passage, _ask(model, _prompt(document, passage)))
                done += 1
                self.observer(Progress(TASK, min(done, total), total))
        return embedded

    def _save(self, passage: Unlined, line: str) -> bool:
        """Whether it was embedded anew."""
        line = shortened(line, passage.context, passage.text, self.embedder)
        vector = self.embedder.embed_passages([passage.embedded_text(line)]) if line else None
        with self.catalog.write() as db:
            text_hash = context_lines.save(db, passage, line)
            if text_hash and vector is not None:
                changes.log(db, "stored", [passage.document_id])
                vectors.save(db, self.embedder.name, [text_hash], vector)
        return vector is not None


def _prompt(document: Document, passage: Unlined) -> str:
    """The document's part comes first, so that the model reads it once for all the passages."""
    opening = _start(inline.plain(document.markdown[:_OPENING_SOURCE]), _OPENING)
    text = _start(passage.text, _PASSAGE)
    about = document.title if text.startswith(opening.removesuffix("…")) else f"{document.title}: {opening}"
    place = "" if passage.context == document.title else f"{passage.context}: "
    template = resources.files(__package__).joinpath("context_line.md").read_text(encoding="utf-8").strip()
    return template.format(document=_start(about, 2 * _OPENING), passage=place + text)


def _ask(model: ChatModel, prompt: str) -> str:
    """The first sentence of the reply, on one line."""
    reply = ""
    with closing(model.stream([Message("user", prompt)], LINE_TOKENS)) as pieces:
        for piece in pieces:
            if isinstance(piece, str):
                reply += piece
            elif piece.cut_off:  # perhaps in mid-word
                reply = reply.rpartition(" ")[0] or reply
            if len(sentences := sentence_spans(reply)) > 1:
                reply = reply[: sentences[0][1]]
                break
    return " ".join("".join(each if each.isprintable() else " " for each in reply).split())


def _start(text: str, characters: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= characters else f"{text[:characters]}…"
