"""Which paragraphs are headings, from the outline where there is one and from their type."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import median_low
from typing import TYPE_CHECKING

from wellread.convert.pdf.blocks import Block, Code, Paragraph
from wellread.convert.pdf.geometry import BULLETS, CAPTION, Grid, Style

if TYPE_CHECKING:
    from wellread.convert.pdf.file import Bookmark

_LARGER, _MUCH_LARGER = 1.15, 1.4  # times the size of the body
_LONGEST, _LONGEST_IN_BODY_SIZE = 160, 80  # characters
_SMALL_PRINT = 9.5  # points; ordinary type is not a heading for being much larger than small print
_SHORT_DOCUMENT = 4  # pages
_SHORTEST_SECTION = 40  # characters; labels in a diagram are followed by other labels
_NUMBERING = re.compile(
    r"^(?:(?:chapter|appendix|part|section)\s+\w+\.?|(?:[A-Z]|\d+)(?:\.\d+)*\.?)\s+", re.IGNORECASE
)
_SECTION_NUMBER = re.compile(r"\d+((?:\.\d+)*)\.?\s")
_WORD = re.compile(r"[^\W\d_]{2}")

_Place = tuple[int, int]
"""A page, and an index into its blocks."""
_Kind = tuple[float, bool, int]
"""Size, boldness and shallowness of numbering: greater is more prominent."""


def with_headings(
    pages: Mapping[int, Sequence[Block]], outline: Sequence["Bookmark"], body_size: float
) -> dict[int, list[Block]]:
    paragraphs = {
        (number, index): block
        for number, blocks in pages.items()
        for index, block in enumerate(blocks)
        if isinstance(block, Paragraph) and len(block.text) <= _LONGEST and " … " not in block.text
    }
    levels = _outlined(paragraphs, outline)
    by_type = {
        (number, index): paragraph
        for (number, index), paragraph in paragraphs.items()
        if _looks_like_heading(paragraph, pages[number][index + 1 : index + 4], body_size, len(levels) > 2)
    }
    ranks = _ranks(by_type, levels)
    levels = {place: ranks[_kind(paragraph)] for place, paragraph in by_type.items()} | levels
    return {
        number: [
            replace(paragraphs[number, index], level=levels[number, index])
            if (number, index) in levels
            else block
            for index, block in enumerate(blocks)
        ]
        for number, blocks in pages.items()
    }


def shown_title(first_page: Sequence[Block], body_size: float) -> str:
    """The heading that names the document: a prominent one, or else the one that it opens with."""
    headings = [
        block
        for block in first_page
        if isinstance(block, Paragraph) and block.level and not _SECTION_NUMBER.match(block.text)
    ]
    # One large word is a logo or the name of a series if a longer title stands near it.
    largest = max(headings, key=lambda h: h.style.size * (1 if " " in h.text else 0.5), default=None)
    if largest and largest.style.size >= _MUCH_LARGER * body_size:
        return largest.text
    return headings[0].text if headings and headings[0] in first_page[:3] else ""


def _outlined(paragraphs: Mapping[_Place, Paragraph], outline: Sequence["Bookmark"]) -> dict[_Place, int]:
    places = defaultdict(list)
    for place, paragraph in paragraphs.items():
        for spelling in _spellings(paragraph.text):
            places[place[0], spelling].append(place)
    levels: dict[_Place, int] = {}
    for bookmark in outline:
        found = [
            p for text in _spellings(bookmark.title) for p in places[bookmark.page, text] if p not in levels
        ]
        if found:
            levels[max(sorted(found), key=lambda place: _weight(paragraphs[place].style))] = bookmark.level
    return levels


def _spellings(title: str) -> set[str]:
    """Outlines and pages differ in spacing and in whether they number a title."""
    return {re.sub(r"\W", "", text).casefold() for text in (title, _NUMBERING.sub("", title.strip()))} - {""}


def _weight(style: Style) -> tuple[float, bool]:
    return style.size, style.bold


def _looks_like_heading(
    paragraph: Paragraph, following: Sequence[Block], body_size: float, outlined: bool
) -> bool:
    text, style = paragraph.text, paragraph.style
    if not _WORD.search(text) or text[-1] in ".,;" or text[0] in BULLETS or CAPTION.match(text):
        return False
    if text[-1].isdigit() and any(
        isinstance(block, Paragraph) and " … " in block.text for block in following
    ):
        return False  # a chapter in a table of contents
    numbered = bool(_SECTION_NUMBER.match(text))
    introduces = bool(following) and _is_content(following[0], style)
    if style.size >= _LARGER * body_size:
        # Slightly larger type is also used for addresses and opening paragraphs.
        convincing = (
            style.bold
            or style.size >= _MUCH_LARGER * max(body_size, _SMALL_PRINT)
            or (not outlined and (introduces or numbered))
        )
        return convincing and text.count("\n") < 3 and not _is_one_of_many(paragraph, following)
    smallest = 0.85 * body_size if style.bold and text.isupper() else body_size - 0.5
    if outlined or style.size < smallest or len(text) > _LONGEST_IN_BODY_SIZE or text[0].islower():
        return False
    set_off = style.bold or (style.italic and (text.istitle() or numbered)) or (numbered and text.isupper())
    return set_off and (introduces or (numbered and style.bold))


def _is_one_of_many(paragraph: Paragraph, following: Sequence[Block]) -> bool:
    """Whether it is a line of an address or of a list of authors: more of the same come next."""
    after = following[0] if following else None
    return (
        isinstance(after, Paragraph)
        and after.style == paragraph.style
        and not _SECTION_NUMBER.match(after.text)
    )


def _is_content(block: Block, heading: Style) -> bool:
    if isinstance(block, Paragraph):
        return block.style != heading and (
            len(block.text) >= _SHORTEST_SECTION or block.text[-1] == "." or bool(block.marker)
        )
    return isinstance(block, Code | Grid)


def _kind(paragraph: Paragraph) -> _Kind:
    number = _SECTION_NUMBER.match(paragraph.text)
    return *_weight(paragraph.style), -number[1].count(".") if number else 0


def _ranks(headings: Mapping[_Place, Paragraph], outlined: Mapping[_Place, int]) -> dict[_Kind, int]:
    """A level for each kind of heading: the outline's, or else one below the next larger kind."""
    known, pages = defaultdict(list), defaultdict(set)
    for place, heading in headings.items():
        pages[_kind(heading)].add(place[0])
        if place in outlined:
            known[_kind(heading)].append(outlined[place])
    short = len({page for page, _ in headings}) <= _SHORT_DOCUMENT
    ranks, above = {}, 0
    for kind in sorted(pages, reverse=True):
        ranks[kind] = median_low(known[kind]) if known[kind] else above + 1
        # The many sizes on a cover would otherwise use up every level.
        if short or known[kind] or len(pages[kind]) > 1:
            above = ranks[kind]
    return ranks
