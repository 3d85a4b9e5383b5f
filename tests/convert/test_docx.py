import io
import zipfile
from datetime import UTC, datetime

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE

from tests.convert.pdf.making import needs_ocr, picture_of, saved, table_rows
from wellread.convert.docx import convert
from wellread.core.errors import Unreadable, Unsupported
from wellread.core.settings import Settings
from wellread.core.sources import Resource

RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
NAMESPACES = (
    f'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="{RELATION}" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)


def read(source, **settings):
    if not isinstance(source, bytes):
        source.save(content := io.BytesIO())
        source = content.getvalue()
    [document] = convert(
        Resource("file:///care.docx", "care.docx", source), Settings(**{"ocr": "never", **settings})
    )
    return document


def package(body, **parts):
    """A Word file written as XML, for what python-docx cannot make."""

    def relations(*entries):
        listed = (
            f'<Relationship Id="{kind}" Type="{RELATION}/{kind}" {target}/>' for kind, target in entries
        )
        return f"<Relationships>{''.join(listed)}</Relationships>"

    related = [(name, f'Target="{name}.xml"') for name in parts]
    related += [
        ("hyperlink", 'Target="https://example.org/a b" TargetMode="External"'),
        ("image", 'Target="NULL"'),
    ]
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("_rels/.rels", relations(("officeDocument", 'Target="/word/document.xml"')))
        archive.writestr("word/_rels/document.xml.rels", relations(*related))
        for name, xml in {"document": f"<w:body>{body}</w:body>", **parts}.items():
            archive.writestr(f"word/{name}.xml", f"<w:{name} {NAMESPACES}>{xml}</w:{name}>")
    return content.getvalue()


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(text, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{run(text)}</w:p>"


def test_headings_lists_and_tables_come_in_the_order_of_the_body():
    word = docx.Document()
    word.add_heading("Pump care", 0)
    word.add_heading("Winter", 2)
    for item, style in (("Drain", "List Number"), ("Gloves", "List Bullet 2"), ("Cover", "List Number")):
        word.add_paragraph(item, style)
    for cell, text in zip(word.add_table(2, 2)._cells, ("arg", "type", "limit", "int | None"), strict=True):
        cell.text = text
    word.add_paragraph("# of pumps")
    assert read(word).markdown.split("\n\n") == [
        "# Pump care",
        "## Winter",
        "1. Drain\n   - Gloves\n2. Cover",
        "| arg | type |\n| --- | --- |\n| limit | int \\| None |",
        "\\# of pumps",
    ]


def test_title_language_and_date_are_read():
    word = docx.Document()
    word.add_heading("Pump care", 1)
    word.core_properties.title = "Document1"
    word.core_properties.modified = datetime(2024, 5, 6, tzinfo=UTC)
    document = read(word)
    assert (document.title, document.language, document.dated.date().isoformat()) == (
        "Pump care",
        "en-US",
        "2024-05-06",
    )


def test_merged_cells_are_repeated_and_a_nested_table_stays_in_its_cell():
    word = docx.Document()
    table = word.add_table(4, 2)
    table.cell(1, 0).merge(table.cell(2, 0)).text = "North"
    table.cell(3, 0).merge(table.cell(3, 1)).text = "No more"
    table.cell(0, 0).text, table.cell(0, 1).text, table.cell(1, 1).text = "Region", "Units", "4"
    for cell, text in zip(table.cell(2, 1).add_table(2, 2)._cells, ("new", "7", "used", "2"), strict=True):
        cell.text = text
    assert table_rows(read(word).markdown)[1:] == [
        ["North", "4"],
        ["North", "new, 7; used, 2"],
        ["No more"] * 2,
    ]


def test_code_styles_are_fenced_exactly_and_code_fonts_are_spans():
    word = docx.Document()
    word.styles.add_style("Source Code", WD_STYLE_TYPE.PARAGRAPH)
    word.add_paragraph("Call ").add_run("start()").font.name = "Consolas"
    for line in ("if ready:", "", "    start()"):
        word.add_paragraph(line, "Source Code")
    assert read(word).markdown == "Call `start()`\n\n```\nif ready:\n\n    start()\n```"


def test_localised_derived_and_outline_headings_are_known_and_the_contents_are_dropped():
    styles = (
        '<w:style w:styleId="berschrift2"><w:name w:val="heading 2"/></w:style>'
        '<w:style w:styleId="Own"><w:name w:val="Kapitel"/><w:basedOn w:val="berschrift2"/></w:style>'
        '<w:style w:styleId="Verzeichnis1"><w:name w:val="toc 1"/></w:style>'
    )
    body = "".join(paragraph(s, f'<w:pStyle w:val="{s}"/>') for s in ("Verzeichnis1", "berschrift2", "Own"))
    body += paragraph("Deep", '<w:outlineLvl w:val="2"/>')
    assert read(package(body, styles=styles)).markdown == "## berschrift2\n\n## Own\n\n### Deep"


def test_clauses_get_the_numbers_that_word_shows():
    levels = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="{start}"/><w:numFmt w:val="{kind}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for depth, start, kind, text in ((0, 4, "decimal", "%1."), (1, 1, "lowerRoman", "%1(%2)"))
    )
    numbering = (
        f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    )
    body = "".join(
        paragraph("x", f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="1"/></w:numPr>')
        for depth in (0, 1, 1, 0, 1)
    )
    markdown = read(package(body, numbering=numbering)).markdown
    assert markdown == "4. x\n   - 4(i) x\n   - 4(ii) x\n5. x\n   - 5(i) x"


@pytest.mark.parametrize(
    ("inside", "expected"),
    [
        pytest.param(
            f'<w:hyperlink r:id="hyperlink">{run("here")}</w:hyperlink>',
            "[here](https://example.org/a%20b)",
            id="link",
        ),
        pytest.param(
            '<w:r><w:fldChar w:fldCharType="begin"/><w:instrText> HYPERLINK "https://example.org"</w:instrText>'
            f'<w:fldChar w:fldCharType="separate"/></w:r>{run("here")}'
            f'<w:r><w:fldChar w:fldCharType="end"/></w:r>{run("!")}',
            "[here](https://example.org)!",
            id="link field",
        ),
        pytest.param(
            f"<w:del><w:r><w:delText>4</w:delText></w:r></w:del><w:ins>{run('9')}</w:ins>", "9", id="tracked"
        ),
        pytest.param(
            f"<w:sdt><w:sdtPr/><w:sdtContent>{run('Oslo')}</w:sdtContent></w:sdt>", "Oslo", id="control"
        ),
        pytest.param(
            f"<w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>{run('shown')}", "shown", id="hidden"
        ),
        pytest.param(
            "<m:oMath><m:f><m:num><m:r><m:t>a+b</m:t></m:r></m:num><m:den><m:sSup><m:e><m:r><m:t>c</m:t></m:r></m:e>"
            "<m:sup><m:r><m:t>2</m:t></m:r></m:sup></m:sSup></m:den></m:f></m:oMath>",
            "(a+b)/(c^2)",
            id="equation",
        ),
        pytest.param(
            f'{run("10")}<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>6</w:t></w:r>',
            "10^6",
            id="exponent",
        ),
        pytest.param(
            "<w:r><mc:AlternateContent>"
            f"<mc:Choice><w:drawing><w:txbxContent>{paragraph('Boxed')}</w:txbxContent></w:drawing></mc:Choice>"
            f"<mc:Fallback><w:pict><w:txbxContent>{paragraph('Boxed')}</w:txbxContent></w:pict></mc:Fallback>"
            "</mc:AlternateContent></w:r>",
            "Boxed",
            id="text box",
        ),
    ],
)
def test_a_paragraph_reads_as_word_shows_it(inside, expected):
    assert read(package(f"<w:p>{inside}</w:p>")).markdown == expected


def test_a_footnote_follows_the_paragraph_that_refers_to_it():
    body = f'<w:p>{run("Drain it.")}<w:r><w:footnoteReference w:id="2"/></w:r></w:p>{paragraph("Next.")}'
    content = package(body, footnotes=f'<w:footnote w:id="2">{paragraph("Not in summer.")}</w:footnote>')
    assert read(content).markdown == "Drain it.[^2]\n\n[^2]: Not in summer.\n\nNext."


def test_a_page_header_that_says_something_is_kept_once():
    word = docx.Document()
    word.sections[0].header.paragraphs[0].text = "Procedure PX-17, revision C"
    word.add_paragraph("Drain it.")
    assert read(word).markdown == "Drain it.\n\nProcedure PX-17, revision C"


def with_picture(description=""):
    word = docx.Document()
    word.add_picture(io.BytesIO(saved(picture_of("Relief valve"))))._inline.docPr.set("descr", description)
    return word


def test_a_picture_gives_its_alt_text():
    assert read(with_picture("The outlet")).markdown == "Figure: The outlet"


@needs_ocr
def test_a_picture_gives_the_text_in_it():
    assert read(with_picture("The outlet"), ocr="auto").markdown == "Figure: The outlet\n\nRelief valve"


def test_a_document_of_pictures_or_of_nothing_is_never_indexed_as_empty():
    with pytest.raises(Unreadable, match="scan"):
        read(with_picture())
    with pytest.raises(Unsupported, match="no text"):
        read(docx.Document())


@pytest.mark.parametrize(
    ("body", "cause"),
    [("<w:p>", "damaged"), ("<w:sdt>" * 300 + "</w:sdt>" * 300, "nested")],
    ids=["cut", "deep"],
)
def test_broken_xml_is_refused_by_cause(body, cause):
    with pytest.raises(Unreadable, match=cause):
        read(package(body))


def test_bold_lines_are_headings_only_where_no_styles_mark_them():
    word = docx.Document()
    word.add_paragraph().add_run("In winter").bold = True
    word.add_paragraph("Drain it.")
    assert read(word).markdown.startswith("## In winter")
    word.add_heading("Spring")
    word.add_heading("Summer")
    assert read(word).markdown.startswith("In winter")


def test_a_part_embedded_in_another_format_is_reported():
    assert "left out" in read(package(paragraph("Drain it.") + "<w:altChunk/>")).notes[0]
