"""Markdown within a line: links, images, code spans and escapes."""

import re
from collections.abc import Iterator

from wellread.core.documents import Link

_CODE_SPAN = r"(?<!`)(?P<ticks>`{1,4})(?!`).{1,1000}?(?<!`)(?P=ticks)(?!`)"
_LABEL = r"(?P<label>(?:[^\[\]`\\]|\\.|`[^`\n]{0,200}`|\[[^\[\]\n]{0,200}\]){0,600}+)"
_TARGET = r"""\((?P<target><[^<>\n]*>|(?:[^\s()]|\([^\s()]*+\))*+)(?:\s+(?:"[^"\n]*"|'[^'\n]*'))?\)"""
# `grid[i][j]` and `[1][2]` are text; `[label][name]` is a link.
_REFERENCE = r"(?<![\d,]\])\[[^\[\]\n]{0,200}\]"
# Only the escapes that hold off structure. In `\\server\_share` and the like, a backslash is itself.
_ESCAPE = r"\\(?P<escaped>[\[\]]|(?<!\S\\)[#`~|<=-])"
_INLINE = re.compile(
    rf"(?=[\\`!\[])(?:{_ESCAPE}|{_CODE_SPAN}"
    rf"|!?(?P<apart>(?<![\w\])]))?\[{_LABEL}\](?:{_TARGET}|(?(apart){_REFERENCE}|(?!))))",
    re.DOTALL,
)


def plain(markdown: str) -> str:
    """The text as a reader sees it: links and images become their labels. Code spans stay as they are."""
    return _INLINE.sub(_shown, markdown) if "[" in markdown or "\\" in markdown else markdown


def links(markdown: str) -> Iterator[Link]:
    for match in _INLINE.finditer(markdown) if "](" in markdown else ():
        target = (match["target"] or "").strip("<>")
        if target and not target.startswith("data:"):
            yield Link(target, plain(match["label"]))


def unbreakable(markdown: str) -> list[tuple[int, int]]:
    """The spans of the links and code, inside which a full stop ends nothing."""
    return [match.span() for match in _INLINE.finditer(markdown)]


def _shown(match: re.Match[str]) -> str:
    if match["label"] is not None:
        return plain(match["label"])
    return match["escaped"] or match[0]
