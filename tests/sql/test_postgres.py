"""Against a real server, which the tests start on loopback."""

import stat

import pytest
import sqlglot

from tests.fakes import ScriptedModel
from tests.postgres import PASSWORD
from tests.sql.shop import FILES, tables_of
from wellread.core.errors import SourceError, ToolError, WrongArguments
from wellread.sql import engines

psycopg = pytest.importorskip("psycopg", reason="needs the postgres extra")

SCRIPT = """
CREATE SCHEMA sales;
CREATE TABLE customer (id int PRIMARY KEY, "Full Name" text, vip boolean);
CREATE TABLE sales.invoice
    (id int PRIMARY KEY, customer_id int REFERENCES customer, amount numeric, due date);
COMMENT ON COLUMN sales.invoice.amount IS 'in euros';
INSERT INTO customer VALUES (1, 'Ada Quill', true), (2, '100% Cotton', false);
INSERT INTO sales.invoice
    SELECT n, 1 + n % 2, n * 1.50, '2025-01-01'::date + n FROM generate_series(1, 120) n;
CREATE SEQUENCE tickets;
"""


@pytest.fixture(scope="module")
def url(postgres_server):
    with postgres_server.database() as address:
        with psycopg.connect(address) as database:
            database.execute(SCRIPT)
        yield address


@pytest.fixture
def live(library, url):
    library.add(url)
    return tables_of(library)


def test_a_question_is_answered_from_the_rows_as_they_are_now(open_library, url):
    library = open_library(
        ScriptedModel("SELECT SUM(amount) FROM sales.invoice WHERE full_name = 'ada quill'")
    )
    library.add(url)
    question = "What is the total invoice amount of Ada Quill?"
    assert "the total amount (in euros) is 5490." in library.ask(question).text
    with psycopg.connect(url, autocommit=True) as database:
        database.execute("INSERT INTO sales.invoice VALUES (999, 1, 10, NULL)")
        answer = library.ask(question)
        [citation] = answer.citations
        cited = citation.quote.split("\n")[1]
        assert "is 5500." in answer.text and database.execute(cited).fetchone()[0] == 5500
        database.execute("DELETE FROM sales.invoice WHERE id = 999")
    assert (citation.kind, citation.uri) == ("rows", url.replace(f"ada:{PASSWORD}@", ""))


def test_rows_past_the_limit_are_counted(live):
    assert live.run("SELECT id FROM sales.invoice").evidence.text.endswith("more exist: 120 rows in all.")


def test_a_percent_sign_is_only_text(live):
    assert live.run("""SELECT id FROM customer WHERE "Full Name" LIKE '100%'""").values == ("2",)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT pg_read_file('PG_VERSION') FROM customer",
        "SELECT set_config('statement_timeout', '0', true) FROM customer",
        "SELECT ('PG_VERSION'::text).pg_read_file FROM customer",
        "SELECT v.pg_read_file FROM customer, unnest(ARRAY['PG_VERSION']) v",
        "SELECT * FROM customer, pg_ls_dir('.')",
        "SELECT passwd FROM customer, pg_catalog.pg_shadow",
        "SELECT * FROM customer, (WITH pg_shadow AS (SELECT 1) SELECT 1) a, pg_shadow",
        "WITH pg_shadow AS (SELECT * FROM pg_shadow) SELECT * FROM pg_shadow, customer",
        "SELECT id FROM customer FOR UPDATE",
    ],
)
def test_nothing_of_the_server_but_its_tables_can_be_reached(live, query):
    with pytest.raises(WrongArguments):
        live.run(query)


@pytest.mark.parametrize("statement", ["SELECT nextval('tickets')", "DELETE FROM customer RETURNING id"])
def test_the_server_itself_refuses_to_write(live, library, statement):
    with pytest.raises(ToolError, match=r"read-only transaction|syntax error"):
        engines.run(sqlglot.parse_one(statement, "postgres"), live.all[:1], library._catalog, 5, 5)


def test_a_slow_query_is_stopped_by_the_server(open_library, url):
    library = open_library(sql_seconds=0.2)
    library.add(url)
    with pytest.raises(ToolError, match="sql_seconds"):
        tables_of(library).run(
            "SELECT COUNT(*) FROM customer, " + ", ".join(f"sales.invoice {n}" for n in "abcdef")
        )


def test_files_and_a_database_are_not_joined(live, library, folder):
    library.add(folder(FILES))
    with pytest.raises(ToolError, match="different databases"):
        tables_of(library).run("SELECT COUNT(*) FROM customer, orders")


def test_the_password_is_only_in_a_private_file_and_goes_with_its_source(live, library, url):
    def holding():
        return [
            each
            for each in library.home.rglob("*")
            if each.is_file() and PASSWORD.encode() in each.read_bytes()
        ]

    [kept] = holding()
    assert stat.S_IMODE(kept.stat().st_mode) == 0o600
    assert library.add(library.status().sources[0].uri).unchanged == 1
    library.remove(url)
    assert holding() == []


@pytest.mark.parametrize("wrong", ["not-the-password", "not%zz-the-password"])
def test_a_wrong_login_is_a_clear_error_that_does_not_repeat_it(library, url, wrong):
    with pytest.raises(SourceError, match="Cannot connect") as refused:
        library.add(url.replace(PASSWORD, wrong))
    assert "the-password" not in str(refused.value)
