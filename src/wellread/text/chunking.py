"""Cuts a document into passages: at headings, then between blocks, then between sentences."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from wellread.core.documents import Document, Passage
from wellread.text import inline
from wellread.text.names import candidate_phrases
from wellread.text.pieces import CountTokens, Cutter, Piece
from wellread.text.sections import Section, sections

VERSION = 1  # raise it when the same document would be cut differently; libraries then cut theirs again
PATH_SEPARATOR = " > "
_CONTEXT_SHARE = 4  # the title and heading path take at most a quarter of a passage


@dataclass(frozen=True, slots=True)
class Chunker:
    """`size` bounds a passage's `embedded_text`; up to `overlap` tokens of prose repeat in the next one."""

    count_tokens: CountTokens
    size: int
    overlap: int

    def cut(self, document: Document) -> list[Passage]:
        cutter = Cutter(document.markdown, self.count_tokens)
        passages = [
            passage
            for section in sections(document)
            for passage in self._cut_section(cutter, document, section)
        ]
        return _with_lines(document, passages)

    def _cut_section(self, cutter: Cutter, document: Document, section: Section) -> list[Passage]:
        context, used = self._context(cutter, [part for part in (document.title, *section.headings) if part])
        blocks = cutter.measure([(block, (block.start, block.end)) for block in section.blocks])
        room = self.size - used
        while True:
            pieces = [piece for block in blocks for piece in cutter.fit(block, room, self.overlap)]
            passages = [_passage(cutter, section, context, run) for run in self._pack(cutter, pieces, room)]
            # Some tokenizers give a joined text more tokens than its parts had, so measure the result.
            excess = max(self.count_tokens([passage.embedded_text for passage in passages])) - self.size
            if excess <= 0 or room == 1:
                return passages
            room = max(1, room - min(excess, room // 4 + 1))

    def _context(self, cutter: Cutter, path: list[str]) -> tuple[str, int]:
        """Drop the middle of a long path, then shorten its ends."""
        while True:
            context = PATH_SEPARATOR.join(path)
            [tokens] = cutter.costs([context])
            if tokens <= self.size // _CONTEXT_SHARE:
                return context, tokens
            if len(path) > 2:
                del path[1]
            else:
                longest = max(path, key=len)
                path[path.index(longest)] = longest[: len(longest) * 3 // 4].rstrip()

    def _pack(self, cutter: Cutter, pieces: Sequence[Piece], room: int) -> Iterator[list[Piece]]:
        run: list[Piece] = []
        used = 0
        for piece in pieces:
            if run and (used + piece.tokens > room or piece.lead or run[-1].tail):
                yield run
                run = _ending(cutter, run, min(self.overlap, room - piece.tokens))
                used = sum(kept.tokens for kept in run)
            run.append(piece)
            used += piece.tokens
        yield run


def _ending(cutter: Cutter, run: list[Piece], tokens: int) -> list[Piece]:
    """The last sentences of a run that fit in `tokens`."""
    kept: list[Piece] = []
    for piece in reversed(run):
        if piece.block.kind != "prose" or tokens <= 0:
            break
        for sentence in reversed(cutter.sentences(piece)):
            tokens -= max(sentence.tokens, 1)
            if tokens < 0 or sentence.start <= run[0].start:
                return kept
            kept.insert(0, sentence)
    return kept


def _passage(cutter: Cutter, section: Section, context: str, run: list[Piece]) -> Passage:
    first, last, source = run[0], run[-1], cutter.markdown
    rest = (source[before.end : piece.start] + piece.text for before, piece in pairwise(run))
    lead = first.lead if first.block.kind == "code" else inline.plain(first.lead)
    text = "".join([lead, first.text, *rest, last.tail])
    linked = (source[piece.start : piece.end] for piece in run if piece.block.kind != "code")
    return Passage(
        start=first.start,
        end=last.end,
        markdown=first.lead + source[first.start : last.end] + last.tail,
        lead=len(first.lead),
        text=text,
        headings=section.headings,
        context=context,
        anchor=section.anchor,
        page=section.page,
        links=tuple(dict.fromkeys(link for markdown in linked for link in inline.links(markdown))),
        phrases=candidate_phrases(text),
    )


def _with_lines(document: Document, passages: list[Passage]) -> list[Passage]:
    if (first := document.first_line) is None:
        return passages
    breaks = [match.start() for match in re.finditer("\n", document.markdown)]
    return [
        replace(
            passage,
            lines=(first + bisect_left(breaks, passage.start), first + bisect_left(breaks, passage.end)),
        )
        for passage in passages
    ]
