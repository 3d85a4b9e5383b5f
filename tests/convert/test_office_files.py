"""Real files, checked against the words that another library finds in them."""

import re

import docx
import pypdfium2
from pptx import Presentation

from tests.convert.pdf.making import read
from wellread.convert.docx import convert as convert_docx
from wellread.convert.pptx import convert as convert_pptx
from wellread.core.settings import Settings
from wellread.core.sources import Resource


def words(text):
    return set(re.findall(r"[a-z]{4,}", text.lower()))


def files(shared_data, suffix):
    paths = sorted((shared_data / "office-files").rglob(f"*{suffix}"))
    assert paths
    return paths


def markdown(convert, path):
    return next(
        convert(Resource(path.as_uri(), path.name, path.read_bytes()), Settings(ocr="never"))
    ).markdown


def test_real_pdfs_keep_their_words(shared_data):
    for path in files(shared_data, ".pdf"):
        with pypdfium2.PdfDocument(path) as pdf:
            raw = " ".join(page.get_textpage().get_text_range() for page in pdf)
        if expected := words(raw.replace("\ufffe", "")):
            assert len(expected - words(read(path.read_bytes()).markdown)) < 0.04 * len(expected), path.name


def test_real_word_files_keep_every_word(shared_data):
    for path in files(shared_data, ".docx"):
        paragraphs = docx.Document(path).element.xpath("//w:p")
        assert words(" ".join(p.text for p in paragraphs)) <= words(markdown(convert_docx, path)), path.name


def test_real_decks_keep_every_word(shared_data):
    for path in files(shared_data, ".pptx"):
        paragraphs = [p for slide in Presentation(path).slides for p in slide.element.xpath("//a:p")]
        assert words(" ".join(p.text for p in paragraphs)) <= words(markdown(convert_pptx, path)), path.name
