"""Text from pixels: scanned pages, and the figures on other pages."""

from dataclasses import replace
from statistics import median
from typing import TYPE_CHECKING

from wellread.convert import ocr
from wellread.convert.pdf.geometry import Box, Figure, Page, Phrase, Style
from wellread.core.settings import Settings

if TYPE_CHECKING:
    from PIL.Image import Image

# In points. Smaller pictures are icons and logos.
_FIGURE_WIDTH, _FIGURE_HEIGHT = 100, 30
_BACKDROP_LETTERS = 200  # a picture under more text than this is a background, or a scan already read
_EM_OF_BOX = 0.8  # OCR draws its boxes loosely round the letters
_SIZE_NOISE = 1.45  # and so unevenly that only a line this much taller is really in larger type
_BODY_SIZE = 10.0


def scanned_page(number: int, picture: "Image", settings: Settings) -> Page:
    """The page in a picture, scaled so that its text has an ordinary size."""
    sightings = sorted(ocr.sight_upright(picture, settings), key=lambda seen: seen.top)
    if not sightings:
        return Page(number, Box(0, 0, *picture.size))
    usual = median(seen.bottom - seen.top for seen in sightings for _ in seen.text)
    scale = _BODY_SIZE / (usual * _EM_OF_BOX)
    phrases = []
    for order, seen in enumerate(sightings):
        ratio = (seen.bottom - seen.top) / usual
        size = round(_BODY_SIZE * ratio) if ratio > _SIZE_NOISE else _BODY_SIZE
        top = (seen.top + seen.bottom) / 2 * scale - size / 2
        left, right = seen.left * scale, seen.right * scale
        phrases.append(Phrase(left, top, right, top + size, seen.text, Style(size), order))
    return Page(number, Box(0, 0, picture.width * scale, picture.height * scale), tuple(phrases))


def legible_figures(page: Page) -> list[Figure]:
    """The pictures that may hold text which the page does not."""
    return [
        figure
        for figure in page.figures
        if figure.width >= _FIGURE_WIDTH
        and figure.height >= _FIGURE_HEIGHT
        and page.box.holds(figure)
        and sum(len(phrase.text) for phrase in page.phrases if figure.holds(phrase)) < _BACKDROP_LETTERS
    ]


def read_figure(figure: Figure, page: Page, picture: "Image", settings: Settings) -> Figure:
    """The figure with the text in it. `picture` shows the whole page, and is painted on."""
    scale = picture.width / page.box.width

    def pixels(box: Box) -> tuple[int, int, int, int]:
        left, top, right, bottom = (int(edge * scale) for edge in (box.left, box.top, box.right, box.bottom))
        return max(left, 0), max(top, 0), min(right + 1, picture.width), min(bottom + 1, picture.height)

    for phrase in filter(figure.holds, page.phrases):
        picture.paste("white", pixels(phrase))  # real text over a picture has been read already
    return replace(figure, text=ocr.read_picture(picture.crop(pixels(figure)), settings))
