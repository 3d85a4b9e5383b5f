"""The vector index as files in the home, following the change log. Its folder can be deleted at any time."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from wellread.core.errors import StorageError
from wellread.store import changes, locks, vectors
from wellread.store.access import Scope
from wellread.store.catalog import BUSY_SECONDS, Catalog
from wellread.store.changes import ALL_CHANGES
from wellread.store.vector_files import Manifest, Snapshot, Writer
from wellread.store.vector_index import PATIENCE_SECONDS
from wellread.store.vector_search import nearest

FOLDER = "vectors-1"  # raise the number when the files or the codes change
GONE_SHARE = 0.2  # rows of deleted passages are still scanned, and only a rebuild clears them


class LocalVectorIndex:
    """Exact while that is fast, then by compressed codes with rescoring."""

    def __init__(self, catalog: Catalog, embedder: str) -> None:
        self._catalog = catalog
        self._embedder = embedder
        self._folder = catalog.indexes / FOLDER
        self._lock = threading.Lock()
        self._snapshot: Snapshot | None = None

    def size(self) -> int:
        return self.catch_up()

    def search(self, query: NDArray[np.float32], limit: int, scope: Scope) -> dict[int, float]:
        if not ((snapshot := self._caught_up()) and snapshot.manifest.rows):
            return {}
        vectors.check_dimensions(self._embedder, snapshot.manifest.dimensions, len(query))
        return nearest(snapshot, query, limit, scope)

    def rows(self, passage_ids: Sequence[int]) -> dict[int, NDArray[np.float32]]:
        if not (snapshot := self._caught_up()):
            return {}
        places = snapshot.find(np.fromiter(passage_ids, np.int64))
        return dict(zip(snapshot.passage_ids[places].tolist(), snapshot.read(places), strict=True))

    def catch_up(self) -> int:
        snapshot = self._caught_up()
        return snapshot.manifest.rows - snapshot.manifest.gone if snapshot else 0

    def shed(self) -> None:
        self.rebuild()

    def is_sound(self) -> bool:
        with self._catalog.read() as db:
            snapshot = self._caught_up()
            if not (snapshot and snapshot.manifest.mark == changes.latest(db, ALL_CHANGES)):
                return True  # it is being written, so nothing can be told
            for matrix in vectors.load(db, self._embedder):
                if not np.array_equal(snapshot.read(snapshot.find(matrix.passage_ids)), matrix.rows):
                    return False
        return True

    def rebuild(self) -> None:
        with self._lock, self._writing(BUSY_SECONDS) as ours:
            if not ours:
                raise locks.busy(self._folder)
            self._snapshot = self._write(None)

    def _caught_up(self) -> Snapshot | None:
        with self._lock:
            with self._catalog.read() as db:
                latest = changes.latest(db, ALL_CHANGES)
            if not (self._snapshot and self._snapshot.manifest.mark == latest):
                self._snapshot = self._last_commit()
            if not (self._snapshot and self._snapshot.manifest.mark == latest):
                # With no commit at all to fall back on, the other writer is worth a long wait.
                with self._writing(PATIENCE_SECONDS if self._snapshot else BUSY_SECONDS) as ours:
                    if ours:
                        self._snapshot = self._write(self._last_commit())
            return self._snapshot

    def _last_commit(self) -> Snapshot | None:
        return Snapshot.open(self._folder, self._embedder)

    @contextmanager
    def _writing(self, wait: float) -> Iterator[bool]:
        try:
            with locks.turn_to_write(self._folder, wait) as ours:
                yield ours
        except OSError as error:
            raise StorageError(
                f"Cannot write the vector index in {self._folder} ({error.strerror or error}); "
                "check its permissions and the disk's free space."
            ) from error

    def _write(self, last: Snapshot | None) -> Snapshot:
        with self._catalog.read() as db:
            latest = changes.latest(db, ALL_CHANGES)
            if last and last.manifest.mark == latest:
                return last
            if not (writer := last and self._amended(db, last)):
                writer = Writer(self._folder, Manifest(self._embedder))
                for matrix in vectors.load(db, self._embedder):
                    writer.add(matrix)
        return writer.commit(latest)

    def _amended(self, db: Connection, last: Snapshot) -> Writer | None:
        """A writer that has the changes since `last`, unless it is better to start afresh."""
        changed = changes.since(db, last.manifest.mark, ALL_CHANGES)
        if changed is None:
            return None
        # A long document is embedded in many steps, and each must add only its own rows.
        present = vectors.stamps(db, self._embedder, changed)
        places = np.flatnonzero(np.isin(last.document_ids, changed) & last.alive)
        held = dict(zip(last.stamps[places].tolist(), places.tolist(), strict=True))
        gone = np.array([place for stamp, place in held.items() if stamp not in present], np.intp)
        new = sorted(passage_id for stamp, passage_id in present.items() if stamp not in held)
        if last.manifest.gone + len(gone) > GONE_SHARE * last.manifest.rows:
            return None
        writer = Writer(self._folder, last.manifest)
        writer.drop(gone)
        for matrix in vectors.load(db, self._embedder, new):
            writer.add(matrix)
        return writer
