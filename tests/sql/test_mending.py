import json
import re

import pytest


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
