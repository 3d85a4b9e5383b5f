import json
import shutil
import sqlite3
from contextlib import closing

import filelock
import pytest

from tests.fakes import WordEmbedder
from wellread import StorageError
from wellread.store.keyword_index import FOLDER

pytestmark = pytest.mark.backends

MODES = ["keyword", "vector", "hybrid", "auto"]


def texts(library, query, mode):
    return [hit.text for hit in library.search(query, mode=mode)]


@pytest.mark.parametrize("mode", MODES)
def test_a_removed_source_leaves_every_index_and_can_come_back(library, folder, mode):
    docs = folder({"a.md": "gate code is 4417"})
    library.add(docs)
    assert texts(library, "gate", mode) == ["gate code is 4417"]
    assert library.remove(docs) == 1
    assert texts(library, "gate", mode) == []
    library.add(docs)
    assert texts(library, "gate", mode) == ["gate code is 4417"]


@pytest.mark.parametrize("mode", MODES)
def test_an_open_library_sees_what_another_has_written(open_library, folder, mode):
    server, other = open_library(), open_library()
    other.add(folder({"a.md": "A horse.", "b.md": "A cow."}))
    assert texts(server, "horse", mode)[0] == "A horse."
    other.add(folder({"a.md": "A zebra."}))
    assert texts(server, "zebra", mode)[0] == "A zebra."
    assert "A horse." not in texts(server, "horse", mode)


@pytest.mark.parametrize("damage", ["deleted", "meta.json", "*.idx"])
def test_a_lost_or_damaged_keyword_index_rebuilds_itself(open_library, folder, damage):
    library = open_library()
    library.add(folder({"a.md": "A horse."}))
    if damage == "deleted":
        shutil.rmtree(library.home / "indexes")
    for path in (library._catalog.indexes / FOLDER).glob(damage):
        path.write_bytes(b"rubbish")
    assert texts(open_library(), "horse", "keyword") == ["A horse."]
    library.add(folder({"b.md": "A zebra."}))
    assert texts(library, "zebra", "keyword") == ["A zebra."]


def test_an_index_left_from_another_catalog_is_not_trusted(open_library, folder):
    first, second = open_library(home="one"), open_library(home="two")
    first.add(folder({"a.md": "A horse."}, "first"))
    second.add(folder({"a.md": "A zebra."}, "second"))
    shutil.rmtree(second._catalog.indexes / FOLDER)
    shutil.copytree(first._catalog.indexes / FOLDER, second._catalog.indexes / FOLDER)
    assert texts(open_library(home="two"), "horse", "keyword") == []


def test_without_the_lock_the_last_commit_is_searched_less_what_has_gone(library, folder):
    docs = folder({"a.md": "A brown horse.", "b.md": "A grey horse."})
    library.add(docs)
    with filelock.FileLock(f"{library._catalog.indexes / FOLDER}.lock"):
        library.add(folder({"a.md": "A white horse."}))
        assert texts(library, "horse", "keyword") == ["A grey horse."]
    assert sorted(texts(library, "horse", "keyword")) == ["A grey horse.", "A white horse."]


def test_the_keyword_index_sheds_deleted_passages(library, folder):
    library.add(folder({f"{n}.md": f"Page {n}." for n in range(20)}))
    for n in range(12):
        library.add(folder({f"{n}.md": f"Changed {n}."}))
    segments = json.loads((library._catalog.indexes / FOLDER / "meta.json").read_text())["segments"]
    assert sum(segment["max_doc"] for segment in segments) <= 28


@pytest.mark.parametrize("other", [WordEmbedder("wider", 512), WordEmbedder("renamed")])
def test_another_embedder_is_refused_until_reindex(open_library, folder, other):
    docs = folder({"a.md": "A horse."})
    open_library().add(docs)
    with pytest.raises(StorageError, match=f"words.*{other.name}.*wellread reindex"):
        open_library(embedder=other)
    library = open_library(embedder=other, check_embedder=False)
    for use in (lambda: library.search("horse"), lambda: library.add(docs), lambda: library.ask("Horse?")):
        with pytest.raises(StorageError, match=f"words.*{other.name}.*wellread reindex"):
            use()
    assert library.reindex().embedded == 1
    assert texts(library, "horse", "vector") == ["A horse."]


def test_tables_get_a_sqlite_file_that_follows_the_catalog(library, folder):
    def rows():
        [path] = (library._catalog.indexes / "tables").iterdir()
        with closing(sqlite3.connect(path)) as db:
            return db.execute('SELECT zip, "a ""b""" + 1 FROM sales').fetchall()

    docs = folder({"sales.csv": 'zip,"a ""b"""\n01234,4\n02345,9\n'})
    library.add(docs)
    assert rows() == [("01234", 5), ("02345", 10)]
    [table] = library.show(docs / "sales.csv").tables
    assert ([column.type for column in table.columns], table.rows) == (["text", "integer"], 2)
    library.add(folder({"sales.csv": 'zip,"a ""b"""\n01234,7\n02345,1\n'}))
    assert rows() == [("01234", 8), ("02345", 2)]
    library.remove(docs)
    assert list((library._catalog.indexes / "tables").iterdir()) == []
