"""What only PostgreSQL can do wrong."""

import math
import secrets
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from sqlalchemy import event, select

from tests import postgres
from tests.postgres import PASSWORD
from tests.server.serving import eventually
from tests.store.shelf import drawn
from wellread import Notice, StorageError, UsageError
from wellread.store import schema
from wellread.store.catalog import Catalog

pytestmark = pytest.mark.backends("postgres")


def said(error):
    return "".join(traceback.format_exception(error.value)[-1:]) + repr(error.value.__cause__)


@pytest.fixture
def restartable(postgres_server):
    """It is up again afterwards, whatever the test has done."""
    yield postgres_server
    if not (postgres_server.folder / "data/postmaster.pid").exists():
        postgres_server.start()


def test_a_server_that_is_not_there_is_waited_for_and_then_named(tmp_path, db_of):
    reports, url = [], f"postgresql://ada:{PASSWORD}@127.0.0.1:{postgres.free_port()}/books"
    with pytest.raises(StorageError, match=r"Cannot connect to postgresql://127.0.0.1:\d+/books") as error:
        Catalog(tmp_path, url, 2.5, reports.append)
    [notice] = reports
    assert "trying again" in notice.text and PASSWORD not in notice.text + said(error)


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [(PASSWORD, f"{PASSWORD}-wrong", "authentication"), ("library_", "absent_", "not exist")],
)
def test_a_refusal_is_not_waited_for(tmp_path, db_of, old, new, why):
    with pytest.raises(StorageError, match=why) as error:
        Catalog(tmp_path, db_of("home").replace(old, new), 3600)
    assert PASSWORD not in said(error)


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ada:hunter2@x@127.0.0.1:1/a",
        "postgresql://ada:hunter2/x@127.0.0.1:1/a",
        "postgresql://ada:hunter2%zz@127.0.0.1:1/a",
        "postgresql://127.0.0.1:1/a?hunter2",
        "postgresql://127.0.0.1:hunter2/a",
        "postgresql://127.0.0.1:1/a&password=hunter2",
        "mysql://ada:hunter2@127.0.0.1:1/a",
        "hunter2",
    ],
)
def test_a_malformed_url_is_not_quoted(tmp_path, db_of, url):
    with pytest.raises(UsageError, match="percent-encode") as error:
        Catalog(tmp_path, url)
    assert "hunter2" not in said(error)


def test_a_restart_between_two_calls_goes_unnoticed(library, folder, restartable):
    library.add(folder({"a.md": "A horse."}))
    restartable.stop()
    (starting := threading.Timer(0.5, restartable.start)).start()
    assert library.search("horse")[0].text == "A horse."
    starting.join()
    assert library.add(folder({"b.md": "A zebra."})).added == 1


def test_an_add_outlives_a_restart_in_the_middle_of_a_transaction(
    open_library, folder, restartable, monkeypatch
):
    from wellread.store import documents

    def save(db, cut, *rest):
        saved = real(db, cut, *rest)
        if cut.document.uri.endswith("/3.md") and "restarted" not in reports:
            reports.append("restarted")
            restartable.stop()
            restartable.start()
        return saved

    real, reports = documents.save, []
    monkeypatch.setattr(documents, "save", save)
    library = open_library(on_progress=reports.append)
    report = library.add(folder({f"{n}.md": f"Page {n}." for n in range(6)}))
    assert (report.added, report.unchanged, report.passages, library.status().unembedded) == (6, 0, 6, 0)
    assert any(isinstance(each, Notice) and "was lost; carrying on" in each.text for each in reports)
    assert len(library.search("page", k=9, mode="vector")) == 6


def test_a_refresh_outlives_a_lost_connection_in_any_of_its_transactions(library, folder, postgres_server):
    library.add(folder({"a.md": "Round 0."}))
    cut, statements, victim = "SELECT pg_terminate_backend({}, 5000)", count(), None

    @event.listens_for(library._catalog.database.engine, "commit")
    def cut_one(db):
        if next(statements) == victim:
            postgres_server.execute(cut.format(db.connection.driver_connection.info.backend_pid))

    for victim in count():
        folder({"a.md": f"Round {victim + 1}."})
        statements = count()
        assert not library.refresh().failed
        if next(statements) <= victim:
            break
        statements = count(victim + 1)
        assert library.search("round", mode="vector")[0].text == f"Round {victim + 1}."
    assert victim > 20


def test_a_full_disk_is_named_and_loses_nothing(library, folder, postgres_server, db_of):
    """The server's own error is raised by a trigger, since a test cannot fill a disk."""
    library.add(docs := folder({"a.md": "A horse."}))
    postgres_server.execute(
        """CREATE FUNCTION full_() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
        CREATE TRIGGER full_ BEFORE INSERT ON passages EXECUTE FUNCTION full_()""",
        db_of("home"),
    )
    with pytest.raises(StorageError, match="is full; free some space"):
        library.add(folder({"a.md": "A zebra."}))
    assert library.search("horse")[0].text == "A horse."
    postgres_server.execute("DROP TRIGGER full_ ON passages", db_of("home"))
    assert library.add(docs).updated == 1


def test_the_database_may_hold_tables_of_the_same_names(postgres_server, db_of, open_library, folder):
    postgres_server.execute(
        """CREATE EXTENSION vector; CREATE TABLE documents (mine text); INSERT INTO documents VALUES ('mine');
        CREATE TABLE alembic_version AS SELECT 'abc' AS version_num;
        CREATE TABLE passage_vectors (mine text)""",
        db_of("home"),
    )
    (library := open_library()).add(folder({"a.md": "A horse."}))
    assert library.search("horse", mode="vector")
    for table, theirs in (
        ("documents", [("mine",)]),
        ("alembic_version", [("abc",)]),
        ("passage_vectors", []),
    ):
        assert postgres_server.execute(f"SELECT * FROM public.{table}", db_of("home")) == theirs


def test_a_user_who_cannot_add_pgvector_is_told_whom_to_ask(
    postgres_server, new_database, open_library, folder
):
    postgres_server.execute(f"CREATE USER bo PASSWORD '{PASSWORD}'")
    theirs = (url := new_database("OWNER bo")).replace("ada:", "bo:")
    with pytest.raises(StorageError, match=r"needs pgvector.*CREATE EXTENSION vector"):
        open_library(db=theirs)
    postgres_server.execute("CREATE EXTENSION vector", url)
    assert open_library(db=theirs).add(folder({"a.md": "A horse."})).embedded == 1


def test_what_postgres_would_refuse_is_stored(library, folder):
    long = secrets.token_hex(4000)
    assert library.add(folder({"a.jsonl": f'{{"id": "{long}", "text": "A horse."}}'})).added == 1
    assert library.ask("Is it a horse?", session=long).session == long
    with library._catalog.write() as db:
        db.execute(
            schema.sources.update().values(signature="a\0b", furniture=["\0\\u0000 NaN", math.nan, -math.inf])
        )
        assert db.execute(select(schema.sources.c.signature, schema.sources.c.furniture)).one() == (
            "a\ufffdb",
            ["\ufffd\\u0000 NaN", None, -math.inf],
        )


def test_a_large_scope_that_the_graph_never_reaches_does_not_come_back_short(
    shelf, monkeypatch, postgres_server, db_of
):
    monkeypatch.setattr("wellread.store.shared.vector_table.EXACT_SCOPE", 10)
    far, ids = shelf.put("far", drawn(300, 1, shared=-1))
    shelf.put("near", drawn(2000, shared=1))
    index, [query] = shelf.index(), drawn(1, 2, shared=1)
    index.catch_up()
    for setting in (
        "enable_sort = off",
        "hnsw.max_scan_tuples = 50",
    ):  # the graph is used, and gives up early
        postgres_server.execute(f"ALTER DATABASE {db_of('home').rpartition('/')[2]} SET {setting}")
        shelf.catalog.close()
        found = index.search(query, 50, frozenset([far]))
        assert len(found) == 50 and set(found) <= set(ids)
    shelf.catalog.close()
    [(kind,)] = postgres_server.execute(
        "SELECT indexdef FROM pg_indexes WHERE indexname = 'passage_vectors_hnsw'", db_of("home")
    )
    assert "USING hnsw" in kind


def test_a_rebuild_that_waits_for_a_dump_holds_up_no_search(shelf, open_catalog):
    _, ids = shelf.put("a", rows := drawn(20))
    (index := shelf.index()).catch_up()
    with ThreadPoolExecutor(2) as threads, open_catalog().database.aside() as dump:
        dump.exec_driver_sql("LOCK passage_vectors IN ACCESS SHARE MODE")
        rebuilding = threads.submit(shelf.index().rebuild)
        eventually(lambda: dump.exec_driver_sql("SELECT count(*) FROM pg_locks WHERE NOT granted").scalar())
        assert list(threads.submit(index.search, rows[3], 1, None).result(30)) == [ids[3]]
        assert not rebuilding.done()
    rebuilding.result()


def test_vectors_too_wide_for_the_graph_are_scanned(shelf):
    _, ids = shelf.put("a", rows := drawn(5, dimensions=4096))
    assert list(shelf.index().search(rows[3], 1, None)) == [ids[3]]
