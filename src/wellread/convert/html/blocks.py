"""Blocks of Markdown, which remember enough of what they are to be nested and pruned."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple


class Kind(Enum):
    PARAGRAPH = auto()
    LIST = auto()
    LABEL = auto()
    """A caption, or the name of a tab."""
    HEADING = auto()
    CODE = auto()
    TABLE = auto()
    MARK = auto()
    GAP = auto()
    """Where navigation was dropped. It has no text."""


class Block(NamedTuple):
    kind: Kind
    text: str
    level: int = 0
    """Of a heading."""
    title: str = ""
    """A heading's words, without any Markdown."""


GAP = Block(Kind.GAP, "")
FLOWING = (Kind.PARAGRAPH, Kind.LIST, Kind.LABEL)
"""What may be indented or quoted. The rest stays at the margin, where code is exact and headings count."""


def join(blocks: Iterable[Block]) -> str:
    text = "\n\n".join(block.text for block in run_in_labels(blocks) if block.text)
    return f"{text}\n" if text else ""


def run_in_labels(blocks: Iterable[Block]) -> list[Block]:
    """Open a paragraph with its label, so that "Warning" cannot be parted from what it warns of."""
    merged: list[Block] = []
    for block in blocks:
        if (
            merged
            and merged[-1].kind is Kind.LABEL
            and block.kind is Kind.PARAGRAPH
            and block.text[:1] != ">"
        ):
            merged.append(Block(Kind.PARAGRAPH, f"{with_colon(merged.pop().text)} {block.text}"))
        else:
            merged.append(block)
    return merged


def with_colon(label: str) -> str:
    words = label.removesuffix("**")
    return label if words.endswith((":", ".", "?", "!", "]")) else f"{words}:{label[len(words) :]}"
