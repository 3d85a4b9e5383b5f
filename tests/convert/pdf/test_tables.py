import pytest
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, Table

from tests.convert.pdf.making import SENTENCE, blocks, drawn, flowed, read, rows, table_rows, text

GRID = [("GRID", (0, 0), (-1, -1), 0.5, "black")]
ROW_LINES = [("LINEBELOW", (0, 0), (-1, -1), 0.5, "black")]
BOX = [("BOX", (0, 0), (-1, -1), 0.5, "black")]
FAULTS = [
    ["Code", "Meaning", "Remedy", "Cost"],
    [
        "E1",
        "The inlet pressure has been below its minimum for ten seconds.",
        "Open the inlet valve fully.",
        "12.50",
    ],
    ["E2", "Overheated", "", "300"],
    ["E3", "The motor draws too much current. Bearings may be worn.", "Call for service", ""],
]


def wrapped(cells):
    return [[Paragraph(cell, getSampleStyleSheet()["Normal"]) for cell in row] for row in cells]


@pytest.mark.parametrize("alignment", ["TOP", "MIDDLE", "BOTTOM"])
@pytest.mark.parametrize("lines", [GRID, ROW_LINES, BOX, []], ids=["grid", "row lines", "box", "borderless"])
def test_wrapped_and_empty_cells_stay_in_their_rows(lines, alignment):
    table = Table(
        wrapped(FAULTS), [50, 150, 110, 60], style=[*lines, ("VALIGN", (0, 0), (-1, -1), alignment)]
    )
    assert table_rows(read(flowed(table)).markdown) == FAULTS


def test_two_columns_of_wrapped_sentences_are_a_table_when_their_rows_pair_up():
    cells = [[f"Fault {n}. {SENTENCE}", f"Remedy {n}. {SENTENCE}"] for n in range(4)]
    assert table_rows(read(flowed(Table(wrapped(cells), [200, 200]))).markdown) == cells


def test_a_merged_cell_is_repeated_in_each_of_its_rows():
    table = Table([["Region", "Units"], ["North", "4"], ["", "9"]], style=[*GRID, ("SPAN", (0, 1), (0, 2))])
    assert table_rows(read(flowed(table)).markdown) == [["Region", "Units"], ["North", "4"], ["North", "9"]]


def test_a_header_of_two_tiers_becomes_one_row():
    cells = [["Pump", "Flow", ""], ["", "least", "most"], ["P1", "2", "9"]]
    table = Table(cells, style=[*GRID, ("SPAN", (0, 0), (0, 1)), ("SPAN", (1, 0), (2, 0))])
    assert table_rows(read(flowed(table)).markdown) == [["Pump", "Flow least", "Flow most"], ["P1", "2", "9"]]


def test_rows_with_no_rule_between_them_are_still_rows():
    cells = [["Part", "Metal"], ["Seal", "Brass"], ["Ring", "Steel"], ["Plug", "Zinc"]]
    style = [*BOX, ("LINEAFTER", (0, 0), (0, -1), 0.5, "black"), ("LINEBELOW", (0, 0), (-1, 0), 0.5, "black")]
    assert table_rows(read(flowed(Table(cells, style=style))).markdown) == cells


def test_a_pipe_in_a_cell_adds_no_column():
    table = Table([["arg", "type"], ["limit", "int | None"]], style=GRID)
    assert table_rows(read(flowed(table)).markdown) == [["arg", "type"], ["limit", r"int \| None"]]


@pytest.mark.parametrize("repeated", [0, 1])
@pytest.mark.parametrize("lines", [GRID, []], ids=["grid", "borderless"])
def test_a_table_over_several_pages_has_every_row_and_its_header_on_each(lines, repeated):
    header, body = ["Part", "Stock", "Bin"], [[f"Seal {n}", str(n), "A"] for n in range(130)]
    markdown = read(flowed(Table([header, *body], [90] * 3, style=lines, repeatRows=repeated))).markdown
    pages = [table_rows(page) for page in markdown.split("<!-- page")[1:]]
    assert [page[0] for page in pages] == [header] * 4
    assert [row for page in pages for row in page[1:]] == body


def test_a_table_drawn_column_by_column_is_read_by_row():
    page = [text(72, 600, "Part", "Seal", "Ring"), text(250, 600, "Stock", "40", "8")]
    assert table_rows(read(drawn(page)).markdown) == [["Part", "Stock"], ["Seal", "40"], ["Ring", "8"]]


def test_the_text_around_a_borderless_table_stays_outside_it():
    table = rows((72, 200), 680, ("Part", "Stock"), ("Seal", "40"))
    found = blocks(drawn([text(72, 700, SENTENCE), *table, text(72, 646, "That is all.")]))
    assert found == [SENTENCE, "| Part | Stock |\n| --- | --- |\n| Seal | 40 |", "That is all."]
