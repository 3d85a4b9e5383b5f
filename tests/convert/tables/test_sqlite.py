import random
import sqlite3
from contextlib import closing

import pytest

from tests.convert.reading import read
from wellread.core.errors import Unreadable, Unsupported

PARTS = "CREATE TABLE parts (name TEXT); INSERT INTO parts VALUES ('bolt');"


@pytest.fixture
def database(tmp_path):
    def build(script):
        with closing(sqlite3.connect(tmp_path / "data.db")) as connection:
            connection.executescript(script)
        return (tmp_path / "data.db").read_bytes()

    return build


def test_tables_are_typed_by_their_values_and_note_their_keys(database):
    script = """
        CREATE TABLE "odd ""name"" | x" (id INTEGER PRIMARY KEY AUTOINCREMENT, "select" REAL, zip TEXT,
            ok BOOLEAN, day DATE, mixed, count INT, parent INT REFERENCES other (id));
        INSERT INTO "odd ""name"" | x" VALUES
            (1, 1.234, '00501', 1, '2025-03-04', 1, '', 1), (2, NULL, '90210', 0, NULL, 'a', 5, NULL);
    """
    document = read("data.db", database(script))
    (table,) = document.tables
    assert table.name == 'odd "name" | x'
    assert (
        " ".join(column.type for column in table.columns)
        == "integer real text boolean date text integer integer"
    )
    assert table.rows[0] == (1, 1.234, "00501", True, "2025-03-04", "1", None, 1)
    assert (table.columns[0].note, table.columns[-1].note) == ("primary key", "refers to other.id")
    assert "| 1 | 1.234 | 00501 |" in document.markdown


def test_blobs_are_left_out_and_noted(database):
    document = read("data.db", database("CREATE TABLE t (name, photo); INSERT INTO t VALUES ('a', x'00ff')"))
    assert document.tables[0].rows == (("a",),)
    assert '"photo": binary values are left out' in document.notes[0]


def test_text_stored_in_a_windows_encoding_is_read(database):
    content = database("CREATE TABLE t (name); INSERT INTO t VALUES (CAST(x'636166e9' AS TEXT))")
    assert read("data.db", content).tables[0].rows == (("café",),)


def test_a_database_with_a_write_ahead_log_is_read_with_a_warning(database):
    document = read("data.sqlite", database(f"PRAGMA journal_mode = WAL; {PARTS}"))
    assert document.tables[0].rows == (("bolt",),)
    assert "-wal" in document.notes[0]


@pytest.mark.parametrize(
    "query",
    [
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n",
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n",
        "SELECT zeroblob(900000000)",
        "SELECT * FROM dropped",
    ],
)
def test_an_endless_or_broken_view_is_left_out_and_the_rest_is_read(database, query):
    document = read(
        "data.db", database(f"CREATE VIEW bad AS {query}; {PARTS} CREATE VIEW good AS SELECT 1 AS n")
    )
    assert [table.name for table in document.tables] == ["parts", "good"]
    assert document.notes[0].startswith("bad: Left out")


def test_a_search_index_gives_its_text_without_its_inner_tables(database):
    content = database("CREATE VIRTUAL TABLE notes USING fts5(body); INSERT INTO notes VALUES ('hello')")
    assert [(table.name, table.rows) for table in read("data.db", content).tables] == [
        ("notes", (("hello",),))
    ]


def test_a_virtual_table_of_an_unknown_kind_is_left_out(database):
    content = database(
        f"{PARTS} PRAGMA writable_schema = ON; "
        "INSERT INTO sqlite_master VALUES ('table', 'v', 'v', 0, 'CREATE VIRTUAL TABLE v USING absent(a)')"
    )
    assert "no such module" in read("data.db", content).notes[0]


def test_a_cut_or_encrypted_database_is_reported_by_cause(database):
    content = database(PARTS)
    with pytest.raises(Unreadable, match="cut short or damaged"):
        read("data.db", content[:3000])
    with pytest.raises(Unreadable, match="encrypted"):
        read("data.sqlite", random.Random(1).randbytes(len(content)))


def test_a_database_without_tables_is_empty(database):
    with pytest.raises(Unsupported, match="empty"):
        read("data.db", database("PRAGMA user_version = 1"))


def test_real_databases_keep_every_row(shared_data):
    paths = list((shared_data / "spider").rglob("*.sqlite"))
    assert paths
    for path in paths:
        with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as connection:
            for table in read(path.name, path.read_bytes()).tables:
                assert connection.execute(f'SELECT count(*) FROM "{table.name}"').fetchone() == (
                    len(table.rows),
                )
