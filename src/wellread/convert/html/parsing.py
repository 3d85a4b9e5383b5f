"""Bytes to a tree, refusing markup that is nested deeply enough to stall the parser."""

import re
from collections import Counter

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from wellread.convert.decoding import decode
from wellread.core.errors import Unreadable

# The parser's time grows with the square of the depth; at this depth it is still a fraction of a second.
_STALLING_DEPTH = 8000
# A page with fewer tags than this cannot stall it for long, and is spared the check.
_HARMLESS_TAGS = 20_000
# Browsers stop looking for the charset after 1,024 bytes, but saved pages often declare it later.
_DECLARATION_BYTES = 8192

_CHARSET = re.compile(
    rb"<!--.*?-->|<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*[\"']?\s*([\w.:-]+)", re.I | re.S
)
_VOID = "area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr"
_SELF_CLOSED = re.compile(rf"<(?!(?:{_VOID})\b)([a-zA-Z][\w:-]*+)([^<>]*)/>")
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.S)
_TAG = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|(script|style|textarea)\b.*?(?:</\1|\Z)|(/?)([a-z][\w:-]*))", re.I | re.S
)
_FLAT = f"{_VOID}|p|tr|td|th|thead|tbody|colgroup|option|a|path|circle|rect|line|polygon|polyline|ellipse|use"
STYLING = ["font", "span", "b", "i", "u", "em", "strong", "small", "big", "nobr"]
_KINDS = dict.fromkeys(_FLAT.split("|"), "flat") | dict.fromkeys(STYLING, "inline") | {"dt": "dd"}


class TooDeep(Unreadable):
    def __init__(self, limit: int, *, raisable: bool = True) -> None:
        if raisable:
            super().__init__(f"elements are nested more than {limit} deep; raise the setting max_nesting")
        else:
            super().__init__("elements are nested too deeply for any max_nesting; close the tags left open")


def decode_markup(content: bytes, declared: str | None = None) -> str:
    """The page's text, in the encoding that the server or else the page itself names."""
    return decode(content, declared or _own_charset(content))


def parse(markup: str, max_nesting: int, *, xhtml: bool = False) -> LexborHTMLParser:
    if xhtml:
        markup = _as_html(markup)
    if markup.count("<") > _HARMLESS_TAGS and _would_stall(markup):
        raise TooDeep(max_nesting, raisable=max_nesting < _STALLING_DEPTH)
    return LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)


def _own_charset(content: bytes) -> str | None:
    for match in _CHARSET.finditer(content, 0, _DECLARATION_BYTES):
        if match[1]:
            name = match[1].decode().lower()
            # A declaration that could be read as ASCII is not in UTF-16, whatever it says.
            return None if name.startswith(("utf-16", "utf-32")) else name
    return None


def _as_html(xhtml: str) -> str:
    """To an HTML parser `<title/>` is an opening tag, which swallows the page, and CDATA is a comment."""
    escaped = _CDATA.sub(lambda match: match[1].replace("&", "&amp;").replace("<", "&lt;"), xhtml)
    return _SELF_CLOSED.sub(r"<\1\2></\1>", escaped)


def _would_stall(markup: str) -> bool:
    """Estimate the depth from the tags alone. The exact limit is applied to the tree, as it is written."""
    opened = [""]
    counts: Counter[str] = Counter()
    for _, closing, tag in _TAG.findall(markup):
        name = _KINDS.get(tag) or _KINDS.get(tag.lower(), tag.lower())
        if name == "flat" or not name:
            continue
        if not closing:
            if name != opened[-1] or name not in ("li", "dd"):  # one item ends the one before
                opened.append(name)
                counts[name] += 1
        elif name == opened[-1] or (name != "inline" and counts[name]):
            # The end of a block also ends whatever was left open inside it.
            while (inner := opened.pop()) != name:
                counts[inner] -= 1
            counts[name] -= 1
        if len(opened) > _STALLING_DEPTH:
            return True
    return False
