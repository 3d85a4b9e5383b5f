"""Embeds stored passages in the background, while reading goes on."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from typing import NamedTuple

from wellread.core.progress import Notice, Observer, Progress
from wellread.core.reports import Tally
from wellread.core.users import OWNER
from wellread.encoders import Vectors
from wellread.ingest.crew import Crew
from wellread.store import vectors
from wellread.store.batches import batches
from wellread.store.catalog import Catalog

LOCK = "embedding"
TURN_SECONDS = 1
PASSAGES_PER_COMMIT = 96  # keeps the workers busy, and Ctrl-C waits only a second or two
MOST_OUT_OF_TURN = 500  # passages, which the other process may embed too
BATCHES_FOR_EACH = 2  # of a crew's threads: one in hand, and one waiting


class _Batch(NamedTuple):
    passages: int
    text_hashes: list[str]
    rows: Callable[[], Vectors]


class Embedding:
    """The catalog is its queue: whatever lacks a vector is work, so an interrupted run loses none."""

    def __init__(
        self,
        catalog: Catalog,
        embedder: str,
        crew: Crew,
        observer: Observer,
        tally: Tally,
        on_embedded: Callable[[], object] | None,
    ) -> None:
        self._catalog, self._embedder, self._crew = catalog, embedder, crew
        self._observer, self._tally = observer, tally
        self._on_embedded = on_embedded
        self._source_ids = frozenset[int]()
        self._has_told = False
        self._news = threading.Event()
        self._draining = self._cancelled = False
        self._cursor = self._done = self._total = 0
        self._in_hand: deque[_Batch] = deque()

    @contextmanager
    def running(self) -> Iterator[None]:
        """Leaving the block waits until every passage has its vector, or is another process's to embed."""
        with ThreadPoolExecutor(1, "wellread-embedding") as thread:
            try:
                # By the context, an observer knows whose work it is.
                work = thread.submit(copy_context().run, self._keep_at_it)
                yield
                self._draining = True
                self.wake()
                work.result()
            finally:
                self._cancelled = True
                self._crew.dismiss()
                self.wake()

    def wake(self, source_id: int | None = None) -> None:
        """Call after storing passages."""
        self._source_ids |= {source_id} if source_id else set()
        self._news.set()

    def _keep_at_it(self) -> None:
        while not self._cancelled:
            last_pass = self._draining
            if self._take_turn():
                if last_pass:
                    return
                if not (self._draining or self._cancelled):
                    self._news.wait()
            elif last_pass and not self._cancelled and self._go_ahead():
                return

    def _go_ahead(self) -> bool:
        """While another process has the turn, a few of our own passages do not wait behind its many."""
        with self._catalog.read() as db:
            own = vectors.unembedded(db, self._embedder, 0, MOST_OUT_OF_TURN + 1, self._source_ids or None)
        if len(own) > MOST_OUT_OF_TURN:
            if not self._has_told:
                self._has_told = True
                self._observer(
                    Notice("Another process is embedding; waiting for it to come to these passages.")
                )
            return False
        for batch in batches({each.text_hash: each.text for each in own}.items(), PASSAGES_PER_COMMIT):
            self._store(_Batch(len(batch), list(dict(batch)), self._crew.embed([text for _, text in batch])))
        return True

    def _take_turn(self) -> bool:
        """Whether it has done all that there was. Processes take turns, or each would embed everything."""
        with self._catalog.database.lock(LOCK, TURN_SECONDS) as is_ours:
            while is_ours and not self._cancelled:
                while len(self._in_hand) < max(1, BATCHES_FOR_EACH * self._crew.width) and self._hand_out():
                    pass
                if not self._in_hand:
                    return True
                self._store(self._in_hand.popleft())
        return False

    def _hand_out(self) -> bool:
        """A short batch is left to fill while the crew has other work."""
        with self._catalog.read() as db:
            recount = self._news.is_set() or self._done >= self._total
            self._news.clear()
            waiting = vectors.unembedded(db, self._embedder, self._cursor, PASSAGES_PER_COMMIT)
            if waiting and recount:
                taken = self._done + sum(each.passages for each in self._in_hand)
                self._total = taken + vectors.count_unembedded(db, self._embedder, OWNER, self._cursor)
        if not waiting or (len(waiting) < PASSAGES_PER_COMMIT and len(self._in_hand) > self._crew.width):
            return False
        self._observer(Progress("Embedding", self._done, self._total))
        coming = {text_hash for each in self._in_hand for text_hash in each.text_hashes}
        texts = {each.text_hash: each.text for each in waiting if each.text_hash not in coming}
        self._in_hand.append(_Batch(len(waiting), list(texts), self._crew.embed(list(texts.values()))))
        self._cursor = waiting[-1].passage_id
        return True

    def _store(self, batch: _Batch) -> None:
        if batch.text_hashes:
            rows = batch.rows()
            with self._catalog.write() as db:
                vectors.save(db, self._embedder, batch.text_hashes, rows)
            if self._on_embedded:
                self._on_embedded()
        self._done += batch.passages
        self._tally.embedded += len(batch.text_hashes)
        if batch.passages < PASSAGES_PER_COMMIT and not self._in_hand:
            self._total = self._done
        self._observer(Progress("Embedding", self._done, max(self._done, self._total)))
