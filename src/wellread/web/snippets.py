"""What a search engine says of a page, made fit to quote."""

import html
import re

from wellread.text.writing import prose

# Tags go by name, so that `vector<int>` and `a<b and c>d` stay.
_TAG = r"</?(?:{})(?:\s[^<>=]*=[^<>]*)?\s*/?>"
_WITHIN_WORDS = re.compile(_TAG.format("a|abbr|b|code|em|font|i|kbd|mark|s|small|span|strong|su[bp]|u"), re.I)
_BETWEEN_WORDS = re.compile(
    _TAG.format(r"blockquote|[bh]r|d[dlt]|div|h\d|iframe|img|li|[ou]l|p|pre|script|style|svg|table|t[dhr]")
    + r"|<!--[^<>]*-->|`{3,}|~{3,}",
    re.I,
)
_JOINERS = "\u200c\u200d"  # not printable, yet part of the spelling in Persian and Indic scripts
_LEADING_MARKS = re.compile(r"^(?:>\s*|(?:[-+*•#]|[-*_#!?:=]{2,}\+?)(?:\s+|$))+")
_INLINE_MARK = re.compile(r"\\*([\[\]])|(?<!\S)(<)(?=\S)")


def one_line(text: str) -> str:
    spaced = " ".join(text.split())
    return " ".join("".join(each for each in spaced if each.isprintable() or each in _JOINERS).split())


def plain_text(markup: object, longest: int) -> str:
    """One line with no tags, entities or control characters. Empty for anything but a string."""
    if not isinstance(markup, str):
        return ""
    bare = _BETWEEN_WORDS.sub(" ", _WITHIN_WORDS.sub("", markup[: 4 * longest]))
    text = _LEADING_MARKS.sub("", one_line(html.unescape(bare)))
    return text if len(text) <= longest else text[: longest - 1].rsplit(" ", 1)[0] + "…"


def as_markdown(line: str) -> str:
    return prose(_INLINE_MARK.sub(r"\\\1\2", line))
