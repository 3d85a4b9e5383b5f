"""The vectors in memory, following the change log. Search is an exact scan."""

import threading
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wellread.store import changes, vectors
from wellread.store.access import Scope
from wellread.store.catalog import Catalog
from wellread.store.changes import ALL_CHANGES, Watermark
from wellread.store.vectors import Matrix


class VectorIndex:
    def __init__(self, catalog: Catalog, embedder: str) -> None:
        self._catalog = catalog
        self._embedder = embedder
        self._lock = threading.Lock()
        self._mark = Watermark()
        self._matrix: Matrix | None = None

    def is_empty(self) -> bool:
        matrix = self._caught_up()
        return matrix is None or not len(matrix.rows)

    def search(self, query: NDArray[np.float32], limit: int, scope: Scope) -> dict[int, float]:
        """The nearest passages with their cosines, nearest first."""
        matrix = self._caught_up()
        if matrix is None:
            return {}
        ids, cosines = matrix.passage_ids, matrix.rows @ query
        if scope is not None:
            allowed = np.isin(matrix.document_ids, np.fromiter(scope, np.int64))
            ids, cosines = ids[allowed], cosines[allowed]
        best = np.argpartition(-cosines, limit)[:limit] if limit < len(ids) else np.arange(len(ids))
        best = best[np.lexsort((ids[best], -cosines[best]))]
        return dict(zip(ids[best].tolist(), cosines[best].tolist(), strict=True))

    def rows(self, passage_ids: Sequence[int]) -> dict[int, NDArray[np.float32]]:
        """The vectors of those passages that have one."""
        matrix = self._caught_up()
        if matrix is None:
            return {}
        found = np.flatnonzero(np.isin(matrix.passage_ids, passage_ids))
        return dict(zip(matrix.passage_ids[found].tolist(), matrix.rows[found], strict=True))

    def _caught_up(self) -> Matrix | None:
        with self._lock, self._catalog.read() as db:
            latest = changes.latest(db, ALL_CHANGES)
            if latest != self._mark:
                changed = changes.since(db, self._mark, ALL_CHANGES)
                fresh = vectors.load(db, self._embedder, changed)
                self._matrix = fresh if changed is None else _replace(self._matrix, changed, fresh)
                self._mark = latest
            return self._matrix


def _replace(old: Matrix | None, document_ids: list[int], fresh: Matrix | None) -> Matrix | None:
    """A new matrix, so that searches under way keep theirs."""
    if old is None:
        return fresh
    kept = ~np.isin(old.document_ids, document_ids)
    old = Matrix(old.passage_ids[kept], old.document_ids[kept], old.rows[kept])
    if fresh is None:
        return old
    return Matrix(
        np.concatenate([old.passage_ids, fresh.passage_ids]),
        np.concatenate([old.document_ids, fresh.document_ids]),
        np.concatenate([old.rows, fresh.rows]),
    )
