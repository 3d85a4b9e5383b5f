"""Small PDFs and pictures, made to order."""

import io
import re
from importlib.util import find_spec

import pytest
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import SimpleDocTemplate

from wellread.convert import pdf
from wellread.core.settings import Settings
from wellread.core.sources import Resource

needs_ocr = pytest.mark.skipif(not find_spec("rapidocr"), reason="the ocr extra is not installed")

SENTENCE = "The pump must be drained before the first frost of the winter."


def text(x, y, *lines, font="Helvetica", size=10):
    def draw(canvas):
        canvas.setFont(font, size)
        for index, line in enumerate(lines):
            canvas.drawString(x, y - index * 1.2 * size, line)

    return draw


def rows(xs, y, *cells, step=14):
    return [
        text(x, y - index * step, cell)
        for index, row in enumerate(cells)
        for x, cell in zip(xs, row, strict=True)
        if cell
    ]


def image(picture, x=0, y=0, width=595, height=842):
    return lambda canvas: canvas.drawImage(ImageReader(picture), x, y, width, height)


def drawn(*pages, **options):
    """A PDF with a page for each list of things to draw."""
    content = io.BytesIO()
    canvas = Canvas(content, **options)
    for page in pages:
        for draw in page:
            draw(canvas)
        canvas.showPage()
    canvas.save()
    return content.getvalue()


def flowed(*flowables):
    content = io.BytesIO()
    SimpleDocTemplate(content).build(list(flowables))
    return content.getvalue()


def picture_of(*lines, size=(900, 300), mode="RGB", ground="white", ink="black"):
    picture = Image.new(mode, size, ground)
    for index, line in enumerate(lines):
        ImageDraw.Draw(picture).text((40, 60 + 46 * index), line, ink, ImageFont.load_default(36))
    return picture


def saved(picture, kind="PNG", **options):
    content = io.BytesIO()
    picture.save(content, kind, **options)
    return content.getvalue()


def read(content, **settings):
    resource = Resource("file:///manual.pdf", "manual.pdf", content)
    [document] = pdf.convert(resource, Settings(**{"ocr": "never", **settings}))
    return document


def blocks(content):
    """The blocks of Markdown, without the page marks."""
    return [block for block in read(content).markdown.split("\n\n") if not block.startswith("<!--")]


def table_rows(markdown):
    lines = [line for line in markdown.splitlines() if line.startswith("|") and not line.startswith("| ---")]
    return [[cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]] for line in lines]
