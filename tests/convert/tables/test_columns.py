import pytest

from wellread.convert.tables.columns import distinct_names, typed_table


def column(cells, name="x"):
    table, notes = typed_table("t", [name], [[cell] for cell in cells.split("|")])
    return table.columns[0], [value for (value,) in table.rows], notes


@pytest.mark.parametrize(
    ("cells", "type_", "values"),
    [
        ("1|-2|0||n/a|#DIV/0!", "integer", [1, -2, 0, None, None, None]),
        ("1.5|2|1e3|.25", "real", [1.5, 2.0, 1000.0, 0.25]),
        ("1,234.5|1,200", "real", [1234.5, 1200.0]),
        ("1.234,5|1.200", "real", [1234.5, 1200.0]),
        ("1.234|0.125", "real", [1.234, 0.125]),
        ("1.234|1.234.567", "integer", [1234, 1234567]),
        ("1 234,5|1\u202f000", "real", [1234.5, 1000.0]),
        ("1'234.50|12,34,567", "real", [1234.5, 1234567.0]),
        ("(12)|−3|4-|１２", "integer", [-12, -3, -4, 12]),
        ("$1,200|-$5|($7)|$(8)", "integer", [1200, -5, -7, -8]),
        ("TRUE|false|", "boolean", [True, False, None]),
        ("03/04/2025|25/04/2025", "date", ["2025-04-03", "2025-04-25"]),
        ("03/04/2025|4/25/25", "date", ["2025-03-04", "2025-04-25"]),
        ("03.04.2025|2025/4/5", "date", ["2025-04-03", "2025-04-05"]),
        ("3 Apr 2025|April 5th, 2025|07-Apr-25", "date", ["2025-04-03", "2025-04-05", "2025-04-07"]),
        ("2025-04-03|4/25/2025 2:30 PM", "datetime", ["2025-04-03T00:00:00", "2025-04-25T14:30:00"]),
        ("2025-04-03T10:00:00Z", "datetime", ["2025-04-03T10:00:00+00:00"]),
        ("9:05|12:00 am", "time", ["09:05:00", "00:00:00"]),
        ("NA|FR||NULL", "text", ["NA", "FR", None, None]),
    ],
)
def test_a_column_takes_the_type_that_fits_all_its_values(cells, type_, values):
    typed, found, notes = column(cells)
    assert (typed.type, found, notes) == (type_, values, [])
    assert list(map(type, found)) == list(map(type, values))


@pytest.mark.parametrize(
    "cells",
    [
        "00501|90210",
        "12345678901234567890|1",
        "+4420123456|+4420654321",
        "1.2.10|1.3.11",
        "10.0.0.1|10.0.0.2",
    ],
)
def test_codes_stay_exactly_as_written(cells):
    typed, values, _ = column(cells)
    assert (typed.type, values) == ("text", cells.split("|"))


def test_versions_are_not_numbers():
    assert column("3.1|3.10", name="Python version")[1] == ["3.1", "3.10"]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ("03/04/2025|05/06/2025", "03/04/2025 may have the day or the month first"),
        ("1.234|12", "1.234 may set off decimals or thousands"),
        ("1,234|12", "1,234 may set off decimals or thousands"),
        ("1,5|2.5", "written in different ways"),
        ("25/04/2025|04/25/2025", "written in different ways"),
        ("1|2|about 3", '"about 3" is not a number'),
        ("$5|€6", "units differ"),
        ("15%|0.2", "units differ"),
    ],
)
def test_doubtful_values_stay_text_and_say_why(cells, cause):
    typed, values, notes = column(cells)
    assert (typed.type, values) == ("text", cells.split("|"))
    assert cause in typed.note
    assert cause in notes[0]


@pytest.mark.parametrize(
    ("cells", "values", "note"),
    [
        ("12,50 €|3 €", [12.5, 3.0], "in €"),
        ("15%|2.5 %", [15, 2.5], "in percent"),
        ("2 kg|3kg", [2, 3], "in kg"),
    ],
)
def test_a_unit_moves_from_the_values_to_the_note(cells, values, note):
    typed, found, _ = column(cells)
    assert found == values
    assert typed.note.startswith(note)


def test_other_columns_settle_the_decimal_mark_and_that_is_said():
    table, notes = typed_table("t", ["price", "count"], [["1,5", "1.200"], ["2,25", "3"]])
    assert table.rows == ((1.5, 1200), (2.25, 3))
    assert "decimal comma" in notes[0]


def test_day_numbers_under_a_date_heading_are_pointed_out():
    assert "may be dates" in column("45730|45749", name="Order date")[2][0]


def test_names_differ_even_ignoring_case_and_unseen_characters():
    assert distinct_names(["a", "A", "a 2", "a\0", "b\nc"]) == ["a", "A 3", "a 2", "a 4", "b c"]
