import io
import zipfile
from datetime import UTC, datetime

import pytest

from wellread.convert import epub
from wellread.core.errors import Unreadable
from wellread.core.settings import Settings
from wellread.core.sources import Resource

PACKAGE = """<?xml version="1.0"?>
<package xmlns="http://www.idpf.org/2007/opf" xmlns:dc="http://purl.org/dc/elements/1.1/">
  <metadata>
    <dc:title>Pumps & Valves</dc:title><dc:creator>The Works</dc:creator>
    <dc:language>en-GB</dc:language><dc:date>2019</dc:date>
  </metadata>
  <manifest>
    <item id="nav" href="nav.xhtml" properties="nav"/>
    <item id="second" href="text/a.xhtml"/>
    <item id="first" href="text/z%20one.xhtml"/>
  </manifest>
  <spine><itemref idref="nav"/><itemref idref="first"/><itemref idref="second"/></spine>
</package>"""


def chapter(body):
    return f'<html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head><body>{body}</body></html>'


def encryption(path):
    return f'<encryption><EncryptedData><CipherReference URI="{path}"/></EncryptedData></encryption>'


def book(changes=None):
    members = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="OPS/book.opf"/></container>',
        "OPS/book.opf": PACKAGE,
        "OPS/nav.xhtml": chapter("<p>Table of everything</p>"),
        "OPS/text/a.xhtml": chapter("<h1>Valves</h1><pre><![CDATA[a < b]]></pre>"),
        "OPS/text/z one.xhtml": chapter('<h1 id="p">Pumps</h1><p>See <a href="a.xhtml">valves</a>.</p>'),
    } | (changes or {})
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            if content is not None:
                archive.writestr(name, content)
    return buffer.getvalue()


def read(content):
    (document,) = epub.convert(Resource("file:///book.epub", "book.epub", content), Settings(ocr="never"))
    return document


def test_chapters_come_in_reading_order_without_the_table_of_contents():
    assert read(book()).markdown.strip().split("\n\n") == [
        "# Pumps & Valves",
        "By The Works",
        "# Pumps {#p}",
        "See valves.",
        "# Valves",
        "```\na < b\n```",
    ]


def test_the_metadata_is_the_books():
    document = read(book())
    assert (document.title, document.language) == ("Pumps & Valves", "en-GB")
    assert document.dated == datetime(2019, 1, 1, tzinfo=UTC)


def test_a_missing_chapter_is_noted_and_the_rest_is_read():
    document = read(book({"OPS/text/a.xhtml": None}))
    assert "See valves." in document.markdown
    assert "OPS/text/a.xhtml" in document.notes[0]


def test_obfuscated_fonts_are_not_drm():
    assert "Pumps" in read(book({"META-INF/encryption.xml": encryption("OPS/font.otf")})).markdown


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (book({"META-INF/encryption.xml": encryption("OPS/text/a.xhtml")}), "DRM"),
        (book()[:400], "truncated"),
        (book({"OPS/book.opf": PACKAGE[:200]}), "damaged"),
        (book({"OPS/book.opf": None}), "no EPUB book"),
        (book(dict.fromkeys(["OPS/text/a.xhtml", "OPS/text/z one.xhtml"], '<img src="p.png"/>')), "pictures"),
    ],
    ids=["drm", "truncated", "bad package", "other zip", "scan"],
)
def test_a_book_that_cannot_be_read_is_reported_by_cause(content, cause):
    with pytest.raises(Unreadable, match=cause):
        read(content)


def test_a_published_sample_yields_its_chapters(shared_data):
    document = read((shared_data / "office-files/markitdown/test.epub").read_bytes())
    assert 0 < document.markdown.index("# Chapter 1") < document.markdown.index("# Chapter 2")
