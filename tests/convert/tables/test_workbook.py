import io
import re
import zipfile
from datetime import date, time, timedelta

import openpyxl
import pytest
from openpyxl.comments import Comment

from tests.convert.reading import read
from wellread.core.errors import Unreadable


def workbook(*rows, at=None, merge=(), formats=None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cell, value in (at or {}).items():
        book.active[cell] = value
    for cells in merge:
        book.active.merge_cells(cells)
    for cell, code in (formats or {}).items():
        book.active[cell].number_format = code
    return book


def saved(book):
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def opened(book):
    return read("book.xlsx", saved(book))


def names(table):
    return [column.name for column in table.columns]


def test_stored_values_keep_their_types_and_are_never_ambiguous():
    row = [1, 1.234, True, date(2025, 3, 4), time(9, 30), timedelta(hours=26), "007", "int | None"]
    document = opened(workbook(list("abcdefgh"), row))
    assert document.tables[0].rows == (
        (1, 1.234, True, "2025-03-04", "09:30:00", "26:00:00", "007", "int | None"),
    )
    assert r"| int \| None |" in document.markdown


@pytest.mark.parametrize(
    ("stored", "code", "shown", "value"),
    [
        (0.155, "0.0%", "15.5%", 15.5),
        (501, "00000", "00501", "00501"),
        (1234.5, '"$"#,##0.00_);[Red]("$"#,##0.00)', "$1,234.50", 1234.5),
        (-2.675, "#,##0.00\\ [$€-407]", "-2.68 €", -2.675),
        (1200, "#,##0", "1,200", 1200),
        (0.1 + 0.2, "General", "0.3", 0.3),
        (0.5, "# ?/?", "0.5", 0.5),
    ],
)
def test_numbers_are_shown_by_their_format(stored, code, shown, value):
    document = opened(workbook(["name", "x"], ["a", stored], formats={"B2": code}))
    assert f"| a | {shown} |" in document.markdown
    assert document.tables[0].rows == (("a", value),)


def test_a_merged_cell_is_repeated_so_that_rows_keep_their_subject():
    book = workbook(["area", "sales"], ["North", 4], [None, 9], merge=["A2:A3"])
    assert opened(book).tables[0].rows == (("North", 4), ("North", 9))


def test_a_merged_title_is_text_and_merged_groups_name_their_columns():
    rows = ["Report"], ["area", "sales", None, "note"], [None, "Q1", "Q2"], ["North", 1, 2, "ok"]
    document = opened(workbook(*rows, merge=["A1:D1", "A2:A3", "B2:C2", "D2:D3"]))
    assert names(document.tables[0]) == ["area", "sales Q1", "sales Q2", "note"]
    assert document.markdown.count("Report") == 1


def test_tables_side_by_side_and_on_other_sheets_are_separate():
    book = workbook(["a", "b", None, "c", "d"], [1, 2, None, 5, 6], [3, 4])
    book.create_sheet("Notes").append(["Figures are checked every month."])
    book.create_sheet("Blank")
    hidden = book.create_sheet("Rates")
    hidden.sheet_state = "hidden"
    for row in (["rate"], [7]):
        hidden.append(row)
    document = opened(book)
    assert [(table.name, table.rows) for table in document.tables] == [
        ("Sheet", ((1, 2), (3, 4))),
        ("Sheet 2", ((5, 6),)),
        ("Rates", ((7,),)),
    ]
    assert "## Notes\n\nFigures are checked every month." in document.markdown
    assert "hidden" in document.notes[0]


def test_a_formula_gives_its_saved_result_or_a_note():
    original = zipfile.ZipFile(io.BytesIO(saved(workbook(["a", "b", "c"], ["=1+1", "=2+2", "#DIV/0!"]))))
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as copy:
        for part in original.namelist():
            copy.writestr(part, re.sub(rb"(1\+1</f>)<v ?(/>|></v>)", rb"\1<v>2</v>", original.read(part)))
    document = read("book.xlsx", buffer.getvalue())
    assert document.tables[0].rows == ((2, None, None),)
    assert "#DIV/0!" in document.markdown
    assert "no saved result (1)" in document.notes[0]


def test_one_stray_cell_in_the_far_corner_is_refused_before_it_fills_the_memory():
    with pytest.raises(Unreadable, match="stray cells"):
        opened(workbook(["a"], at={"XFD1048576": "x"}))


def test_a_cut_workbook_is_reported_as_cut():
    with pytest.raises(Unreadable, match="cut short"):
        read("book.xlsx", saved(workbook(["a"]))[:-200])


def test_an_opendocument_spreadsheet_has_its_merges_and_percentages():
    def text(words, more=""):
        return (
            f'<table:table-cell office:value-type="string" {more}><text:p>{words}</text:p></table:table-cell>'
        )

    def share(value):
        return f'<table:table-cell office:value-type="percentage" office:value="{value}"/>'

    rows = (
        text("area") + text("share"),
        text("North", 'table:number-rows-spanned="2"') + share(0.25),
        "<table:covered-table-cell/>" + share(0.5),
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="S">'
            + "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
            + "</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    document = read("book.ods", buffer.getvalue())
    assert document.tables[0].rows == (("North", 25), ("North", 50))
    assert "| North | 25% |" in document.markdown


def test_real_workbooks_give_named_columns_and_rows(shared_data):
    paths = list((shared_data / "office-files").rglob("*.xlsx"))
    tables = [table for path in paths for table in read(path.name, path.read_bytes()).tables]
    assert len(tables) > len(paths) > 0
    assert all(table.rows and "column 1" not in names(table) for table in tables)


def test_a_comment_is_kept_in_the_text_with_the_cell_that_it_is_on():
    book = workbook(["Region", "Units"], ["North", 4], ["South", 9])
    book.active["B2"].comment = Comment("An estimate,\nnot a count.", "")
    book.active["F9"].comment = Comment("[Threaded comment]\n\nYour version…\n\nComment:\n Recount?", "")
    document = read("t.xlsx", saved(book))
    assert document.markdown.endswith("Comment on North, 4: An estimate, not a count.\n\nComment: Recount?")
    assert document.tables[0].rows == (("North", 4), ("South", 9))
