import csv
import io
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.convert.reading import read
from wellread.core.errors import Unreadable, Unsupported
from wellread.core.settings import Settings

PLAIN = "name,zip,price\nJosé,00501,1234.5\nAnn,90210,2.25\n"
ROWS = (("José", "00501", 1234.5), ("Ann", "90210", 2.25))


def only_table(content):
    (table,) = read("t.csv", content).tables
    return [column.name for column in table.columns], table.rows


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.replace(",", "\t").encode("utf-16"),
        PLAIN.replace(",", "|"),
        PLAIN.replace(",", ", "),
        PLAIN.replace("\n", ",\r\n"),
        PLAIN.replace("\n", "\r\r\n"),
        PLAIN.replace("é", "e\u0301"),
        PLAIN.replace("00501", '="00501"'),
        "name;zip;price\nJosé;00501;1.234,50\nAnn;90210;2,25\n".encode("cp1252"),
        "sep=~\n" + PLAIN.replace(",", "~"),
        f"```csv\n{PLAIN}```\n",
        f"Price list\n\n{PLAIN}\nPrices include tax.\n",
        f"Price list,,\nExported by:,Bo,\n{PLAIN}Source: the shop,,\n,,\n",
        f"Report,Prices\nSaved,2025-01-01\n\n{PLAIN}",
        f"# made by a tool, version 2, in haste, on Friday\n{PLAIN}",
        f"{PLAIN}Total,,1236.75\n",
        f"{PLAIN}\n,,1236.75\n",
        PLAIN.replace("Ann", ",,\nAnn"),
        PLAIN.replace("Ann", "name,zip,price\nAnn"),
        ",,,,\n,name,zip,,price\n,José,00501,,1234.5\n,Ann,90210,,2.25\n",
    ],
)
def test_the_same_table_is_found_however_it_was_saved(content):
    assert only_table(content) == (["name", "zip", "price"], ROWS)


def test_the_text_shows_titles_footnotes_totals_and_values_as_written():
    document = read("t.csv", "Prices\nitem;price\nbolt;1,50 €\nnut;2,00 €\nSumme;3,50 €\n* with tax\n")
    assert document.markdown == (
        "## t\n\nPrices\n\n| item | price |\n| --- | --- |\n| bolt | 1,50 € |\n| nut | 2,00 € |\n"
        "| Summe | 3,50 € |\n\n* with tax"
    )
    assert document.tables[0].rows == (("bolt", 1.5), ("nut", 2.0))
    assert "totals row" in document.notes[0]


def test_a_pipe_in_a_cell_adds_no_column():
    row = read("t.csv", "arg,type\nlimit,int | None\n").markdown.splitlines()[-1]
    assert re.split(r"(?<!\\)\|", row)[1:-1] == [" limit ", r" int \| None "]


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("1,2\n3,4\n", ["column 1", "column 2"]),
        ("Ann,ann@example.org\nBo,bo@example.org\n", ["column 1", "column 2"]),
        ("a,A,,a\n1,2,3,4\n", ["a", "A 2", "column 3", "a 3"]),
        ("name,type,meaning\nname,text,who\n", ["name", "type", "meaning"]),
        ("land,2023,2024\nFR,10,20\nES,30,40\n", ["land", "2023", "2024"]),
        ("land,2024\nFR,10\nES,30\n", ["land", "2024"]),
        (",Q1,,Q2,\nland,in,out,in,out\nFR,1,2,3,4\n", ["land", "Q1 in", "Q1 out", "Q2 in", "Q2 out"]),
        ("part,mass,price\n,kg,EUR\nbolt,1,2\n", ["part", "mass (kg)", "price (EUR)"]),
        ("name,age,height\nBo,pending,absent\nAl,3,4\nCy,4,5\n", ["name", "age", "height"]),
        ("name,age\n", ["name", "age"]),
    ],
)
def test_columns_are_named_from_however_many_header_rows_there_are(content, names):
    assert only_table(content)[0] == names


def test_subtotals_do_not_double_a_sum():
    content = "area,sales\nN,4\nN,9\nN total,13\nS,5\nS total,5\nGrand total,18\nAverage,6\n"
    assert only_table(content)[1] == (("N", 4), ("N", 9), ("S", 5))


def test_a_record_that_is_only_called_total_is_kept():
    assert len(only_table("firm,sales\nA,380\nTotal,237\nB,210\nTotal Care,12\n")[1]) == 4


def test_tables_one_above_the_other_are_named_by_their_titles():
    tables = read("t.csv", "Staff\nname,age\nAnn,3\n\nBo,4\n\nTeams\nteam,size\nred,2\n").tables
    assert [(table.name, len(table.rows)) for table in tables] == [("Staff", 2), ("Teams", 1)]


def test_a_long_table_with_every_other_line_blank_is_one_table():
    content = "id,name\n\n" + "".join(f"{number},part\n\n" for number in range(100))
    assert len(only_table(content)[1]) == 100


def test_ragged_rows_lose_no_cell():
    document = read("t.csv", "a,b,c\n1,2\n3,4,5,6\n7,8,9\n")
    assert document.tables[0].rows == ((1, 2, None, None), (3, 4, 5, 6), (7, 8, 9, None))
    assert "more cells than the header" in document.notes[0]


def test_one_column_is_not_split_at_its_commas():
    assert only_table("price\n1,5\n2,25\n")[1] == ((1.5,), (2.25,))
    assert only_table("name\nLee, Ann\nBo\n")[1] == (("Lee, Ann",), ("Bo",))


def test_quoted_line_breaks_and_both_ways_of_escaping_a_quote_are_read():
    assert only_table('id,note\n1,"two\n\nlines, ""said"" Bo"\n')[1] == ((1, 'two\n\nlines, "said" Bo'),)
    assert only_table('id,note\n1,"a \\"b\\", c"\n')[1] == ((1, 'a "b", c'),)


def test_a_quote_that_is_never_closed_swallows_no_rows():
    document = read("t.csv", 'id,note\n1,"open\n2,fine\n3,"a, b"\n')
    assert document.tables[0].rows == ((1, '"open'), (2, "fine"), (3, "a, b"))
    assert "line 2" in document.notes[0]


def test_a_cell_may_be_longer_than_the_csv_module_allows():
    assert len(only_table(f"id,note\n1,{'a' * 200_000}\n")[1][0][1]) == 200_000


def test_a_small_file_that_spans_a_huge_grid_is_refused_by_naming_the_limit():
    with pytest.raises(Unreadable, match="max_unpacked_mb"):
        read("t.csv", "," * 1000 + "\na,b" * 1000, Settings(max_unpacked_mb=1))


CELLS = st.sampled_from(
    ["", "", "", "1", "2", "3", "2024", "1,5", "Ann", "name", "Total", "Note: a b c d e", "3/4/25"]
)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(st.lists(CELLS, max_size=6), max_size=9))
def test_any_grid_gives_rectangular_tables_and_loses_no_value(rows):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=";").writerows(rows)
    cells = {cell for row in rows for cell in row if cell}
    if not cells:
        with pytest.raises(Unsupported):
            read("t.csv", f"sep=;\n{buffer.getvalue()}")
        return
    document = read("t.csv", f"sep=;\n{buffer.getvalue()}")
    assert all(cell in document.markdown for cell in cells)
    for table in document.tables:
        assert len({column.name.lower() for column in table.columns}) == len(table.columns)
        assert all(len(row) == len(table.columns) for row in table.rows)


def test_comment_lines_stay_text_whatever_commas_they_hold():
    document = read("t.csv", "# scale 4, firmware 2\n#\n# units: none, kg\npart,weight\nbolt,1\nnut,2\n")
    [table] = document.tables
    assert ([column.name for column in table.columns], table.rows) == (
        ["part", "weight"],
        (("bolt", 1), ("nut", 2)),
    )
    assert "scale 4, firmware 2\n\nunits: none, kg" in document.markdown


def test_a_comment_as_wide_as_the_header_is_not_taken_for_it():
    assert only_table("# scale 4, firmware 2\npart,weight\nbolt,1\nnut,2\n")[0] == ["part", "weight"]


def test_a_header_may_start_with_a_number_sign():
    assert only_table("# of units,part\n4,bolt\n9,nut\n")[0] == ["# of units", "part"]
