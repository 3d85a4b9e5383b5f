"""What search asks of a vector index: files in the home, or pgvector for a shared catalog."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol, cast

import numpy as np
from numpy.typing import NDArray

from wellread.store.access import Scope
from wellread.store.catalog import Catalog

if TYPE_CHECKING:
    from wellread.store.shared.database import Postgres

PATIENCE_SECONDS = 1.0  # of a search, with an index that is behind; enough for all but a rebuild


class VectorIndex(Protocol):
    """It follows the change log. One process at a time writes it, and the others search its last commit."""

    def size(self) -> int:
        """How many passages a search would find in it."""

    def search(self, query: NDArray[np.float32], limit: int, scope: Scope) -> dict[int, float]:
        """The nearest passages with their cosines, nearest first."""

    def rows(self, passage_ids: Sequence[int]) -> dict[int, NDArray[np.float32]]:
        """The vectors of those passages that have one."""

    def catch_up(self) -> int:
        """However long that takes. Returns how many passages it then holds."""

    def shed(self) -> None:
        """Erase the vectors of deleted passages."""

    def is_sound(self) -> bool:
        """Whether it holds what it takes itself to hold. It reads all of it."""

    def rebuild(self) -> None: ...


def open_vector_index(catalog: Catalog, embedder: str) -> VectorIndex:
    if catalog.is_shared:
        from wellread.store.shared.vector_index import SharedVectorIndex

        return SharedVectorIndex(cast("Postgres", catalog.database), embedder)
    from wellread.store.local_vector_index import LocalVectorIndex

    return LocalVectorIndex(catalog, embedder)
