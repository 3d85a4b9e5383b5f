from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from reportlab.lib.pdfencrypt import StandardEncryption

from tests.convert.pdf.making import SENTENCE, blocks, drawn, image, needs_ocr, picture_of, read, text
from wellread.core.errors import Unreadable

PAGE = [text(72, 600, SENTENCE)]


def scan(*lines, angle=0):
    return [image(picture_of(*lines, size=(900, 1270)).rotate(angle, fillcolor="white"))]


def test_pages_keep_their_numbers_past_a_blank_one():
    assert (
        read(drawn(PAGE, [], PAGE)).markdown
        == f"<!-- page: 1 -->\n\n{SENTENCE}\n\n<!-- page: 3 -->\n\n{SENTENCE}"
    )


def test_title_language_and_date_come_from_the_properties():
    document = read(drawn([lambda canvas: canvas.setTitle("Pump care"), *PAGE], lang="en-GB", invariant=True))
    assert (document.title, document.language) == ("Pump care", "en-GB")
    assert document.dated == datetime(2000, 1, 1, tzinfo=UTC)


@pytest.mark.parametrize("junk", ["Microsoft Word - draft3.doc", "untitled", "report.dvi", "(anonymous)", ""])
def test_a_junk_title_gives_way_to_the_first_page_and_then_to_the_file_name(junk):
    page = [lambda canvas: canvas.setTitle(junk), *PAGE]
    assert read(drawn([*page, text(72, 700, "Pump care", size=20)])).title == "Pump care"
    assert read(drawn(page)).title == "manual"


def test_filled_fields_are_read_beside_their_labels():
    def fields(canvas):
        canvas.acroForm.textfield(name="serial", value="PX-4417", x=160, y=594, width=120, height=18)
        canvas.acroForm.checkbox(name="drained", checked=True, x=160, y=496, size=14)

    page = [text(72, 600, "Serial number:"), text(72, 500, "Drained:"), fields]
    assert blocks(drawn(page)) == ["Serial number: PX-4417", "Drained: [x]"]


def test_a_pdf_that_only_restricts_copying_is_read():
    assert blocks(drawn(PAGE, encrypt=StandardEncryption("", "owner", canCopy=0))) == [SENTENCE]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (drawn(PAGE, encrypt="secret"), "password-protected"),
        (drawn(PAGE)[:600], "truncated"),
        (b"<html>Sign in</html>", "holds something else"),
        (b"", "empty"),
        (drawn([]), "no text"),
    ],
    ids=lambda case: case if isinstance(case, str) else "",
)
def test_a_bad_file_is_refused_by_cause(content, cause):
    with pytest.raises(Unreadable, match=cause):
        read(content)


def test_a_page_that_takes_too_long_names_the_limit():
    with pytest.raises(Unreadable, match="page_seconds"):
        read(drawn([text(72, 800, *[SENTENCE] * 60)]), page_seconds=1e-9)


def test_pdfs_are_read_from_several_threads_at_once():
    contents = [drawn(*[[text(72, 600, f"Valve {n} is open.")]] * 10) for n in range(8)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(blocks, contents)) == [[f"Valve {n} is open."] * 10 for n in range(8)]


@pytest.mark.parametrize(
    "stamp", [[], [text(72, 20, "Scanned on the second floor")]], ids=["bare", "stamped"]
)
def test_without_ocr_a_scan_is_reported_with_the_install_command(monkeypatch, stamp):
    monkeypatch.setattr("wellread.convert.ocr._installed", lambda: False)
    with pytest.raises(Unreadable, match=r"it is a scan.*pip install '\.\[ocr\]'"):
        read(drawn(scan("Open the valve") + stamp), ocr="auto")


def test_without_ocr_a_partly_scanned_pdf_is_read_and_names_the_other_pages():
    document = read(drawn(PAGE, scan("One"), scan("Two"), PAGE, scan("Three")))
    assert SENTENCE in document.markdown
    assert [note.partition(", with")[0] for note in document.notes] == ["pages 2-3, 5: scanned"]


@needs_ocr
@pytest.mark.parametrize("angle", [2, 180])
def test_a_crooked_or_inverted_scan_is_read_on_its_own_page(angle):
    document = read(
        drawn(PAGE, scan("Open the blue valve before", "starting the pump.", angle=angle)), ocr="auto"
    )
    assert document.markdown.endswith("<!-- page: 2 -->\n\nOpen the blue valve before starting the pump.")
    assert document.notes == ()


@needs_ocr
def test_the_text_in_a_figure_is_read_just_before_its_caption():
    page = [
        *PAGE,
        image(picture_of("Relief valve"), 72, 450, 300, 100),
        text(72, 430, "Figure 1: The outlet"),
    ]
    assert read(drawn(page), ocr="auto").markdown.endswith("Relief valve\n\nFigure 1: The outlet")


def linked(target, left, right):
    return lambda canvas: canvas.linkURL(target, (left, 597, right, 610))


def test_a_link_keeps_its_target():
    page = [text(72, 600, "See the staff portal."), linked("https://example.com/a (b)", 108, 160)]
    assert blocks(drawn(page)) == ["See the [staff portal](https://example.com/a%20%28b%29)."]


def test_a_link_keeps_a_target_that_has_its_label_in_it():
    page = [text(72, 600, "portal"), linked("https://example.com/portal", 70, 103)]
    assert blocks(drawn(page)) == ["[portal](https://example.com/portal)"]


@pytest.mark.parametrize("line", ["portal or the other portal", "example.com"])
def test_a_link_is_left_as_text_when_its_place_is_in_doubt_or_its_label_is_its_address(line):
    assert blocks(drawn([text(72, 600, line), linked("https://example.com/", 70, 103)])) == [line]
