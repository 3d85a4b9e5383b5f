"""The index of keywords and of the graph's edges, following the change log. It can be deleted at any time."""

import json
import shutil
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tantivy import Document, Index, IndexWriter, Query, Searcher

from wellread.core.errors import StorageError
from wellread.core.users import OWNER
from wellread.store import changes, index_entries, locks, nodes, passages, removal
from wellread.store.access import Scope
from wellread.store.catalog import BUSY_SECONDS, Catalog
from wellread.store.changes import TEXT_CHANGES, Watermark
from wellread.store.index_entries import schema
from wellread.store.postings import Postings

FOLDER = "keywords-2"  # raise the number when the terms, the names or the schema change
DELETED_SHARE = 0.2  # deleted passages still count in BM25, and only a rebuild clears them
_SEGMENT_FILES = {".idx", ".pos", ".term", ".store", ".fast", ".fieldnorm", ".del"}
_WRITER_BYTES = 48_000_000
_WATERMARK = -1  # tantivy has no commit payload, so the watermark is a document with this id


class KeywordIndex:
    """One process at a time writes it. The others search its last commit."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._folder = catalog.indexes / FOLDER
        self._lock = threading.Lock()
        self._searcher: Searcher | None = None
        self._mark: Watermark | None = None

    def postings(self, scope: Scope) -> Postings | None:
        """None while another process is still making the first commit."""
        searcher = self._caught_up()
        return Postings(searcher, scope) if searcher else None

    def catch_up(self) -> int:
        """Returns how many passages it then holds."""
        searcher = self._caught_up()
        return searcher.num_docs - 1 if searcher else 0

    def is_sound(self) -> bool:
        """By the checksum that tantivy ends each file with, and does not itself compare; and by its size."""
        held = self.catch_up()
        with self._catalog.read() as db:
            if self._mark == changes.latest(db, TEXT_CHANGES) and held != passages.count(db, OWNER):
                return False
        with self._lock, self._writing(BUSY_SECONDS) as ours:
            segments = (file for file in self._folder.glob("*.*") if file.suffix in _SEGMENT_FILES)
            return not ours or all(map(_is_whole, segments))

    def rebuild(self) -> None:
        with self._lock, self._writing(BUSY_SECONDS) as ours:
            if not ours:
                raise locks.busy(self._folder)
            self._write(afresh=True)

    def _caught_up(self) -> Searcher | None:
        with self._lock:
            with self._catalog.read() as db:
                latest = changes.latest(db, TEXT_CHANGES)
            if self._mark != latest:
                self._open()
            if self._mark != latest:
                # With no commit at all to fall back on, the other writer is worth waiting for.
                with self._writing(BUSY_SECONDS if self._mark is None else 0) as ours:
                    if ours:
                        self._write()
            return self._searcher

    def _open(self) -> Index | None:
        """Take up the last commit, if there is a sound one."""
        self._searcher = self._mark = None
        try:
            index = Index.open(str(self._folder))
            index.config_reader("manual")
            searcher = index.searcher()
            for _, address in searcher.search(Query.term_query(schema(), "document", _WATERMARK), 1).hits:
                self._mark = Watermark(*json.loads(searcher.doc(address)["watermark"][0]))
                self._searcher = searcher
                return index
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException:  # noqa: BLE001 (a damaged file can make tantivy panic, which is no `Exception`)
            return None
        return None

    @contextmanager
    def _writing(self, wait: float) -> Iterator[bool]:
        try:
            with locks.turn_to_write(self._folder, wait) as ours:
                yield ours
        except (ValueError, OSError) as error:  # tantivy reports its I/O errors as ValueError
            raise StorageError(
                f"Cannot write the keyword index in {self._folder} ({' '.join(str(error).split())[:160]}); "
                "if the disk is full, free some space, and otherwise run `wellread reindex`."
            ) from error

    def _write(self, afresh: bool = False) -> None:
        index = None if afresh else self._open()
        with self._catalog.read() as db:
            latest = changes.latest(db, TEXT_CHANGES)
            if index and self._mark == latest:
                return
            changed = changes.since(db, self._mark, TEXT_CHANGES) if index and self._mark else None
            writer = (index or self._create()).writer(_WRITER_BYTES, num_threads=1)
            try:
                writer.garbage_collect_files()  # what a killed writer left would collide with ours
                # Only a rebuild takes an erased document's words out of the dictionary.
                if changed is None or self._worn(changed) or removal.any_erased(db, changed):
                    changed = None
                    writer.delete_all_documents()
                _replace(writer, changed, nodes.placed(db, changed), latest)
            finally:
                writer.wait_merging_threads()
        self._open()

    def _create(self) -> Index:
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir()
        return Index(schema(), str(self._folder))

    def _worn(self, changed: list[int]) -> bool:
        """Whether too much of the index would be deleted passages once these documents are replaced."""
        if self._searcher is None:
            return True
        segments = json.loads((self._folder / "meta.json").read_text())["segments"]
        written = sum(segment["max_doc"] for segment in segments)
        going = self._searcher.search(Query.term_set_query(schema(), "document", changed), 1).count  # type: ignore[attr-defined]
        return bool(written - self._searcher.num_docs + going > DELETED_SHARE * written)


def _is_whole(file: Path) -> bool:
    """A file is its content, a JSON footer, the footer's length, and four bytes more."""
    try:
        data = memoryview(file.read_bytes())
        end = len(data) - 8 - int.from_bytes(data[-8:-4], "little")
        return bool(json.loads(bytes(data[end:-8]))["crc"] == zlib.crc32(data[:end]))
    except (OSError, ValueError, KeyError, TypeError):
        return False


def _replace(
    writer: IndexWriter, document_ids: list[int] | None, new: Iterator[nodes.Placed], mark: Watermark
) -> None:
    if document_ids is not None:
        writer.delete_documents_by_query(
            Query.term_set_query(schema(), "document", [_WATERMARK, *document_ids])
        )
    for passage in new:
        writer.add_document(index_entries.entry(passage))
    entry = Document()
    entry.add_integer("document", _WATERMARK)
    entry.add_text("watermark", json.dumps([mark.change, mark.at]))
    writer.add_document(entry)
    writer.commit()
