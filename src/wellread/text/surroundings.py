"""The Markdown on either side of a quote."""

import re

from wellread.text.blocks import Block, scan

REACH = 1200  # characters
_BREAK = re.compile(r"\n|(?<=[.!?]) (?=[A-Z])")
_OPENING_LINES = {"code": 1, "table": 2}


def around(markdown: str, start: int, end: int) -> tuple[str, str]:
    """Whole blocks. A long one is cut between lines or sentences, so that no name is shown in part."""
    near = [each for each in scan(markdown) if each.end > start - REACH and each.start < end + REACH]
    firsts = [each.start for each in near if start - REACH <= each.start <= start]
    lasts = [each.end for each in near if end <= each.end <= end + REACH]
    before = markdown[min(firsts) : start] if firsts else _end_of(markdown, near[0], start) if near else ""
    following = markdown[end : end + REACH]
    cut = max(lasts) - end if lasts else max((each.start() for each in _BREAK.finditer(following)), default=0)
    return before, following[:cut]


def _end_of(markdown: str, block: Block, start: int) -> str:
    """After its fence or its header, without which it would not read as what it is."""
    lines = markdown[block.start : max(0, start - REACH)].splitlines(keepends=True)[:-1]
    tail = markdown[max(0, start - REACH) : start]
    opening = "".join(lines[: _OPENING_LINES.get(block.kind, 0)])
    return opening + tail[next((each.end() for each in _BREAK.finditer(tail)), len(tail)) :]
