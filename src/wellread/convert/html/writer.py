"""The walk over a page's tree, which gathers running text into blocks."""

import re
from collections.abc import Callable, Iterable, Mapping

from selectolax.lexbor import LexborNode

from wellread.convert.html.addresses import Addresses
from wellread.convert.html.blocks import GAP, Block, Kind
from wellread.convert.html.clutter import Clutter, Verdict
from wellread.convert.html.parsing import TooDeep
from wellread.text import writing

Attributes = Mapping[str, str | None]
Rule = Callable[["Writer", LexborNode, Attributes], None]
"""Writes one kind of element. An element without a rule contributes only its contents."""

LINE_BREAK = "\0"
"""Stands for `<br>` until white space is collapsed. The parser lets no NUL through."""

_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")
_BLANK_LINES = re.compile(r"\n{2,}")


class Writer:
    def __init__(
        self, rules: Mapping[str, Rule], clutter: Clutter, addresses: Addresses, max_nesting: int
    ) -> None:
        self.addresses = addresses
        self.clutter = clutter
        self.run: list[str] = []
        """The pieces of the paragraph being written. Each paragraph gets a new list."""
        self.level = 0
        """Of the section being written."""
        self.styles: set[str] = set()
        """The inline marks that are open, or that have no place here, and so are not to be written."""
        self._blocks: list[Block] = []
        self._rules = rules
        self._depth = 0
        self._max_nesting = max_nesting

    def write(self, nodes: Iterable[LexborNode]) -> None:
        self._depth += 1
        if self._depth > self._max_nesting:
            raise TooDeep(self._max_nesting)
        for node in nodes:
            tag = node.tag
            if tag == "-text":
                self.run.append(node.text_content or "")
            elif tag and tag != "-comment":
                attributes = node.attributes
                verdict = self.clutter.judge(node, tag, attributes)
                if verdict is not None:
                    if verdict is Verdict.NAVIGATION:
                        self.add(GAP)
                elif rule := self._rules.get(tag):
                    rule(self, node, attributes)
                else:
                    self.write(node.iter(include_text=True))
        self._depth -= 1

    def write_inside(self, node: LexborNode) -> None:
        self.write(node.iter(include_text=True))

    def add(self, *blocks: Block) -> None:
        self.end_paragraph()
        self._blocks.extend(blocks)

    def end_paragraph(self) -> None:
        text, self.run = "".join(self.run), []
        if not text or text.isspace() or not (text := tidy(text)):
            return
        if "\n" in text or not text[0].isalnum():
            self._blocks += [Block(Kind.PARAGRAPH, part) for part in _BLANK_LINES.split(writing.prose(text))]
        else:
            self._blocks.append(Block(Kind.PARAGRAPH, text))

    def blocks_of(self, node: LexborNode, *, without: Iterable[str] = ()) -> list[Block]:
        """Write an element's contents aside, for the caller to rework and add."""
        return self.blocks_from(node.iter(include_text=True), without=without)

    def blocks_from(self, nodes: Iterable[LexborNode], *, without: Iterable[str] = ()) -> list[Block]:
        outer = self._blocks, self.run, self.styles
        self._blocks, self.run, self.styles = [], [], {*self.styles, *without}
        self.write(nodes)
        self.end_paragraph()
        blocks = self._blocks
        self._blocks, self.run, self.styles = outer
        return blocks


def tidy(text: str) -> str:
    """Collapse white space as a browser does, and drop the invisible characters that split words."""
    if not text.isascii():
        text = _INVISIBLE.sub("", text)
    if LINE_BREAK not in text:
        return " ".join(text.split())
    return "\n".join(" ".join(line.split()) for line in text.split(LINE_BREAK)).strip()
