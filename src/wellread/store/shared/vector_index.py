"""The one vector index of a shared catalog. It follows the change log, on whichever replica is first."""

import math
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, text

from wellread.core.errors import StorageError
from wellread.store import changes, vectors
from wellread.store.access import Scope
from wellread.store.catalog import BUSY_SECONDS
from wellread.store.changes import ALL_CHANGES, Watermark
from wellread.store.shared import vector_table
from wellread.store.shared.database import Postgres
from wellread.store.vector_index import PATIENCE_SECONDS

CHANGES_PER_COMMIT = 20
REBUILD_SHARE = 0.5  # of the index; beyond it, a graph that is built at once beats one grown row by row
REST_SECONDS = 20.0  # in which searches leave a long backlog alone
_LOCK = "vector index"


@dataclass(frozen=True, slots=True)
class _State:
    embedder: str
    dimensions: int
    size: int
    change: int
    at: str

    @property
    def mark(self) -> Watermark:
        return Watermark(self.change, self.at)


class SharedVectorIndex:
    """A search brings it forward for a moment at most. Whoever stored the vectors does the rest."""

    def __init__(self, database: Postgres, embedder: str) -> None:
        self._database, self._embedder = database, embedder
        self._resting_until = 0.0

    def size(self) -> int:
        return state.size if (state := self._followed(PATIENCE_SECONDS)) else 0

    def search(self, query: NDArray[np.float32], limit: int, scope: Scope) -> dict[int, float]:
        if not ((state := self._followed(PATIENCE_SECONDS)) and state.size and limit > 0):
            return {}
        vectors.check_dimensions(self._embedder, state.dimensions, len(query))
        with self._database.aside() as db:  # an older view would find a rebuilt table empty
            return vector_table.nearest(db, query, min(limit, state.size), scope)

    def rows(self, passage_ids: Sequence[int]) -> dict[int, NDArray[np.float32]]:
        with self._database.read() as db:
            return {
                passage_id: row
                for matrix in vectors.load(db, self._embedder, passage_ids)
                for passage_id, row in zip(matrix.passage_ids.tolist(), matrix.rows, strict=True)
            }

    def catch_up(self) -> int:
        return state.size if (state := self._followed(None)) else 0

    def shed(self) -> None:
        self.catch_up()

    def is_sound(self) -> bool:
        self.catch_up()
        with self._database.read() as db:
            if not ((state := self._state(db)) and state.mark == changes.latest(db, ALL_CHANGES)):
                return True  # it is being written, so nothing can be told
            return vector_table.holds_just(db, state.dimensions, vectors.load(db, self._embedder))

    def rebuild(self) -> None:
        with self._database.lock(_LOCK, BUSY_SECONDS) as is_ours:
            if not is_ours:
                raise StorageError(
                    "Another process is writing the vector index; try again when it has finished."
                )
            self._rebuild()

    def _followed(self, seconds: float | None) -> _State | None:
        """As far as it gets in that time, or with None to where the log now ends."""
        deadline = time.monotonic() + (seconds or math.inf)
        with self._database.read() as db:
            state, end = self._state(db), changes.latest(db, ALL_CHANGES)
            is_resting = seconds and time.monotonic() < self._resting_until
            if (state and (state.mark == end or is_resting)) or not self._is_in_use(db):
                return state
        with self._database.lock(_LOCK, 0 if seconds and state else BUSY_SECONDS) as is_ours:
            with self._database.read() as db:
                state = self._state(db)
                is_afresh = is_ours and self._needs_rebuilding(db, state, is_patient=seconds is None)
            if is_afresh:
                return self._rebuild()
            while is_ours and state and state.change < end.change:
                if time.monotonic() > deadline:
                    self._resting_until = time.monotonic() + REST_SECONDS
                    break
                state = self._step()
        return state

    def _needs_rebuilding(self, db: Connection, state: _State | None, is_patient: bool) -> bool:
        if not (state and changes.has(db, state.mark)):
            return True
        if not state.size:  # its table has no width yet
            return True
        return is_patient and vectors.count_changed(db, state.change) > REBUILD_SHARE * state.size

    def _step(self) -> _State | None:
        with self._database.aside() as index, self._database.read() as db:
            if (state := self._state_to_change(index)) is None:
                return None
            changed, mark = changes.following(db, state.mark, CHANGES_PER_COMMIT)
            present, held = vectors.stamps(db, self._embedder, changed), vector_table.stamps(index, changed)
            gone = vector_table.drop(index, [held[stamp] for stamp in held.keys() - present.keys()])
            new = sorted(present[stamp] for stamp in present.keys() - held.keys())
            size = state.size - gone + vector_table.add(index, vectors.load(db, self._embedder, new))
            return _saved(index, replace(state, size=size, change=mark.change, at=mark.at))

    def _rebuild(self) -> _State | None:
        with self._database.aside() as index:
            self._state_to_change(index)
            with self._database.read() as db:
                if not self._is_in_use(db):
                    return None
                mark, dimensions = changes.latest(db, ALL_CHANGES), vectors.dimensions(db, self._embedder)
                size = vector_table.replace(index, dimensions, vectors.load(db, self._embedder))
            state = _saved(index, _State(self._embedder, dimensions, size, mark.change, mark.at))
        self._database.settle()
        return state

    def _state_to_change(self, index: Connection) -> _State | None:
        """A restart frees the advisory lock under its holder, so each change also takes this one."""
        index.exec_driver_sql("LOCK vector_index IN EXCLUSIVE MODE")
        return self._state(index)

    def _state(self, db: Connection) -> _State | None:
        built = text(f"SELECT * FROM vector_index WHERE to_regclass('{vector_table.TABLE}') IS NOT NULL")
        row = db.execute(built).first()
        return _State(*row) if row and row.embedder == self._embedder else None

    def _is_in_use(self, db: Connection) -> bool:
        """A replica that still has an earlier embedder must leave the index alone."""
        return vectors.embedder_in_use(db) in (None, self._embedder)


def _saved(index: Connection, state: _State) -> _State:
    index.exec_driver_sql("DELETE FROM vector_index")
    new = text("INSERT INTO vector_index VALUES (:embedder, :dimensions, :size, :change, :at)")
    index.execute(new, asdict(state))
    return state
