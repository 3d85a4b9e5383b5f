"""Cuts a block that is too long into pieces that fit, at the largest joints that it has."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from wellread.text.blocks import Block
from wellread.text.inline import plain, unbreakable
from wellread.text.sentences import sentence_spans

CountTokens = Callable[[Sequence[str]], list[int]]
Span = tuple[int, int]

# WordPiece reads a word of any length as one unknown token, so characters must count for something too.
_CHARACTERS_PER_TOKEN = 12
_LINE = re.compile(r"^.*\S.*$", re.MULTILINE)
_WORD = re.compile(r"\S+")


@dataclass(frozen=True, slots=True)
class Piece:
    """A span of one block. `lead` and `tail` make a part of a table or of code stand on its own."""

    block: Block
    start: int
    end: int
    text: str
    tokens: int
    lead: str = ""
    tail: str = ""


@dataclass(frozen=True, slots=True)
class Cutter:
    markdown: str
    count_tokens: CountTokens

    def costs(self, texts: Sequence[str]) -> list[int]:
        counts = self.count_tokens(texts) if texts else []
        return [
            max(count, len(text) // _CHARACTERS_PER_TOKEN) for count, text in zip(counts, texts, strict=True)
        ]

    def measure(self, spans: Sequence[tuple[Block, Span]]) -> list[Piece]:
        texts = [self._text(block, *span) for block, span in spans]
        return [
            Piece(block, *span, text, tokens)
            for (block, span), text, tokens in zip(spans, texts, self.costs(texts), strict=True)
        ]

    def sentences(self, piece: Piece) -> list[Piece]:
        return self._parts(piece, sentence_spans(self.markdown[piece.start : piece.end]))

    def fit(self, piece: Piece, room: int, introduction: int) -> list[Piece]:
        """A long table or code block starts `introduction` tokens short, for the line leading to it."""
        if piece.tokens <= room:
            return [piece]
        if piece.block.kind in ("code", "table"):
            return list(self._framed(piece, room, introduction))
        return [part for sentence in self.sentences(piece) for part in self._within(sentence, room)]

    def _framed(self, piece: Piece, room: int, introduction: int) -> Iterator[Piece]:
        lead, tail = self._frame(piece.block)
        frame = sum(self.costs([plain(lead), tail]))
        if frame > room * 3 // 4:  # a header so wide that it would crowd out its rows
            lead, tail, frame = "", "", 0
        runs: list[list[Piece]] = [[]]
        used = min(introduction, (room - frame) // 2) - frame  # the first run has the real lead in it
        for line in self._within(piece, room - frame):
            if runs[-1] and used + line.tokens > room - frame and line.start >= piece.start + len(lead):
                runs.append([])
                used = 0
            runs[-1].append(line)
            used += line.tokens
        if len(runs) > 1 and tail and self.markdown[runs[-1][0].start : piece.end].strip() == tail.strip():
            runs[-2:] = [runs[-2] + runs[-1]]  # a closing fence alone is no passage
        for part in self.measure([(piece.block, (run[0].start, run[-1].end)) for run in runs]):
            first, last = part.start == runs[0][0].start, part.end == runs[-1][-1].end
            yield replace(
                part, lead="" if first else lead, tail="" if last else tail, tokens=part.tokens + frame
            )

    def _frame(self, block: Block) -> tuple[str, str]:
        lines = self.markdown[block.start : block.end].split("\n", 2)
        if block.kind == "table":
            return f"{lines[0]}\n{lines[1]}\n", ""
        if not block.label:
            return "", ""
        indent = " " * lines[0].index(block.label)
        return f"{lines[0]}\n", f"\n{indent}{block.label}"

    def _within(self, piece: Piece, room: int) -> Iterator[Piece]:
        """By lines, else by words, else by halves."""
        source = self.markdown[piece.start : piece.end]
        if piece.tokens <= room or len(source) == 1:
            yield piece
            return
        spans = [line.span() for line in _LINE.finditer(source)]
        if len(spans) < 2:
            spans = (
                _words(source) if piece.block.kind != "code" else [w.span() for w in _WORD.finditer(source)]
            )
        if len(spans) < 2:
            spans = [(0, len(source) // 2), (len(source) // 2, len(source))]
        for part in self._parts(piece, spans):
            yield from self._within(part, room)

    def _parts(self, piece: Piece, spans: Sequence[Span]) -> list[Piece]:
        return self.measure([(piece.block, (piece.start + start, piece.start + end)) for start, end in spans])

    def _text(self, block: Block, start: int, end: int) -> str:
        return self.markdown[start:end] if block.kind == "code" else plain(self.markdown[start:end])


def _words(markdown: str) -> list[Span]:
    """A link or a code span counts as one word, unless it is all there is."""
    masked = list(markdown)
    for start, end in unbreakable(markdown):
        masked[start:end] = "x" * (end - start)
    spans = [word.span() for word in _WORD.finditer("".join(masked))]
    return spans if len(spans) > 1 else [word.span() for word in _WORD.finditer(markdown)]
