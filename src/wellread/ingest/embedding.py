"""Embeds stored passages in the background, while reading goes on."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context

import filelock

from wellread.core.progress import Observer, Progress
from wellread.core.users import OWNER
from wellread.encoders import Embedder
from wellread.store import vectors
from wellread.store.catalog import Catalog

LOCK = "indexes/embedding.lock"
TURN_SECONDS = 1
PASSAGES_PER_COMMIT = 96  # keeps the workers busy, and Ctrl-C waits only a second or two


class Embedding:
    """The catalog is its queue: whatever lacks a vector is work, so an interrupted run loses none."""

    def __init__(self, catalog: Catalog, embedder: Embedder, observer: Observer) -> None:
        self._catalog = catalog
        self._embedder = embedder
        self._observer = observer
        self._news = threading.Event()
        self._draining = self._cancelled = False
        self._cursor = self._done = self._total = 0
        self.embedded = 0

    @contextmanager
    def running(self) -> Iterator[None]:
        """Leaving the block waits until every passage has its vector."""
        with ThreadPoolExecutor(1, "wellread-embedding") as thread:
            try:
                work = thread.submit(copy_context().run, self._work)  # by which an observer knows whose it is
                yield
                self._draining = True
                self.wake()
                work.result()
            finally:
                self._cancelled = True
                self.wake()

    def wake(self) -> None:
        """Call after storing passages."""
        self._news.set()

    def _work(self) -> None:
        while not self._cancelled:
            last_pass = self._draining
            if not self._take_turn():
                if last_pass:
                    return
                if not (self._draining or self._cancelled):
                    self._news.wait()

    def _take_turn(self) -> bool:
        """Whether there may be more to do. Processes take turns, or each would embed everything."""
        try:
            with filelock.FileLock(self._catalog.home / LOCK, timeout=TURN_SECONDS):
                return self._embed_some()
        except filelock.Timeout:
            return True

    def _embed_some(self) -> bool:
        name = self._embedder.name
        with self._catalog.read() as db:
            recount = self._news.is_set() or self._done >= self._total
            self._news.clear()
            waiting = vectors.unembedded(db, name, self._cursor, PASSAGES_PER_COMMIT)
            if waiting and recount:
                self._total = self._done + vectors.count_unembedded(db, name, OWNER, self._cursor)
        if not waiting:
            return False
        self._observer(Progress("Embedding", self._done, self._total))
        texts = {passage.text_hash: passage.text for passage in waiting}
        rows = self._embedder.embed_passages(list(texts.values()))
        with self._catalog.write() as db:
            vectors.save(db, name, list(texts), rows)
        self._cursor = waiting[-1].passage_id
        self._done += len(waiting)
        self.embedded += len(texts)
        if len(waiting) < PASSAGES_PER_COMMIT:
            self._total = self._done
        self._observer(Progress("Embedding", self._done, self._total))
        return True
