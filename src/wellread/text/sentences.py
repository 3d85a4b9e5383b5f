"""Splits prose into sentences."""

import re
from bisect import bisect_right

from wellread.text import inline

_ENDING = re.compile(r"""(?<![.!?])[.!?]++["'”’)\]*_]*+\s+|[。！？][」』”）]*\s*""")
_LAST_WORD = re.compile(r"[\w.]*$")
_INITIALS = re.compile(r"(?:[^\W\d_]\.)*[^\W\d_]|\d{1,3}(?:\.\d+)*")
_ABBREVIATIONS = frozenset(
    "approx ca cf co corp dept dr eq fig figs jr mr mrs ms mt prof ref rev sr st vol vs al pp".split()  # noqa: SIM905
)


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Where each sentence starts and ends. Only white space lies between them."""
    protected = inline.unbreakable(text)
    spans, start = [], len(text) - len(text.lstrip())
    for ending in _ENDING.finditer(text):
        if ending.end() < len(text) and not _inside(protected, ending.start()) and _ends(text, start, ending):
            spans.append((start, ending.start() + len(ending[0].rstrip())))
            start = ending.end()
    end = len(text.rstrip())
    return [*spans, (start, end)] if start < end else spans


def _inside(spans: list[tuple[int, int]], offset: int) -> bool:
    before = bisect_right(spans, (offset, offset))
    return before > 0 and offset < spans[before - 1][1]


def _ends(text: str, start: int, ending: re.Match[str]) -> bool:
    if ending[0][0] in "。！？":
        return True
    before = text[max(start, ending.start() - 24) : ending.start()]
    word = before[next(_LAST_WORD.finditer(before)).start() :]
    goes_on = text[ending.end()].islower()
    if not ending[0].startswith(".") or ending[0].startswith(".."):
        return bool(before.strip()) and not goes_on
    if word.lower() in _ABBREVIATIONS:
        return False
    if _INITIALS.fullmatch(word):
        # "1. First" and "J. Smith" go on; "the default is 8. It" does not.
        return word[0].isdigit() and before.strip(" >-*") != word
    # Documentation starts sentences with names such as `psql`, so lower case alone proves little.
    return not (goes_on and word.lower() in {"etc", "inc", "ltd", "no", "incl", "min", "max"})
