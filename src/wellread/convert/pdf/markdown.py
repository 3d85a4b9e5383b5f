"""From pages of positioned text to Markdown."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING

from wellread.convert.pdf.blocks import Block, Body, Code, Paragraph, blocks_of, runs_on
from wellread.convert.pdf.furniture import without_furniture
from wellread.convert.pdf.geometry import FIGURES, Figure, Grid, Page, commonest_size
from wellread.convert.pdf.headings import shown_title, with_headings
from wellread.convert.pdf.hyphens import Unwrapper
from wellread.convert.pdf.links import with_links
from wellread.convert.pdf.ruled_tables import with_ruled_tables
from wellread.text import writing

if TYPE_CHECKING:
    from wellread.convert.pdf.file import Bookmark

_TYPEWRITTEN = 0.9  # the share of monospaced text beyond which it is not code
_WIDESPREAD = 20  # phrases
_SAME_INDENT = 4.0  # points


@dataclass(frozen=True, slots=True)
class Text:
    pages: dict[int, str]
    """The Markdown of each page that has any."""
    title: str
    """The most prominent heading on the first page, if there is one."""

    @property
    def markdown(self) -> str:
        return "\n\n".join(f"{writing.page_start(number)}\n\n{text}" for number, text in self.pages.items())


def write_pages(pages: Sequence[Page], outline: Sequence["Bookmark"] = ()) -> Text:
    body = _body(pages)
    cleared = without_furniture([with_ruled_tables(page) for page in pages], body.size)
    blocks = with_headings({page.number: blocks_of(page, body) for page in cleared}, outline, body.size)
    for before, after in pairwise(blocks.values()):
        if before and after:
            before[-1], after[0] = _across_pages(before[-1], after[0])
    unwrapper = Unwrapper(_texts(blocks))
    written = {number: "\n\n".join(filter(None, _write(page, unwrapper))) for number, page in blocks.items()}
    written = {page.number: with_links(written[page.number], page.links) for page in pages}
    title = shown_title(next(filter(None, blocks.values()), []), body.size)
    return Text({number: text for number, text in written.items() if text}, unwrapper.unwrap(title))


def _body(pages: Sequence[Page]) -> Body:
    pieces = [(phrase.text, phrase.style) for page in pages for phrase in page.phrases]
    prose = [(text, style) for text, style in pieces if not style.monospaced]
    letters = sum(len(text) for text, _ in pieces)
    typewritten = sum(len(text) for text, _ in prose) < (1 - _TYPEWRITTEN) * letters
    # Tables and their figures are often set smaller, and may outweigh the text around them.
    sentences = [(text, style) for text, style in prose if text.count(" ") > 5]
    usual = commonest_size(pieces if typewritten else prose) or 10.0
    # And in a form, the only sentences may be the small print.
    widespread = sum(style.size == usual for _, style in pieces) >= _WIDESPREAD
    return Body(max(commonest_size(sentences), usual * widespread) or usual, typewritten)


def _across_pages(before: Block, after: Block) -> tuple[Block, Block]:
    """Finish a word that the page break split, or give the rest of a table its header again."""
    match before, after:
        case Paragraph(), Paragraph() if before.text.endswith("-") and runs_on(before, after):
            ending, *rest = after.text.split(maxsplit=1)
            return replace(before, text=f"{before.text}\n{ending}"), replace(after, text="".join(rest))
        case Grid(rows=[header, *_]), Grid(rows=[first, *_]) if len(header) == len(first) and header != first:
            same_place = abs(before.width - after.width) < 1
            if same_place or (any(map(FIGURES.fullmatch, first)) and not any(map(FIGURES.fullmatch, header))):
                return before, replace(after, rows=(header, *after.rows))
    return before, after


def _texts(pages: Mapping[int, Sequence[Block]]) -> Iterator[str]:
    for blocks in pages.values():
        for block in blocks:
            yield from (
                (cell for row in block.rows for cell in row) if isinstance(block, Grid) else [block.text]
            )


def _write(blocks: Sequence[Block], unwrapper: Unwrapper) -> Iterator[str]:
    items: list[Paragraph] = []
    for block in blocks:
        if isinstance(block, Paragraph) and block.marker and not block.level:
            items.append(block)
            continue
        yield _list(items, unwrapper)
        items = []
        match block:
            case Paragraph(text=text, level=level):
                line = unwrapper.unwrap(text)
                yield writing.heading(level, line) if level else writing.prose(line)
            case Code(text=text):
                yield writing.fence(text)
            case Grid(rows=rows):
                yield writing.table([[unwrapper.unwrap(cell) for cell in row] for row in rows])
            case Figure(text=text):
                yield writing.prose(text)
    yield _list(items, unwrapper)


def _list(items: Sequence[Paragraph], unwrapper: Unwrapper) -> str:
    lines = []
    parents: list[tuple[float, str]] = []
    for item in items:
        while parents and item.left < parents[-1][0] + _SAME_INDENT + (
            item.marker[0].isdigit() * _SAME_INDENT
        ):
            parents.pop()
        text = unwrapper.unwrap(item.text).removeprefix(item.marker).strip()
        numbered = item.marker[0].isdigit()
        marker = item.marker if numbered else "-" if len(item.marker) == 1 else f"- {item.marker}"
        indent = parents[-1][1] if parents else ""
        lines.append(f"{indent}{marker} {writing.prose(text)}")
        parents.append((item.left, indent + " " * (len(marker) + 1 if numbered else 2)))
    return "\n".join(lines)
