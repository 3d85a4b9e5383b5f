"""The text on either side of a quote."""

import re

REACH = 1200  # characters
_BREAK = re.compile(r"\n|(?<=[.!?]) (?=[A-Z])")


def around(text: str, start: int, end: int) -> tuple[str, str]:
    """Cut between lines or sentences, so that no name or number is shown in part."""
    before, after = text[max(0, start - REACH) : start], text[end : end + REACH]
    if start > REACH:
        before = before[next((each.end() for each in _BREAK.finditer(before)), REACH) :]
    if end + REACH < len(text):
        after = after[: max((each.start() for each in _BREAK.finditer(after)), default=0)]
    return before, after
