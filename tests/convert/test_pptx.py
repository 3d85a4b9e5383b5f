import io
import zipfile
from datetime import date

import docx
import pytest
from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.oxml import parse_xml
from pptx.util import Cm

from tests.convert.pdf.making import needs_ocr, picture_of, saved, table_rows
from wellread.convert.pptx import convert
from wellread.core.errors import Unreadable
from wellread.core.settings import Settings
from wellread.core.sources import Resource

TITLE_AND_CONTENT, COMPARISON, BLANK = 1, 4, 6
FRAME = (Cm(1), Cm(5), Cm(12), Cm(6))


@pytest.fixture
def deck():
    return Presentation()


def add_slide(deck, layout=BLANK):
    return deck.slides.add_slide(deck.slide_layouts[layout])


def read(deck, parts=None, **settings):
    deck.save(content := io.BytesIO())
    with zipfile.ZipFile(content, "a") as archive:
        for name, xml in (parts or {}).items():
            archive.writestr(name, xml)
    resource = Resource("file:///talk.pptx", "talk.pptx", content.getvalue())
    [document] = convert(resource, Settings(**{"ocr": "never", **settings}))
    return document


def test_a_slide_is_a_page_with_its_title_bullets_and_notes(deck):
    add_slide(deck)
    slide = add_slide(deck, TITLE_AND_CONTENT)
    slide.shapes.title.text = "Winter"
    slide.placeholders[1].text = "Drain\nGloves"
    slide.placeholders[1].text_frame.paragraphs[1].level = 1
    slide.placeholders[1].text_frame.paragraphs[1].runs[0].hyperlink.address = "https://example.org/"
    slide.notes_slide.notes_text_frame.text = "Mention frost."
    assert read(deck).markdown.split("\n\n") == [
        "<!-- page: 2 -->",
        "# Winter",
        "- Drain\n  - [Gloves](https://example.org/)",
        "Notes: Mention frost.",
    ]


def test_the_first_slide_names_the_deck(deck):
    add_slide(deck, TITLE_AND_CONTENT).shapes.title.text = "Pump care"
    assert read(deck).title == "Pump care"


def test_a_comparison_is_read_side_by_side(deck):
    for placeholder, text in zip(
        add_slide(deck, COMPARISON).placeholders, ("Pumps", "Old", "loud", "New", "quiet"), strict=True
    ):
        placeholder.text = text
    assert [word for word in read(deck).markdown.split() if word.isalpha()] == [
        "Pumps",
        "Old",
        "loud",
        "New",
        "quiet",
    ]


def test_shapes_are_read_by_place_and_inside_groups(deck):
    shapes = add_slide(deck).shapes
    shapes.add_textbox(Cm(1), Cm(12), Cm(9), Cm(1)).text = "Last"
    group = shapes.add_group_shape()
    group.shapes.add_textbox(Cm(1), Cm(6), Cm(9), Cm(1)).text = "Second"
    group.shapes.add_textbox(Cm(1), Cm(2), Cm(9), Cm(1)).text = "First"
    assert read(deck).markdown.split("\n\n")[1:] == ["First", "Second", "Last"]


def test_merged_cells_are_repeated(deck):
    table = add_slide(deck).shapes.add_table(3, 2, *FRAME).table
    for cell, text in zip(table.iter_cells(), ("Region", "Units", "North", "4", "", "9"), strict=True):
        cell.text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    assert table_rows(read(deck).markdown) == [["Region", "Units"], ["North", "4"], ["North", "9"]]


def test_a_chart_gives_its_data_as_it_is_shown(deck):
    data = CategoryChartData()
    data.categories = [date(2024, 1, 31), date(2024, 2, 29)]
    data.add_series("Sold", (4, None))
    data.add_series("Faulty", (0.07, 0.1), number_format="0%")
    chart = add_slide(deck).shapes.add_chart(XL_CHART_TYPE.LINE, *FRAME, data).chart
    chart.chart_title.text_frame.text = "Pumps"
    markdown = read(deck).markdown
    assert "Chart: Pumps" in markdown
    assert table_rows(markdown) == [
        ["Category", "Sold", "Faulty"],
        ["2024-01-31", "4", "7%"],
        ["2024-02-29", "", "10%"],
    ]


def test_smartart_gives_its_text(deck):
    slide = add_slide(deck)
    relation = slide.part.relate_to("ppt/diagram.xml", "urn:types/diagramData", is_external=True)
    slide.shapes._spTree.append(parse_xml(f'<graphicFrame><relIds dm="{relation}"/></graphicFrame>'))
    points = "<dataModel><pt/><pt><p><t>Drain</t></p></pt><pt><p><t>Cover</t></p></pt></dataModel>"
    assert read(deck, {"ppt/diagram.xml": points}).markdown.endswith("- Drain\n- Cover")


@needs_ocr
def test_a_picture_gives_its_alt_text_and_the_text_in_it(deck):
    picture = add_slide(deck).shapes.add_picture(io.BytesIO(saved(picture_of("Relief valve"))), 0, 0)
    picture._element.nvPicPr.cNvPr.set("descr", "The outlet")
    assert read(deck, ocr="auto").markdown.endswith("Figure: The outlet\nRelief valve")


def test_a_deck_of_pictures_is_reported_without_ocr(deck):
    add_slide(deck).shapes.add_picture(io.BytesIO(saved(picture_of("Relief valve"))), 0, 0)
    with pytest.raises(Unreadable, match="only pictures"):
        read(deck)


def test_a_word_file_named_as_a_deck_is_refused():
    with pytest.raises(Unreadable, match="holds no presentation"):
        read(docx.Document())
