"""Text that a site repeats around its pages, where no markup says that it is not content.

Only the runs of blocks at the head and the foot of a page can be furniture, and code never is, so a
note, a "Parameters" heading or an install command that many pages share stays in each of them.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from wellread.core.documents import Document

# Among fewer pages, text in common may be chance, or two versions of one page.
_FEWEST_PAGES = 4
# The share of pages that must repeat a block. Home pages and the like often have a layout of their own.
_REPEATED_SHARE = 0.6
# A breadcrumb or a "next page" link differs on every page, and may stand between blocks of furniture.
_MOST_WORDS_BESIDE_LINKS = 3

_BLOCK = re.compile(r"^[ \t]*(`{3,})[^\n]*\n.*?^[ \t]*\1$|\S[^\n]*(?:\n[^\n]+)*", re.MULTILINE | re.DOTALL)
_LINK = re.compile(r"\[([^\[\]]*)\]\([^\s()]*\)")
_ANCHOR = re.compile(r" \{#\S+\}$")
_WORD = re.compile(r"[^\W_]+")
_STAMP = re.compile(r"©|\(c\)|copyright|last (updated|modified|changed|edited)|generated (on|at|in|by)", re.I)
_FOOTER_HEADING = re.compile(
    r"\W*(about|contact|follow|subscribe|newsletter|legal|company|community|feedback|get in touch|stay)\b",
    re.I,
)
_MONTH_OR_DAY = re.compile(
    r"\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)[a-z]*\b|\d+"
)


@dataclass(frozen=True, slots=True)
class _Block:
    start: int
    text: str

    @property
    def is_heading(self) -> bool:
        return self.text.startswith("#")

    @property
    def is_protected(self) -> bool:
        """Code, an admonition or the end of a definition, none of which a site's frame has."""
        return self.text.lstrip().startswith(
            ("```", "<!--", "**Note", "**Warning", "**Caution", "**Important")
        )

    @property
    def is_trail(self) -> bool:
        """Links, with hardly a word between them."""
        rest = _LINK.sub("", self.text)
        has_links = rest != self.text and not self.is_heading
        return has_links and len(_WORD.findall(rest)) <= _MOST_WORDS_BESIDE_LINKS

    def key(self, edge: str) -> str:
        """The same for a menu whichever entry is current, and for a footer whatever its date."""
        text = _ANCHOR.sub("", _LINK.sub(r"\1", self.text)).lower()
        if _STAMP.search(text):
            text = _MONTH_OR_DAY.sub("", text)
        words = " ".join(_WORD.findall(text))
        return hashlib.blake2b(f"{edge} {words}".encode(), digest_size=6).hexdigest()


def learn_furniture(documents: Sequence[Document]) -> frozenset[str]:
    """Short hashes of the blocks that open or close most of a sample of one site's pages."""
    # Copies of a page agree on everything, which says nothing about the site.
    pages = [_blocks(markdown) for markdown in {document.markdown for document in documents} if markdown]
    if len(pages) < _FEWEST_PAGES:
        return frozenset()
    least = max(_REPEATED_SHARE * len(pages), _FEWEST_PAGES - 1)
    furniture: set[str] = set()
    for edge, sequences in (("head", pages), ("foot", [page[::-1] for page in pages])):
        anywhere = Counter(key for page in sequences for key in {block.key(edge) for block in page})
        repeated = {key for key, count in anywhere.items() if count >= least}
        at_edge = Counter(key for page in sequences for key in _run_keys(page, edge, repeated))
        furniture |= {key for key, count in at_edge.items() if count >= least}
    return frozenset(furniture)


def strip_furniture(document: Document, furniture: frozenset[str]) -> Document:
    """The document without the furniture at its head and foot."""
    if not furniture:
        return document
    blocks = _blocks(document.markdown)
    first = _head_length(blocks, furniture)
    last = first + _foot_start(blocks[first:], furniture)
    if first == 0 and last == len(blocks):
        return document
    end = blocks[last].start if last < len(blocks) else len(document.markdown)
    body = document.markdown[blocks[first].start : end].rstrip() + "\n" if first < last else ""
    return replace(
        document, markdown=body, title=_own_title(document.title, blocks[:first], blocks[first:last])
    )


def _blocks(markdown: str) -> list[_Block]:
    return [_Block(match.start(), match[0]) for match in _BLOCK.finditer(markdown)]


def _run_keys(blocks: list[_Block], edge: str, repeated: set[str]) -> set[str]:
    run = blocks[: _run_length(blocks, edge, repeated)]
    # Pages that agree on everything but a word or two are variants of one page, and have no edge.
    return {block.key(edge) for block in run} & repeated if len(run) < len(blocks) else set()


def _run_length(blocks: Iterable[_Block], edge: str, furniture: Container[str]) -> int:
    """How many blocks there are, from one edge, up to the last furniture before the page's own text."""
    length = 0
    for position, block in enumerate(blocks):
        if block.is_protected:
            break
        if block.key(edge) in furniture:
            length = position + 1
        elif not block.is_trail:
            break
    return length


def _head_length(blocks: list[_Block], furniture: frozenset[str]) -> int:
    """What leads straight into a page's own text, as "Name" or "Install it:" does, belongs to that text."""
    length = _run_length(blocks, "head", furniture)
    if 0 < length < len(blocks) and not blocks[length].is_heading:
        last = blocks[length - 1].text
        return length - (last.startswith("##") or last.endswith(":"))
    return length


def _foot_start(blocks: list[_Block], furniture: frozenset[str]) -> int:
    """A heading that is not a footer's own opens a section, which keeps its text however many share it."""
    start = len(blocks) - _run_length(reversed(blocks), "foot", furniture)
    for position in range(len(blocks) - 1, max(start - 1, 0), -1):
        above, block = blocks[position - 1], blocks[position]
        is_menu = block.is_trail and block.key("foot") in furniture
        is_footer = position > start and (is_menu or _FOOTER_HEADING.match(above.text))
        if (above.is_heading or above.text.endswith(":")) and not (is_footer or _STAMP.search(block.text)):
            return position + 1
    return start


def _own_title(title: str, dropped: list[_Block], kept: list[_Block]) -> str:
    """Where the title turns out to have been the site's banner, the page's first heading is a better one."""
    return next(_titles(kept[:2]), title) if title in _titles(dropped) else title


def _titles(blocks: list[_Block]) -> Iterator[str]:
    return (_heading_words(block) for block in blocks if block.is_heading)


def _heading_words(block: _Block) -> str:
    return _ANCHOR.sub("", block.text).lstrip("# ").replace("`", "")
