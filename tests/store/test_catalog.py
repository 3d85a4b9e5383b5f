import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from wellread.core.errors import StorageError
from wellread.store import schema
from wellread.store.catalog import Catalog


@pytest.fixture
def catalog(tmp_path):
    with closing(Catalog(tmp_path / "a 100% odd?home")) as opened:
        yield opened


def connect(home):
    return closing(sqlite3.connect(home / "catalog.sqlite", isolation_level=None))


def test_the_migrations_build_the_schema_that_the_code_uses(catalog):
    with catalog.read() as db:
        context = MigrationContext.configure(db)
        assert compare_metadata(context, schema.metadata) == []
        assert context.get_current_revision() == str(schema.FORMAT_VERSION)


def test_a_library_from_a_newer_version_is_refused_untouched(catalog):
    catalog.close()
    with connect(catalog.home) as db:
        db.execute("UPDATE alembic_version SET version_num = '999'")
    before = (catalog.home / "catalog.sqlite").read_bytes()
    with pytest.raises(StorageError, match=r"newer wellread.*upgrade wellread"):
        Catalog(catalog.home)
    assert (catalog.home / "catalog.sqlite").read_bytes() == before


def test_a_file_that_is_no_catalog_is_reported(folder):
    with pytest.raises(StorageError, match="is damaged"):
        Catalog(folder({"catalog.sqlite": "not a database " * 100}))


def test_a_home_that_is_a_file_is_reported(folder):
    with pytest.raises(StorageError, match="--home"):
        Catalog(folder({"file": "x"}) / "file")


def test_a_full_disk_is_named_and_the_transaction_undone(catalog):
    with pytest.raises(StorageError, match="is full; free some space"), catalog.write() as db:
        db.execute(schema.properties.insert().values(name="small", value="x"))
        db.exec_driver_sql("PRAGMA max_page_count = 1")
        db.execute(schema.properties.insert().values(name="large", value="x" * 1_000_000))
    with catalog.read() as db:
        assert db.execute(schema.properties.select()).all() == []


def test_while_another_process_writes_search_answers_and_add_says_why_not(open_library, folder, monkeypatch):
    first = open_library()
    first.add(folder({"a.md": "The gate code is 4417."}))  # its own threads must be able to wait their turn
    monkeypatch.setattr("wellread.store.catalog.BUSY_SECONDS", 0.1)
    with connect(first.home) as writer:
        writer.execute("BEGIN IMMEDIATE")
        second = open_library()
        assert "4417" in second.search("gate")[0].text
        with pytest.raises(StorageError, match="Another process"):
            second.add(folder({"b.md": "More."}))


def test_an_answer_does_not_wait_for_a_long_write(open_library, folder, monkeypatch):
    monkeypatch.setattr("wellread.store.recorder.LAST_PATIENCE_SECONDS", 0.1)
    reports = []
    library = open_library(on_progress=reports.append)
    library.add(folder({"a.md": "The gate code is 4417."}))
    with connect(library.home) as writer:
        writer.execute("BEGIN IMMEDIATE")
        assert "4417" in library.ask("What is the gate code?").text
    assert reports[-1].text.startswith("The answer was not stored.")
