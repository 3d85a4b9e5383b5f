import json
import re

import pytest

from tests.sql.shop import database, tables_of


def answer(tables, question, written, boldly=True):
    return tables.run(tables.mend(written, tables.pick(question), boldly=boldly)).values


@pytest.mark.parametrize(
    ("question", "picked"),
    [
        ("How many pupils are there?", ["pupil"]),
        ("Which pupils are in the chess club?", ["club", "pupil", "member"]),
        ("Show the weather.", []),
    ],
)
def test_only_the_tables_that_a_question_needs_are_picked(school, question, picked):
    assert sorted(each.name for each in school.pick(question).relations) == sorted(picked)


def test_a_model_is_told_how_the_table_spells_what_the_question_names(shop):
    described = shop.describe(shop.pick("what does the o'brien rope cost"))
    assert described.splitlines() == [
        'CREATE TABLE products (Product TEXT, "Unit Price" INTEGER, "Supplier ID" TEXT);',
        "-- products.Product = 'O''Brien Rope'",
    ]


@pytest.mark.parametrize(
    ("question", "written", "wanted"),
    [
        (
            "Which pupils are in the chess club?",
            "SELECT name FROM pupil WHERE title = 'Chess'",
            ["Ada", "Bo"],
        ),
        ("What grade is Bo in?", "```sql\nSELECT grade FROM pupil WHERE id = 'bo';\n```", ["10"]),
        (
            "Which pupils are not members?",
            "SELECT FullName FROM pupil WHERE id NOT IN (SELECT id FROM member)",
            ["Cy"],
        ),
        ("Which pupil is a member 2 times?", "SELECT FullName FROM pupil WHERE COUNT(club_id) = 2", ["Bo"]),
        (
            "List the pupils' clubs.",
            "SELECT title FROM pupil JOIN club ON pupil.id = club.id",
            ["chess", "chess", "Drama"],
        ),
        (
            "How many pupils?",
            "SELECT COUNT(*) FROM pupil JOIN member ON id = pupil_id WHERE club_id IS NULL",
            ["3"],
        ),
        ("List the different grades.", "SELECT grade FROM pupil WHERE id = 1", ["9", "10"]),
        ("List the grades in descending order.", "SELECT grade FROM pupil ORDER BY grade", ["10", "10", "9"]),
    ],
)
def test_a_small_models_slips_are_mended(school, question, written, wanted):
    assert list(answer(school, question, written)) == wanted


def test_a_capable_models_conditions_are_left_alone(school):
    assert answer(school, "List the grades.", "SELECT grade FROM pupil WHERE id = 1", boldly=False) == ("9",)


def test_a_name_with_a_space_gets_its_quotes(shop):
    assert answer(shop, "What is the top unit price?", "SELECT MAX(Unit Price) FROM products") == ("250",)


def test_a_query_that_leaves_out_a_name_is_noticed(shop):
    assert shop.oversight("SELECT Country FROM suppliers", shop.pick("What country is Kestra in?"))
    assert shop.oversight("SELECT Country FROM suppliers", shop.pick("What country is Zorblax in?"))
    assert not shop.oversight("SELECT Country FROM suppliers", shop.pick("What country is each supplier in?"))


@pytest.mark.parametrize(
    ("question", "fits", "misfit"),
    [
        (
            "What is the unit price of the Ridge Tent?",
            "SELECT `Unit Price` FROM products WHERE Product = 'Ridge Tent'",
            "SELECT `Unit Price` FROM products",
        ),
        (
            "Which product has the lowest unit price?",
            "SELECT Product FROM products ORDER BY `Unit Price` ASC LIMIT 1",
            "SELECT Product FROM products ORDER BY `Unit Price` DESC LIMIT 1",
        ),
        (
            "How many orders have a quantity over 100?",
            "SELECT COUNT(*) FROM orders WHERE Quantity > 100",
            "SELECT COUNT(*) FROM orders WHERE Quantity > 10",
        ),
    ],
)
def test_a_small_model_can_write_only_what_the_question_calls_for(shop, question, fits, misfit):
    pattern = shop.schema_for(shop.pick(question))["pattern"]
    assert re.fullmatch(pattern, fits) and not re.fullmatch(pattern, misfit)
    assert answer(shop, question, json.dumps(fits))


def test_an_intricate_question_is_not_held_to_a_pattern(shop):
    assert shop.schema_for(shop.pick("What share of the quantity is tents?")) is None


@pytest.fixture
def firm(library, tmp_path):
    script = """
    CREATE TABLE employees (id INTEGER PRIMARY KEY, name TEXT, department TEXT, salary INT, age INT,
        remote BOOL, manager_id INT REFERENCES employees(id));
    CREATE TABLE expenses (id INTEGER PRIMARY KEY, employee_id INT REFERENCES employees(id), amount INT);
    INSERT INTO employees VALUES (1, 'Ada', 'Sales', 70, 40, 1, NULL), (2, 'Bo', 'Sales', 50, 17, 0, 1),
        (3, 'Cy', 'Legal', 60, 30, 1, 1);
    INSERT INTO expenses VALUES (1, 1, 10), (2, 1, 25), (3, 2, 5), (4, NULL, 9);
    """
    library.add(database(tmp_path / "firm.sqlite", script))
    return tables_of(library)


@pytest.mark.parametrize(
    ("question", "written", "wanted"),
    [
        ("How many employees are remote?", "COUNT(*) FROM employees WHERE remote = 1", ["2"]),
        ("How many employees are adults?", "COUNT(*) FROM employees WHERE age >= 18", ["2"]),
        ("how many employees are in marketing?", "COUNT(*) FROM employees WHERE department = 'x'", ["0"]),
        ("How many departments are there?", "COUNT(DISTINCT department) FROM employees", ["2"]),
        ("Total salary of Ada and Bo", "SUM(salary) FROM employees WHERE name IN ('Ada', 'Bo')", ["120"]),
        ("Which employees have a salary over 0.06M?", "name FROM employees WHERE salary > 60", ["Ada"]),
        (
            "List 2 employees with the highest salary",
            "name FROM employees ORDER BY salary DESC LIMIT 2",
            ["Ada", "Cy"],
        ),
        ("Which employees work outside Sales?", "name FROM employees WHERE department != 'Sales'", ["Cy"]),
        (
            "Who has a higher salary than Cy?",
            "name FROM employees WHERE salary > (SELECT salary FROM employees WHERE name = 'Cy')",
            ["Ada"],
        ),
        (
            "Which departments have a total salary above 100?",
            "department FROM employees GROUP BY department HAVING SUM(salary) > 100",
            ["Sales"],
        ),
        (
            "How many employees have no expenses?",
            "COUNT(*) FROM employees WHERE employees.id NOT IN (SELECT employee_id FROM expenses)",
            ["1"],
        ),
        (
            "Wie viele employees haben keine expenses?",
            "COUNT(*) FROM employees WHERE id NOT IN (SELECT employee_id FROM expenses)",
            ["1"],
        ),
        (
            "Who is in the same department as Ada?",
            "b.name FROM employees a JOIN employees b ON a.department = b.department "
            "WHERE a.name = 'Ada' AND b.id != a.id",
            ["Bo"],
        ),
    ],
)
def test_a_right_query_can_be_written_and_stays_right(firm, question, written, wanted):
    schema = firm.schema_for(firm.pick(question))
    assert schema is None or re.fullmatch(schema["pattern"], f"SELECT {written}")
    assert list(answer(firm, question, f"SELECT {written}")) == wanted


def test_a_query_that_ignores_a_condition_is_noticed(firm):
    assert "refunded" in firm.oversight(
        "SELECT COUNT(*) FROM expenses", firm.pick("How many expenses were refunded?")
    )


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        (
            "SELECT (SELECT MAX(x) FROM (SELECT amount x FROM expenses o "
            "WHERE o.employee_id = e.id)) FROM employees e",
            ["25", "5", ""],
        ),
        ("SELECT id FROM employees RIGHT JOIN expenses USING (id)", ["1", "2", "3", "4"]),
        ("SELECT date('2025-01-15', 'start of month', '+1 month') FROM employees LIMIT 1", ["2025-02-01"]),
        (
            "WITH c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 2) "
            "SELECT name FROM c JOIN employees ON id = n",
            ["Ada", "Bo"],
        ),
        ("SELECT name FROM employees ORDER BY manager_id NULLS FIRST LIMIT 1", ["Ada"]),
    ],
)
def test_a_capable_models_sql_keeps_its_meaning(firm, query, wanted):
    assert list(answer(firm, "List the employees' expenses.", query, boldly=False)) == wanted
