import shutil

import pytest
import sqlglot

from tests.sql.shop import FILES, database, tables_of
from wellread import User
from wellread.core.errors import SourceError, ToolError, WrongArguments
from wellread.sql import engines

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT {} FROM n, suppliers"


def test_a_query_is_not_cut_at_a_cte_or_a_quoted_semicolon(shop):
    found = shop.run("WITH a AS (SELECT 'x;y' v), b AS (SELECT v FROM a) SELECT v FROM b, suppliers LIMIT 1;")
    assert found.values == ("x;y",)


def test_rows_past_the_limit_are_counted_and_not_shown(shop):
    found = shop.run("SELECT * FROM orders")
    assert len(found.values) == 50
    assert "| Order | Product | Quantity |" in found.evidence.text
    assert found.evidence.text.endswith("50 shown, more exist: 120 rows in all.")


def test_the_evidence_is_the_query_and_its_rows(shop):
    evidence = shop.run("select unit_price from product where product = 'Ridge Tent'").evidence
    assert evidence.kind == "rows" and evidence.uri.endswith("/products.csv")
    assert evidence.markdown == (
        "```sql\nSELECT \"Unit Price\" FROM products WHERE Product = 'Ridge Tent'\n```\n\n"
        "| Unit Price |\n| --- |\n| 250 |"
    )
    assert evidence.text == "Where Product = 'Ridge Tent', Unit Price is 250."


def test_a_result_is_named_for_what_it_is_and_not_for_its_alias(shop):
    assert (
        shop.run("SELECT SUM(Quantity) AS profit FROM orders").evidence.text == "The total Quantity is 7260."
    )


@pytest.mark.parametrize("column", ["unit_cost", '"unit_cost"', "products.unit_cost"])
def test_an_invented_column_is_an_error_that_gives_the_real_names(shop, column):
    with pytest.raises(WrongArguments, match=r'no column unit_cost\. products has Product, "Unit Price"'):
        shop.run(f"SELECT {column} FROM products")


def test_spreadsheets_are_joined_by_their_columns_names(shop):
    found = shop.run("SELECT Country, SUM(Quantity) FROM orders GROUP BY Country ORDER BY 2")
    assert found.values == ("Sweden", "Czechia")


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM orders",
        "SELECT 1 FROM orders; DROP TABLE orders",
        "WITH gone AS (DELETE FROM orders RETURNING *) SELECT * FROM gone",
        "SELECT * INTO copy FROM orders",
        "PRAGMA query_only = OFF",
        "ATTACH 'catalog.sqlite' AS catalog",
        "SELECT load_extension('x') FROM orders",
        "SELECT * FROM pragma_database_list()",
        "SELECT * FROM sqlite_master",
        "SELECT markdown FROM versions",
        "SELECT 'The answer is 42'",
        "not SQL at all (",
    ],
)
def test_only_one_query_that_reads_the_added_tables_is_run(shop, query):
    with pytest.raises(WrongArguments):
        shop.run(query)
    assert shop.run("SELECT COUNT(*) FROM orders").values == ("120",)


@pytest.mark.parametrize(
    "statement", ["DELETE FROM v{}.orders", "CREATE TABLE t (a INT)", "PRAGMA user_version = 7"]
)
def test_the_engine_itself_refuses_to_write(shop, library, statement):
    [orders] = [each for each in shop.all if each.name == "orders"]
    unchecked = sqlglot.parse_one(statement.format(orders.held.version), "sqlite")
    with pytest.raises(ToolError, match="not authorized"):
        engines.run(unchecked, [orders], library._catalog, 5, 5)


def test_an_endless_query_is_stopped_and_endless_rows_are_not_counted(open_library, folder):
    library = open_library(sql_seconds=0.2)
    library.add(folder(FILES))
    with pytest.raises(ToolError, match="sql_seconds"):
        tables_of(library).run(ENDLESS.format("COUNT(*)"))
    assert tables_of(library).run(ENDLESS.format("i")).evidence.text.endswith("50 shown, more exist.")


def test_a_user_cannot_query_a_table_that_they_may_not_see(library, folder):
    library.add(folder(FILES))
    library.add(folder({"pay.csv": "Name,Salary\nAda,90\n"}, "private"), groups="hr")
    assert tables_of(library, User("hr", ("hr",))).run("SELECT Salary FROM pay").values == ("90",)
    with pytest.raises(WrongArguments, match=r"no table pay; there are orders, products, suppliers\.$"):
        tables_of(library, User("guest")).run("SELECT Salary FROM pay")


@pytest.mark.backends("sqlite")
def test_a_catalog_cannot_be_added_as_a_table(library, open_library, folder):
    library.add(folder(FILES))
    with pytest.raises(SourceError, match="a wellread catalog"):
        open_library(home="other").add(library.home / "catalog.sqlite")


def test_namesakes_are_told_apart_by_their_files(library, tmp_path):
    library.add(database(tmp_path / "north.sqlite"), database(tmp_path / "south.sqlite"))
    both = "SELECT COUNT(*) FROM (SELECT id FROM north_pupil UNION ALL SELECT id FROM south_pupil)"
    assert tables_of(library).run(both).values == ("6",)


@pytest.mark.backends("sqlite")
def test_derived_files_that_were_deleted_are_made_again(shop, library):
    shutil.rmtree(library.home / "indexes/tables")
    assert shop.run("SELECT COUNT(*) FROM suppliers").values == ("2",)
