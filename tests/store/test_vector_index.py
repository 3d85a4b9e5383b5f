import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import filelock
import numpy as np
import pytest
from sqlalchemy import func, select

from wellread import StorageError
from wellread.core.documents import Document, Passage
from wellread.core.sources import SourceOptions
from wellread.core.users import OWNER
from wellread.store import (
    changes,
    context_lines,
    documents,
    removal,
    resources,
    schema,
    sources,
    vector_files,
    vectors,
)
from wellread.store.catalog import Catalog
from wellread.store.vector_index import FOLDER, VectorIndex


class Shelf:
    """A catalog whose vectors the test chooses."""

    def __init__(self, home):
        self.catalog = Catalog(home)
        self.folder = home / FOLDER
        self.written = 0
        with self.catalog.write() as db:
            vectors.use_embedder(db, "e")
            self.source = sources.start_reading(db, None, "file:///shelf", "folder", SourceOptions()).id
            self.resource = resources.open_resource(db, self.source, "file:///shelf")

    def store(self, name, count):
        texts = [f"text {self.written + n}" for n in range(count)]
        self.written += count
        cut = [Passage(0, 1, text, 0, text, (), name) for text in texts]
        document = Document(f"file:///shelf/{name}", name, "\n".join(texts), "text")
        with self.catalog.write() as db:
            whole = documents.Cut(document, cut, "test")
            return documents.save(db, whole, self.source, self.resource, 0, is_news=False).id

    def embed(self, rows, embedder="e"):
        with self.catalog.write() as db:
            waiting = vectors.unembedded(db, embedder, 0, len(rows))
            vectors.save(db, embedder, [passage.text_hash for passage in waiting], rows)
        return [passage.passage_id for passage in waiting]

    def put(self, name, rows):
        """Returns the document's id, and its passages'."""
        return self.store(name, len(rows)), self.embed(rows)

    def index(self, embedder="e"):
        return VectorIndex(self.catalog, embedder)

    def manifest(self):
        return json.loads((self.folder / "manifest.json").read_text())

    def sweep(self):
        with self.catalog.write() as db:
            vectors.drop_unused(db)
            return db.scalar(select(func.count()).select_from(schema.vectors))


@pytest.fixture
def shelf(tmp_path):
    shelf = Shelf(tmp_path / "home")
    with closing(shelf.catalog):
        yield shelf


@pytest.fixture
def coded(monkeypatch):
    """Makes a few hundred passages a large library."""
    monkeypatch.setattr("wellread.store.vector_codes.BLOCK_ROWS", 128)
    monkeypatch.setattr("wellread.store.vector_files.EXACT_NUMBERS", 200 * 32)
    monkeypatch.setattr("wellread.store.vector_search.SHORTLIST", 60)
    monkeypatch.setattr("wellread.store.vector_search.SHORTLIST_PER_RESULT", 2)
    monkeypatch.setattr("wellread.store.vector_search.EXACT_SCOPE", 100)


@pytest.fixture(params=["exact", "coded"])
def either(request):
    if request.param == "coded":
        request.getfixturevalue("coded")


def drawn(count, seed=0, dimensions=32, shared=0.0):
    """Unit vectors, as the catalog rounds them. `shared` is the weight of what they all have in common."""
    rows = np.random.default_rng(seed).standard_normal((count, dimensions)) + shared
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float16).astype(np.float32)


def top(ids, rows, query, count):
    return [ids[at] for at in np.argsort(-(rows @ query))[:count]]


def test_a_small_library_is_searched_exactly(shelf):
    rows, [query] = drawn(300), drawn(1, 1)
    _, ids = shelf.put("a", rows)
    found = shelf.index().search(query, 20, None)
    assert list(found) == top(ids, rows, query, 20)
    assert list(found.values()) == pytest.approx(np.sort(rows @ query)[::-1][:20], abs=1e-6)
    assert shelf.manifest()["blocks"] == 0


def test_a_library_with_no_vectors_finds_nothing(shelf):
    index = shelf.index()
    assert index.is_empty()
    shelf.store("a", 2)
    assert (index.is_empty(), index.search(drawn(1)[0], 5, None), index.rows([1])) == (True, {}, {})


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


@pytest.mark.parametrize("size", [5, 90, 300])
def test_a_scope_far_from_the_query_is_not_crowded_out(shelf, either, size):
    far, [query] = drawn(size, 1, shared=-1), drawn(1, 2, shared=1)
    document, ids = shelf.put("far", far)
    shelf.put("near", drawn(500, shared=1))
    found = list(shelf.index().search(query, 50, frozenset([document])))
    assert len(found) == min(size, 50)
    assert set(found) <= set(ids)
    assert size > 100 or found == top(ids, far, query, 50)
    assert shelf.index().search(query, 50, frozenset()) == {}


def test_a_deep_search_is_not_cut_short(shelf, either):
    shelf.put("a", drawn(400))
    assert len(shelf.index().search(drawn(1, 1)[0], 10**9, None)) == 400


def test_replaced_passages_are_neither_found_nor_given(shelf, either):
    old, new, index = drawn(10, 1), drawn(10, 2), shelf.index()
    _, old_ids = shelf.put("a", old)
    _, others = shelf.put("b", rows := drawn(400))
    index.catch_up()
    _, new_ids = shelf.put("a", new)
    for reader in (index, shelf.index()):
        assert not set(old_ids) & set(reader.search(old[0], 20, None))
        given = reader.rows([old_ids[0], new_ids[3], others[5], 0, 10**9])
        assert {passage: row.tolist() for passage, row in given.items()} == {
            new_ids[3]: new[3].tolist(),
            others[5]: rows[5].tolist(),
        }
    assert shelf.manifest()["gone"] == 10


def test_a_passage_that_gains_a_context_line_gains_its_vector(shelf):
    index, lined = shelf.index(), drawn(1, 1)
    document, ids = shelf.put("a", drawn(20))
    index.catch_up()
    with shelf.catalog.write() as db:
        text_hash = context_lines.save(db, context_lines.Unlined(document, "a", "text 0"), "A line.")
        vectors.save(db, "e", [text_hash], lined)
    assert index.rows(ids)[ids[0]].tolist() == lined[0].tolist()
    assert index.catch_up() == 20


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


def test_another_embedders_rows_are_never_used(shelf):
    _, ids = shelf.put("a", drawn(5))
    shelf.index().catch_up()
    assert shelf.index("other").is_empty()
    shelf.embed(rows := drawn(5, 1, dimensions=16), "other")
    assert shelf.index("other").search(rows[2], 1, None) == {ids[2]: pytest.approx(1, abs=1e-3)}


def test_an_index_left_from_another_catalog_is_not_trusted(shelf, tmp_path):
    other = Shelf(tmp_path / "other")
    with closing(other.catalog):
        other.put("a", drawn(5, 1))
        other.index().catch_up()
    _, ids = shelf.put("a", rows := drawn(5))
    shutil.copytree(other.folder, shelf.folder)
    assert shelf.index().rows(ids)[ids[0]].tolist() == rows[0].tolist()


def test_without_the_lock_the_last_commit_is_searched(shelf, monkeypatch):
    monkeypatch.setattr("wellread.store.vector_index.PATIENCE_SECONDS", 0)
    index = shelf.index()
    shelf.put("a", drawn(5))
    index.catch_up()
    shelf.put("b", drawn(5, 1))
    with filelock.FileLock(f"{shelf.folder}.lock"):
        assert index.catch_up() == 5
    assert index.catch_up() == 10


def test_searches_stay_right_while_others_write_and_rebuild(shelf, either):
    _, ids = shelf.put("steady", rows := drawn(300))
    index, writer = shelf.index(), shelf.index()

    def write():
        for n in range(15):
            shelf.put("changing", drawn(40, n + 1))
            writer.catch_up()

    def search():
        return [next(iter(index.search(row, 3, None))) for row in rows[:100]]

    with ThreadPoolExecutor(4) as threads:
        writing, *searches = [threads.submit(work) for work in (write, search, search, search)]
    writing.result()
    assert [found.result() for found in searches] == [ids[:100]] * 3


def test_unused_vectors_go_whichever_way_their_passages_went(shelf):
    shelf.put("a", drawn(3))
    assert shelf.sweep() == 3
    shelf.put("a", drawn(2))
    assert shelf.sweep() == 2
    shelf.put("b", drawn(4))
    shelf.put("b", drawn(1))
    assert shelf.sweep() == 3
    shelf.put("c", drawn(4))
    with shelf.catalog.write() as db:
        removal.purge_source(db, shelf.source)
    assert shelf.sweep() == 0


def test_a_vector_that_arrives_after_its_passage_has_gone_is_not_kept(shelf):
    shelf.store("a", 1)
    with shelf.catalog.write() as db:
        [late] = vectors.unembedded(db, "e", 0, 1)
        removal.purge_source(db, shelf.source)
        vectors.drop_unused(db)
        vectors.save(db, "e", [late.text_hash], drawn(1))
    assert shelf.sweep() == 0


def test_a_sweep_hides_no_passage_that_lacks_a_vector(shelf):
    shelf.store("a", 5)
    shelf.embed(drawn(2))
    shelf.sweep()
    shelf.store("b", 1)
    with shelf.catalog.read() as db:
        assert [vectors.count_unembedded(db, name, OWNER) for name in ("e", "other")] == [4, 6]


def test_the_last_change_of_text_is_found_behind_later_embedding(shelf):
    for name, change in (("a", 1), ("b", 3)):
        shelf.put(name, drawn(1))
        with shelf.catalog.read() as db:
            assert changes.latest(db, changes.TEXT_CHANGES).change == change
            assert changes.latest(db, changes.ALL_CHANGES).change == change + 1
