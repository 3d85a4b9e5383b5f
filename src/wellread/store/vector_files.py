"""The vector index on disk: arrays that only ever grow, and a manifest of how much of each counts.

The manifest is replaced last, in one step, so a writer that dies leaves nothing that a reader would see.
A rebuild starts a new generation of files, and searches under way keep the old one open.
"""

import json
import os
import shutil
import sys
import threading
import uuid
import weakref
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from wellread.store import vector_codes
from wellread.store.changes import Watermark
from wellread.store.vector_codes import Blocks, Floats
from wellread.store.vectors import Matrix

EXACT_NUMBERS = 20_000_000  # 52,000 rows of 384: an exact scan of about 3 ms, in 80 MB
_MANIFEST = "manifest.json"
_ID, _FLOAT = np.dtype("<i8"), np.dtype("<f4")

Places = NDArray[np.intp]
"""Row numbers in the files."""


@dataclass(frozen=True, slots=True)
class Manifest:
    embedder: str
    mark: Watermark = field(default_factory=Watermark)
    generation: str = field(default_factory=lambda: uuid.uuid4().hex)
    dimensions: int = 0
    rows: int = 0
    gone: int = 0  # rows whose passages have been deleted or embedded anew
    blocks: int = 0  # of codes, for the first rows

    @property
    def coded(self) -> int:
        return self.blocks * vector_codes.BLOCK_ROWS


class Snapshot:
    """One commit, which later ones leave alone."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.manifest = manifest
        self._folder = folder / manifest.generation
        rows, coded, dimensions = manifest.rows, manifest.coded, manifest.dimensions
        self.passage_ids: NDArray[np.int64] = self._map("passages", _ID, rows)
        self.document_ids: NDArray[np.int64] = self._map("documents", _ID, rows)
        self.stamps: NDArray[np.int64] = self._map("stamps", _ID, rows)
        self.alive = np.ones(rows, np.bool_)
        self.alive[self._map("gone", _ID, manifest.gone)] = False
        self.blocks: Blocks = self._map("codes", vector_codes.block_type(dimensions), manifest.blocks)
        self.rotation: Floats = self._map(
            "rotation", _FLOAT, dimensions if coded else 0, vector_codes.bits_for(dimensions)
        )
        self.uncoded: Floats = self._map("rows", _FLOAT, rows - coded, dimensions, skip=coded * dimensions)
        if coded:  # their rows are read and not mapped, or searches would bring them all into memory in time
            self._file = (self._folder / "rows").open("rb", buffering=0)
            self._seeking = threading.Lock()
            weakref.finalize(self, self._file.close)

    @classmethod
    def open(cls, folder: Path, embedder: str) -> Self | None:
        """The last commit, if there is a sound one for this embedder."""
        manifest = _last_manifest(folder)
        try:
            return cls(folder, manifest) if manifest and manifest.embedder == embedder else None
        except (OSError, ValueError, IndexError):
            return None

    def read(self, places: Places) -> Floats:
        rows = np.empty((len(places), self.manifest.dimensions), _FLOAT)
        mapped = places >= self.manifest.coded
        rows[mapped] = self.uncoded[places[mapped] - self.manifest.coded]
        if not mapped.all():
            size, into, wanted = rows[0].nbytes, rows.data.cast("B"), np.flatnonzero(~mapped)
            starts = (places[wanted] * size).tolist()
            waiting = [
                (start, into[at : at + size])
                for at, start in zip((wanted * size).tolist(), starts, strict=True)
            ]
            if sys.platform == "linux":
                waiting = _read_cached(self._file.fileno(), waiting)
            with self._seeking:
                for start, row in waiting:
                    self._file.seek(start)
                    self._file.readinto(row)
        return rows

    def find(self, passage_ids: NDArray[np.int64]) -> Places:
        """Where those of the passages are that are here."""
        places, ids = self._by_passage
        at = np.searchsorted(ids, passage_ids)
        inside = at < len(ids)
        found: Places = at[inside][ids[at[inside]] == passage_ids[inside]]
        return places[found]

    @cached_property
    def _by_passage(self) -> tuple[Places, NDArray[np.int64]]:
        places = np.argsort(self.passage_ids, kind="stable")  # quick, as they are nearly in order
        places = places[self.alive[places]]
        return places, self.passage_ids[places]

    def _map(self, name: str, dtype: DTypeLike, *shape: int, skip: int = 0) -> NDArray[Any]:
        offset = skip * np.dtype(dtype).itemsize
        if offset and (self._folder / name).stat().st_size < offset:
            raise ValueError(f"{name} is cut short")
        if not shape[0]:
            return np.empty(shape, dtype)
        return np.asarray(np.memmap(self._folder / name, dtype, "r", offset, shape))


class Writer:
    """Adds to a commit, or starts from nothing with a new manifest. Only for whoever holds the lock."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self._manifest = manifest
        self._folder = folder / manifest.generation
        last = _last_manifest(folder)
        _keep_only(folder, last.generation if last else None)  # an interrupted rebuild leaves much
        self._folder.mkdir(parents=True, exist_ok=True)
        self._written: set[Path] = set()

    def add(self, new: Matrix) -> None:
        rows, dimensions = self._manifest.rows, new.rows.shape[1]
        self._put("passages", rows, new.passage_ids.astype(_ID))
        self._put("documents", rows, new.document_ids.astype(_ID))
        self._put("stamps", rows, new.stamps.astype(_ID))
        self._put("rows", rows, new.rows.astype(_FLOAT, copy=False))
        self._manifest = replace(self._manifest, rows=rows + len(new.rows), dimensions=dimensions)

    def drop(self, places: Places) -> None:
        if len(places):
            self._put("gone", self._manifest.gone, places.astype(_ID))
            self._manifest = replace(self._manifest, gone=self._manifest.gone + len(places))

    def commit(self, mark: Watermark) -> Snapshot:
        if self._manifest.rows * self._manifest.dimensions > EXACT_NUMBERS:
            self._encode_full_blocks()
        manifest, home = replace(self._manifest, mark=mark), self._folder.parent
        draft = self._folder / _MANIFEST
        draft.write_text(json.dumps(asdict(manifest)))
        for path in self._written:
            with path.open("r+b") as file:
                os.fsync(file.fileno())
        draft.replace(home / _MANIFEST)
        _keep_only(home, manifest.generation)
        return Snapshot(home, manifest)

    def _encode_full_blocks(self) -> None:
        dimensions, size = self._manifest.dimensions, vector_codes.BLOCK_ROWS
        for n in range(self._manifest.blocks, self._manifest.rows // size):
            if n == 0:
                self._put("rotation", 0, vector_codes.new_rotation(dimensions).astype(_FLOAT))
            rotation = np.fromfile(self._folder / "rotation", _FLOAT).reshape(dimensions, -1)
            start = n * size * dimensions * _FLOAT.itemsize
            rows = np.fromfile(self._folder / "rows", _FLOAT, size * dimensions, offset=start)
            self._put("codes", n, vector_codes.encode(rows.reshape(size, dimensions), rotation))
            self._manifest = replace(self._manifest, blocks=n + 1)

    def _put(self, name: str, after: int, items: NDArray[Any]) -> None:
        """Write after so many items, over whatever a dead writer left there."""
        path = self._folder / name
        with path.open("r+b" if after else "wb") as file:
            file.seek(after * items[:1].nbytes)
            file.write(items.tobytes())
        self._written.add(path)


def _last_manifest(folder: Path) -> Manifest | None:
    try:
        saved = json.loads((folder / _MANIFEST).read_bytes())
        return Manifest(**{**saved, "mark": Watermark(**saved["mark"])})
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _keep_only(folder: Path, generation: str | None) -> None:
    for other in folder.glob("*/"):
        if other.is_dir() and other.name != generation:
            shutil.rmtree(other, ignore_errors=True)


if sys.platform == "linux":

    def _read_cached(file: int, wanted: list[tuple[int, memoryview]]) -> list[tuple[int, memoryview]]:
        """Reads the rows that the system has in memory. It is left loading the rest, side by side."""
        waiting = []
        for start, row in wanted:
            try:
                if os.preadv(file, [row], start, os.RWF_NOWAIT) == len(row):
                    continue
            except OSError:  # it would block, or the file system cannot tell
                pass
            os.posix_fadvise(file, start, len(row), os.POSIX_FADV_WILLNEED)
            waiting.append((start, row))
        return waiting
