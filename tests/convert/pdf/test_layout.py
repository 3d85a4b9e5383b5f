import itertools
import random
import re

import pytest
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont

from tests.convert.pdf.making import SENTENCE, blocks, drawn, read, rows, table_rows, text

LEFT = [f"the left side goes on with its line number {n} and" for n in range(11)] + ["then it stops."]
RIGHT = [f"the right side goes on with its line number {n} and" for n in range(11)] + ["then it ends."]


@pytest.mark.parametrize(
    "page",
    [
        [text(72, 700, "Open the", "blue valve."), text(320, 700, "Close the", "red valve.")],
        [text(320, 700, "Close the", "red valve."), text(72, 700, "Open the", "blue valve.")],
        rows((72, 320), 700, ("Open the", "Close the"), ("blue valve.", "red valve."), step=12),
    ],
    ids=["left first", "right first", "line by line"],
)
def test_two_columns_are_read_one_after_the_other_however_they_were_drawn(page):
    assert blocks(drawn(page)) == ["Open the blue valve.", "Close the red valve."]


def test_a_wide_title_comes_before_three_columns_and_a_wide_line_after_them():
    page = [
        text(50, 760, "How to look after a pump in any season", size=22),
        *(
            text(x, 700, f"{verb} the", "blue valve.")
            for x, verb in ((50, "Open"), (230, "Oil"), (410, "Shut"))
        ),
        text(50, 640, f"{SENTENCE} {SENTENCE[:40]}."),
    ]
    found = blocks(drawn(page))
    assert found[0] == "# How to look after a pump in any season"
    assert found[1:4] == ["Open the blue valve.", "Oil the blue valve.", "Shut the blue valve."]
    assert found[4].startswith(SENTENCE)


def test_a_wide_table_above_two_columns_is_not_cut_at_their_gutter():
    table = [("Part", "Size", "Stock", "Bin"), ("Seal", "12", "40", "A1"), ("Ring", "15", "8", "B2")]
    page = [*rows((60, 180, 320, 440), 740, *table), text(60, 650, *LEFT), text(320, 650, *RIGHT)]
    markdown = read(drawn(page)).markdown
    assert table_rows(markdown) == [list(row) for row in table]
    assert f"{' '.join(LEFT)}\n\n{' '.join(RIGHT)}" in markdown


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_page_drawn_on_its_side_or_upside_down_is_read_upright(angle):
    def turn(canvas):
        canvas.translate(300, 420)
        canvas.rotate(angle)

    page = [turn, text(-200, 0, "Open the", "blue valve."), text(50, 0, "Close the", "red valve.")]
    assert blocks(drawn(page)) == ["Open the blue valve.", "Close the red valve."]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (
            ("Check the cali-", "bration of the read-only meter"),
            "Check the calibration of the read-only meter",
        ),
        (("Open the read-", "only meter"), "Open the read-only meter"),
        (("Take a read-", "ing of the meter"), "Take a reading of the meter"),
        (("Use the co-", "pilot, as each co-pilot does"), "Use the co-pilot, as each co-pilot does"),
        (("Mind the pre-", "and post-flight checks"), "Mind the pre- and post-flight checks"),
        (
            ("See https://example.org/", "pumps/index.html now"),
            "See https://example.org/pumps/index.html now",
        ),
    ],
)
def test_a_word_broken_at_a_line_end_is_mended_and_a_compound_keeps_its_hyphen(lines, expected):
    assert blocks(drawn([text(72, 600, *lines)])) == [expected]


def test_a_word_broken_by_the_page_end_is_whole_on_the_first_page():
    content = drawn([text(72, 300, "Check the cali-")], [text(72, 600, "bration every year.")])
    assert (
        read(content).markdown
        == "<!-- page: 1 -->\n\nCheck the calibration\n\n<!-- page: 2 -->\n\nevery year."
    )


def test_ligatures_become_their_letters():
    registerFont(TTFont("Vera", "Vera.ttf"))
    assert blocks(drawn([text(72, 600, "The ﬁlter ﬂange", font="Vera")])) == ["The filter flange"]


def test_an_exponent_does_not_run_into_its_base():
    def draw(canvas):
        line = canvas.beginText(72, 600)
        for size, rise, piece in ((10, 0, "It holds 10"), (7, 4, "6"), (10, 0, " litres.")):
            line.setFont("Helvetica", size)
            line.setRise(rise)
            line.textOut(piece)
        canvas.drawText(line)

    assert blocks(drawn([draw])) == ["It holds 10^6 litres."]


def test_running_headers_footers_and_page_numbers_are_dropped():
    topics = ["Seals", "Rings", "Valves", "Pipes", "Motors"]
    pages = [
        [
            text(72, 800, "Pump handbook"),
            text(72, 700, f"{topic} wear out."),
            text(72, 40, f"About {topic.lower()}"),
            text(500, 40, f"Page {number} of 5"),
        ]
        for number, topic in enumerate(topics, start=1)
    ]
    assert blocks(drawn(*pages)) == [f"{topic} wear out." for topic in topics]


def test_numbered_titles_at_the_top_of_each_page_are_not_furniture():
    pages = [
        [text(72, 780, f"Step {n}", size=16), text(72, 740, f"Turn screw {n} until it is tight in its seat.")]
        for n in range(1, 6)
    ]
    assert blocks(drawn(*pages))[::2] == [f"# Step {n}" for n in range(1, 6)]


def test_pages_of_one_line_each_keep_it():
    pages = [[text(72, 780, f"This is page {n}")] for n in range(1, 5)]
    assert blocks(drawn(*pages)) == [f"This is page {n}" for n in range(1, 5)]


def test_a_watermark_is_dropped():
    def stamp(canvas):
        canvas.rotate(45)
        text(300, 0, "DRAFT COPY", size=60)(canvas)

    assert blocks(drawn(*[[text(72, 600, SENTENCE), stamp]] * 3)) == [SENTENCE] * 3


def test_larger_and_bold_lines_become_headings_by_rank_and_captions_do_not():
    page = [
        text(72, 700, "Pump care", size=20),
        text(72, 660, "In winter", size=14),
        text(72, 635, SENTENCE),
        text(72, 610, "Draining", font="Helvetica-Bold"),
        text(72, 590, SENTENCE),
        text(72, 560, "Figure 2: The drain plug", font="Helvetica-Bold"),
        text(72, 530, SENTENCE),
    ]
    found = [block for block in blocks(drawn(page)) if block.startswith("#")]
    assert found == ["# Pump care", "## In winter", "### Draining"]


def test_the_outline_marks_headings_that_their_type_does_not():
    def outline(canvas):
        canvas.bookmarkPage("top")
        canvas.addOutlineEntry("Care", "top", 0)
        canvas.bookmarkPage("next")
        canvas.addOutlineEntry("Winter", "next", 1)

    page = [outline, text(72, 700, "1 Care"), text(72, 670, "1.1 Winter"), text(72, 640, SENTENCE)]
    assert blocks(drawn(page)) == ["# 1 Care", "## 1.1 Winter", SENTENCE]


def test_lists_keep_their_items_numbers_and_nesting():
    page = [
        text(72, 700, "1. Drain the casing through the plug that is"),
        text(84, 688, "under the motor."),
        *rows((96, 110), 676, ("•", "Wear gloves"), ("•", "Keep the washer"), step=12),
        text(72, 652, "2. Lift the cover."),
    ]
    assert blocks(drawn(page)) == [
        "1. Drain the casing through the plug that is under the motor.\n"
        "   - Wear gloves\n   - Keep the washer\n2. Lift the cover."
    ]


def test_monospaced_lines_are_fenced_with_their_spacing():
    code = ["def start(pump):", "    # gently", "", "    pump.run(speed=3)   # rpm"]
    page = [text(72, 700, SENTENCE), text(72, 670, *code, font="Courier")]
    assert "```\n" + "\n".join(code) + "\n```" in read(drawn(page)).markdown


def test_a_typewritten_document_is_prose():
    assert blocks(drawn([text(72, 600, "Open the", "blue valve.", font="Courier")])) == [
        "Open the blue valve."
    ]


def test_text_that_looks_like_markdown_stays_text():
    assert blocks(drawn([text(72, 600, "# of pumps in stock.")])) == [r"\# of pumps in stock."]


@pytest.mark.parametrize("seed", range(40))
def test_however_text_is_scattered_each_word_comes_out_once(seed):
    chance = random.Random(seed)
    numbers = itertools.count()
    page = [
        text(
            x + chance.choice([0, 0, 0, 12]),
            y,
            " ".join(f"w{next(numbers)}q" for _ in range(chance.randint(1, 3))),
            font=chance.choice(["Helvetica", "Helvetica", "Helvetica-Bold", "Courier"]),
            size=chance.choice([8, 10, 10, 10, 12]),
        )
        for x in (40, 180, 320, 460)
        for y in range(700, 200, -chance.choice([13, 16, 25]))
        if chance.random() < 0.7
    ]
    if seed % 2:
        chance.shuffle(page)
    found = re.findall(r"w(\d+)q", read(drawn(page)).markdown)
    assert sorted(map(int, found)) == list(range(next(numbers)))


def test_a_short_body_between_header_and_footer_is_kept():
    pages = [
        [text(72, 810, "Pump handbook"), text(72, 750, f"The body of page {n}"), text(290, 30, str(n))]
        for n in range(1, 5)
    ]
    assert blocks(drawn(*pages)) == [f"The body of page {n}" for n in range(1, 5)]


def test_bullets_and_underscores_drawn_as_shapes_are_text():
    def shapes(canvas):
        canvas.circle(72, 603, 2, stroke=0, fill=1)
        canvas.rect(100, 600, 3.5, 0.4, stroke=0, fill=1)

    assert blocks(drawn([shapes, text(80, 600, "max"), text(104.5, 600, "speed")])) == ["- max_speed"]


def test_captions_that_happen_to_follow_the_page_numbers_are_kept():
    pages = [[text(72, 600, SENTENCE), text(72, 60, f"Figure {n}", size=8)] for n in range(1, 5)]
    assert blocks(drawn(*pages))[1::2] == [f"Figure {n}" for n in range(1, 5)]
