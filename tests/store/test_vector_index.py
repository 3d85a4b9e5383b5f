from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.store.shelf import drawn, top
from wellread.core.users import OWNER
from wellread.store import (
    changes,
    context_lines,
    removal,
    vectors,
)

pytestmark = pytest.mark.backends


def test_a_library_with_no_vectors_finds_nothing(shelf):
    index = shelf.index()
    assert not index.size()
    shelf.store("a", 2)
    assert (index.size(), index.search(drawn(1)[0], 5, None), index.rows([1])) == (0, {}, {})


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


def test_a_passage_that_gains_a_context_line_gains_its_vector(shelf):
    index, lined = shelf.index(), drawn(1, 1)
    document, ids = shelf.put("a", drawn(20))
    index.catch_up()
    with shelf.catalog.write() as db:
        text_hash = context_lines.save(db, context_lines.Unlined(document, "a", "text 0"), "A line.")
        vectors.save(db, "e", [text_hash], lined)
    assert index.rows(ids)[ids[0]].tolist() == lined[0].tolist()
    assert index.catch_up() == 20


def test_another_embedders_rows_are_never_used(shelf):
    _, ids = shelf.put("a", drawn(5))
    shelf.index().catch_up()
    assert not shelf.index("other").size()
    with shelf.catalog.write() as db:
        vectors.use_embedder(db, "other")
    shelf.embed(rows := drawn(5, 1, dimensions=16), "other")
    assert shelf.index("other").search(rows[2], 1, None) == {ids[2]: pytest.approx(1, abs=1e-3)}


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
