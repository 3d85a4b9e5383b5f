import shutil

import filelock
import numpy as np
import pytest

from tests.store.shelf import Shelf, drawn, top
from wellread import StorageError
from wellread.store import (
    vector_files,
    vectors,
)

pytestmark = pytest.mark.backends("sqlite")


def test_a_small_library_is_searched_exactly(shelf):
    rows, [query] = drawn(300), drawn(1, 1)
    _, ids = shelf.put("a", rows)
    found = shelf.index().search(query, 20, None)
    assert list(found) == top(ids, rows, query, 20)
    assert list(found.values()) == pytest.approx(np.sort(rows @ query)[::-1][:20], abs=1e-6)
    assert shelf.manifest()["blocks"] == 0


@pytest.mark.parametrize(("dimensions", "shared"), [(8, 0), (100, 0), (100, 3), (450, 3)])
def test_codes_keep_the_nearest_in_any_dimension_however_much_vectors_share(shelf, coded, dimensions, shared):
    rows = drawn(1000, 0, dimensions, shared)
    _, ids = shelf.put("a", rows)
    index, kept = shelf.index(), []
    for query in drawn(30, 1, dimensions, shared):
        found = index.search(query, 5, None)
        kept += [passage in found for passage in top(ids, rows, query, 5)]
        assert list(found.values()) == pytest.approx(rows[[ids.index(p) for p in found]] @ query, abs=1e-6)
    assert shelf.manifest()["blocks"] == 7
    assert np.mean(kept) >= 0.9


def test_growing_switches_to_codes_and_rewrites_nothing(shelf, coded):
    index, seen = shelf.index(), []
    for n in range(4):
        rows = drawn(100, n)
        _, ids = shelf.put(str(n), rows)
        assert list(index.search(rows[7], 1, None)) == [ids[7]]
        seen.append(shelf.manifest())
    assert [manifest["blocks"] for manifest in seen] == [0, 0, 2, 3]
    assert len({manifest["generation"] for manifest in seen}) == 1


def test_a_document_embedded_in_steps_is_written_once(shelf):
    index = shelf.index()
    shelf.store("a", 30)
    for n in range(3):
        shelf.embed(drawn(10, n))
        assert index.catch_up() == shelf.manifest()["rows"] == 10 * (n + 1)


def test_it_sheds_deleted_rows(shelf):
    index = shelf.index()
    shelf.put("steady", drawn(100))
    for n in range(10):
        shelf.put("changing", drawn(10, n))
        assert index.catch_up() == 110
        assert shelf.manifest()["rows"] <= 130


def test_a_rebuild_erases_deleted_vectors(shelf):
    def on_disk(row):
        return any(row.tobytes() in path.read_bytes() for path in shelf.folder.glob("*/*"))

    index, secret = shelf.index(), drawn(1, 1)
    shelf.put("a", secret)
    shelf.put("b", drawn(50))
    index.catch_up()
    shelf.put("a", drawn(1, 2))
    assert on_disk(secret)
    index.rebuild()
    assert not on_disk(secret)


def test_a_new_process_does_not_read_vectors_from_the_catalog(shelf, either, monkeypatch):
    _, ids = shelf.put("a", rows := drawn(300))
    shelf.index().catch_up()
    monkeypatch.delattr(vectors, "load")
    assert list(shelf.index().search(rows[0], 1, None)) == ids[:1]


@pytest.mark.parametrize("damage", ["deleted", "manifest.json", "*/rows", "*/codes", "*/passages"])
def test_a_lost_or_damaged_index_rebuilds_itself(shelf, coded, damage):
    _, ids = shelf.put("a", rows := drawn(256))
    shelf.index().catch_up()
    if damage == "deleted":
        shutil.rmtree(shelf.folder.parent)
    for path in shelf.folder.glob(damage):
        path.write_bytes(b"rubbish")
    assert list(shelf.index().search(rows[200], 1, None)) == [ids[200]]


def test_a_write_that_fails_half_way_leaves_nothing_behind(shelf, either, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    index = shelf.index()
    shelf.put("a", drawn(300))
    index.catch_up()
    shelf.put("b", drawn(200, 1))
    with monkeypatch.context() as patch:
        patch.setattr(vector_files.os, "fsync", full)
        with pytest.raises(StorageError, match=r"vector index.*No space left"):
            index.catch_up()
    _, ids = shelf.put("b", rows := drawn(100, 2))
    assert list(index.search(rows[3], 1, None)) == [ids[3]]
    assert shelf.manifest()["rows"] == 400


def test_an_index_left_from_another_catalog_is_not_trusted(shelf, open_catalog):
    other = Shelf(open_catalog("other"))
    other.put("a", drawn(5, 1))
    other.index().catch_up()
    _, ids = shelf.put("a", rows := drawn(5))
    shutil.copytree(other.folder, shelf.folder)
    assert shelf.index().rows(ids)[ids[0]].tolist() == rows[0].tolist()


def test_without_the_lock_the_last_commit_is_searched(shelf, monkeypatch):
    monkeypatch.setattr("wellread.store.local_vector_index.PATIENCE_SECONDS", 0)
    index = shelf.index()
    shelf.put("a", drawn(5))
    index.catch_up()
    shelf.put("b", drawn(5, 1))
    with filelock.FileLock(f"{shelf.folder}.lock"):
        assert index.catch_up() == 5
    assert index.catch_up() == 10
