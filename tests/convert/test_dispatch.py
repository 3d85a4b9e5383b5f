import gzip
import io
import random
import subprocess
import sys
import zipfile
from datetime import UTC, datetime

import pytest

from tests.convert.reading import read, read_all
from wellread.convert import text, version, wants
from wellread.core.errors import Unreadable, Unsupported
from wellread.core.settings import MEGABYTE, Settings

PAGE = "<!DOCTYPE html><html><head><title>Sign in</title></head><body><p>Please sign in.</p></body></html>"
NOISE = random.Random(1).randbytes(2000)
COMPOUND = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500)


def zipped(**parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "media_type", "content", "expected"),
    [
        ("NOTES.MD", None, "# Notes", "markdown"),
        ("notes.md", "text/plain", "# Notes", "markdown"),
        ("notes.md", "application/octet-stream", "# Notes", "markdown"),
        ("notes.md", "text/html", "# Notes", "markdown"),
        ("notes", "text/markdown; charset=utf-8", "# Notes", "markdown"),
        ("index.php", "text/html", PAGE, "html"),
        ("main.py", "text/html", PAGE, "html"),
        ("yarn.lock", "text/html", PAGE, "html"),
        ("index.php", None, "<?php echo 1;", "code"),
        ("page", None, PAGE, "html"),
        ("README", None, "Read me.", "text"),
        ("LICENSE.BSD", None, "Do as you like.", "text"),
        ("Makefile", None, "all:\n\ttrue", "code"),
        ("Dockerfile.dev", None, "FROM scratch", "code"),
        ("deploy", None, "#!/usr/bin/env python3\nprint(1)", "code"),
        ("about.txt", None, "A PDF starts with %PDF-1.7.", "text"),
        ("export", "text/csv", "a,b\n1,2", "csv"),
    ],
)
def test_the_format_follows_the_content_then_the_server_then_the_name(name, media_type, content, expected):
    assert read(name, content, media_type=media_type).format == expected


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("manual.pdf", PAGE, "a web page, not a PDF"),
        ("sales.csv", PAGE, "a web page, not a CSV"),
        ("manual.docx", "Not found", "text, not a Word document"),
        ("manual.pdf", NOISE, "damaged, encrypted or misnamed"),
        ("notes.md", NOISE, "not text in any known encoding"),
        ("notes.md", gzip.compress(b"# Notes"), "unpack it"),
        ("report.docx", zipped(a="x" * 500)[:100], "cut short"),
        ("report.doc", COMPOUND + "WordDocument\0".encode("utf-16-le"), r"save it as \.docx"),
        ("talk.ppt", COMPOUND + "PowerPoint Document\0".encode("utf-16-le"), r"save it as \.pptx"),
        ("pay.xlsx", COMPOUND + "EncryptedPackage\0".encode("utf-16-le"), "password"),
        ("manual.pdf", "version https://git-lfs.example/spec/v1\noid sha256:00\n", "git lfs pull"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_mislabelled_file_fails_and_names_the_cause(name, content, cause):
    with pytest.raises(Unreadable, match=cause) as raised:
        read(name, content)
    assert not isinstance(raised.value, Unsupported)


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.md", "", "empty"),
        ("a.txt", " \n\n", "empty"),
        ("a.csv", ",,\n,,\n", "empty"),
        ("a.py", "\n", "empty"),
        ("a.dat", NOISE, "a binary file"),
        ("a.zip", zipped(a="x"), "an archive; unpack it first"),
        ("deploy_key", "-----BEGIN OPENSSH PRIVATE KEY-----\nxyz\n", "a key or other secret"),
        ("app.js", "var a=1;" * 1000, "a generated file"),
        ("icon.svg", "<svg><title>star</title><path/></svg>", "the image has no text in it and no caption"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_what_is_not_worth_reading_is_unsupported_for_a_fixed_reason(name, content, reason):
    with pytest.raises(Unsupported) as raised:
        read(name, content)
    assert str(raised.value) == reason


def test_a_file_that_is_safe_to_read_as_something_else_is_read_with_a_note():
    document = read("export.xls", "item\tcount\nbolt\t4\n")
    assert document.tables[0].rows == (("bolt", 4),)
    assert "Labelled as a spreadsheet, but it is a CSV table" in document.notes[0]


def test_control_characters_and_lone_surrogates_are_removed_everywhere():
    assert read("a.txt", b"ab\x00cd \x1b[31mred\x1b[0m\x0cnext").markdown == "abcd red next"
    row = read("a.jsonl", r'{"id": "a\u0000", "title": "t\ud800", "text": "x\u0007y"}')
    assert (row.record_id, row.title, row.markdown) == ("a", "t", "xy")
    assert read("a.jsonl", r'{"na\u0000me": "a\udc00b"}').tables[0].rows == (("ab",),)


def test_the_file_gives_a_title_and_a_date_where_the_document_has_none():
    saved = datetime(2025, 1, 2, tzinfo=UTC)
    document = read("release notes.txt", "Fixed.", modified_at=saved)
    assert (document.title, document.dated) == ("release notes", saved)


def test_a_page_with_only_a_title_is_not_empty():
    assert read("a.html", "<title>Only this</title>").title == "Only this"


def test_a_file_over_the_size_limit_is_refused_by_naming_the_setting():
    with pytest.raises(Unreadable, match="max_file_mb"):
        read("a.txt", b"a" * (MEGABYTE + 1), Settings(max_file_mb=1))


@pytest.mark.parametrize("error", [KeyError("x\ny"), RecursionError(), MemoryError(), BaseException("panic")])
def test_a_parser_that_breaks_makes_one_line_of_error(monkeypatch, error):
    def fail(*_):
        raise error

    monkeypatch.setattr(text, "decode", fail)
    with pytest.raises(Unreadable, match=r"\A[^\n]+\Z"):
        read("a.txt", "words")


def test_ctrl_c_is_not_mistaken_for_a_bad_file(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(text, "decode", interrupt)
    with pytest.raises(KeyboardInterrupt):
        read_all("a.txt", "words")


def test_names_alone_rule_out_only_what_is_surely_not_worth_reading():
    unwanted = "a.tar.gz a.MP4 a.woff2 a.so a.min.js a.js.map uv.lock package-lock.json id_rsa a.pem ~$a.docx"
    assert not any(map(wants, unwanted.split()))
    assert all(map(wants, ["a.png", "README", "a.unheard-of", "a.db", "sitemap.md", "old.doc", "keys.py"]))


def test_the_version_says_whether_pictures_were_read(monkeypatch):
    monkeypatch.setattr("wellread.convert.ocr.available", lambda settings: settings.ocr != "never")
    assert version(Settings(ocr="never")) != version(Settings())


def test_importing_the_package_imports_no_converter():
    code = "import sys, wellread.convert; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"yaml", "charset_normalizer", "python_calamine", "selectolax"} & set(modules.split())


def test_a_drawing_is_found_by_its_caption_and_labels():
    drawing = '<svg xmlns="http://www.w3.org/2000/svg"><g><text>Load <tspan>balancer</tspan></text></g></svg>'
    assert read("a.svg", drawing, label="The network").markdown == "The network\nLoad balancer"


def test_a_drawings_label_is_read_without_its_shortened_copy():
    drawing = (
        "<svg><switch><foreignObject><p>Storage tank</p></foreignObject><text>Sto…</text></switch></svg>"
    )
    assert read("a.svg", drawing).markdown == "Storage tank"


def test_plain_text_never_turns_into_structure():
    document = read("a.txt", "# not a heading\r\n```\r\nend")
    assert (document.markdown, document.first_line) == ("\\# not a heading\n\\```\nend", 1)
