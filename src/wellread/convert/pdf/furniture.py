"""Running headers, footers, page numbers and watermarks: what repeats in the same place."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from wellread.convert.pdf.geometry import CAPTION, Box, Line, Page, lines_of

_MARGIN = 0.15  # of the page's height; LaTeX sets its running heads this far in
_NUMBER_MARGIN = 0.25  # and its page numbers further still, on paper larger than it expected
_BODY_STARTS = 0.085
_MOST_LINES = 3
_LINE_OF_A_COLUMN = 35  # characters
_CLEARANCE = 0.75  # ems of white between furniture and the body
_LARGEST = 1.15  # times the body's size; anything larger is a title unless it is on nearly every page
_SAME_PLACE = 3.0  # points
_PAGE_NUMBER = re.compile(
    r"[-–—\[( ]*(?:(?:page|p\.|seite|página|pagina)\s*)?"
    r"(?:(?:[A-Z]-|\d{1,2}-)?\d{1,3}|(?=[ivxl])l?x{0,3}(?:ix|iv|v?i{0,3}))"
    r"(?:\s*(?:/|of|von|de|sur|di)\s*\d+)?[-–—\]) ]*",
    re.IGNORECASE,
)
_FOLIO = re.compile(r"^\d{1,5}\b(?![.)])|(?<![\w.,])\d{1,5}$|\b(?P<named>page) \d{1,5}\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Candidate:
    page: Page
    line: Line
    place: int
    """Its distance from the top of the page, or, when negative, from the bottom."""
    clear: bool
    """It stands apart from the body. One that does not goes only if others like it do."""


def without_furniture(pages: Sequence[Page], body_size: float) -> list[Page]:
    candidates = [found for page in pages for found in _candidates(page)]
    doomed: defaultdict[int, set[Box]] = defaultdict(set)
    for found in _furniture(candidates, len(pages), body_size):
        doomed[found.page.number].update(found.line.phrases)
    stamps = Counter(stamp for page in pages for stamp in {phrase.text for phrase in page.sideways})
    return [
        replace(
            page,
            phrases=tuple(phrase for phrase in page.phrases if phrase not in doomed[page.number]),
            sideways=tuple(p for p in page.sideways if stamps[p.text] <= max(1, len(pages) / 2)),
        )
        for page in pages
    ]


def _candidates(page: Page) -> Iterator[_Candidate]:
    items: list[Box] = sorted([*lines_of(page.phrases), *page.grids], key=lambda item: item.middle)
    for inward, at_top in ((items, True), (items[::-1], False)):
        edge: list[tuple[Line, int]] = []
        cleared = 0
        for item, following in pairwise(inward[: _MOST_LINES + 1]):
            depth = item.middle if at_top else page.box.bottom - item.middle
            if not isinstance(item, Line) or CAPTION.match(item.text) or _heads_a_table(item, following):
                break
            if depth > page.box.height * (_NUMBER_MARGIN if item.text.isdigit() and not at_top else _MARGIN):
                break
            edge.append((item, round((depth if at_top else -depth) / _SAME_PLACE)))
            if max(following.top - item.bottom, item.top - following.bottom) > _CLEARANCE * item.style.size:
                cleared = len(edge)
        yield from (_Candidate(page, *entry, clear=index < cleared) for index, entry in enumerate(edge))


def _may_be_body(found: _Candidate, body_size: float) -> bool:
    """Whether it is ordinary text, as far down as word processors start it, with no number set apart."""
    line = found.line
    return (
        found.place * _SAME_PLACE > _BODY_STARTS * found.page.box.height
        and line.style.size >= body_size
        and len(line.phrases) == 1
        and not _PAGE_NUMBER.fullmatch(line.text)
        and not line.text.isupper()
    )


def _heads_a_table(line: Line, neighbour: Box) -> bool:
    """Whether it is the first or last row of a table that runs over several pages."""
    if not isinstance(neighbour, Line) or not len(line.phrases) == len(neighbour.phrases) > 1:
        return False
    pairs = zip(line.phrases, neighbour.phrases, strict=True)
    return (
        abs(line.middle - neighbour.middle) < 3 * line.style.size
        and all(ours.left < theirs.right and theirs.left < ours.right for ours, theirs in pairs)
        and min(len(phrase.text) for phrase in neighbour.phrases) < _LINE_OF_A_COLUMN
        and "page " not in f"{line.text} {neighbour.text}".lower()
    )


def _furniture(candidates: Sequence[_Candidate], page_count: int, body_size: float) -> Iterator[_Candidate]:
    seen = Counter(sign for found in candidates for sign in _signs(found))
    seen_clear = {
        sign
        for found in candidates
        if found.clear or found.line.style.size < body_size
        for sign in _signs(found)
    }

    def repeats(found: _Candidate) -> bool:
        everywhere = seen[found.place, found.line.text] >= max(3, 0.8 * page_count)
        if found.line.style.size > _LARGEST * body_size:
            return everywhere and found.page.number > 1
        if _may_be_body(found, body_size):
            return everywhere and found.clear and not found.line.text.endswith(".")
        return any(seen[sign] >= (2 if page_count <= 4 else 3) for sign in _signs(found) & seen_clear)

    # A place that nearly always holds furniture holds it too in a chapter of one page.
    used = Counter(found.place for found in candidates)
    proven = Counter(found.place for found in candidates if repeats(found))
    for found in candidates:
        usual = proven[found.place] >= max(3, used[found.place] * 0.6, page_count / 3)
        modest = (
            found.clear
            and found.line.style.size <= _LARGEST * body_size
            and not _may_be_body(found, body_size)
        )
        if repeats(found) or (modest and (usual or _is_numbering(found, body_size))):
            yield found


def _signs(found: _Candidate) -> set[Hashable]:
    """What would be the same on other pages: the text, or how far a number is from the page's own."""
    line = found.line
    # "Step 3" at the top of the third page is a title, unless something is set apart from it.
    is_folio = found.place < 0 or len(line.phrases) > 1 or "|" in line.text
    numbers = [match[0].split()[-1] for match in _FOLIO.finditer(line.text) if is_folio or match["named"]]
    numbers += [phrase.text for phrase in line.phrases if phrase.text.isdecimal() and len(phrase.text) <= 5]
    wording = " ".join(phrase.text for phrase in line.phrases if not _PAGE_NUMBER.fullmatch(phrase.text))
    offsets = (int(number) - found.page.number for number in numbers)
    return {(found.place, sign) for sign in (line.text, wording, *offsets)}


def _is_numbering(found: _Candidate, body_size: float) -> bool:
    """Whether it is plainly a page number, or a header with one, even on a page by itself."""
    line = found.line
    if _PAGE_NUMBER.fullmatch(line.text):
        # Further in, a number alone may as well be a total.
        return abs(found.place) * _SAME_PLACE <= _MARGIN * found.page.box.height or line.text == str(
            found.page.number
        )
    ends = line.phrases[0].text, line.phrases[-1].text
    numbered = any(end.isdigit() and _PAGE_NUMBER.fullmatch(end) for end in ends)
    at_the_edge = found.place > 0 or -found.place * _SAME_PLACE < found.page.box.height * _MARGIN / 2
    return numbered and at_the_edge and line.style.size < body_size and len(line.phrases) == 2
