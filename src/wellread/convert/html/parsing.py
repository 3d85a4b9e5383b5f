"""Bytes to a tree, refusing markup that is nested deeply enough to stall the parser."""

import re

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from wellread.convert.decoding import decode
from wellread.core.errors import Unreadable

# The parser's time grows with the square of the depth; at this depth it is still a fraction of a second.
_STALLING_DEPTH = 8000
# Browsers stop looking for the charset after 1,024 bytes, but saved pages often declare it later.
_DECLARATION_BYTES = 8192

_CHARSET = re.compile(
    rb"<!--.*?-->|<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*[\"']?\s*([\w.:-]+)", re.I | re.S
)
_VOID = "area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr"
_SELF_CLOSED = re.compile(rf"<(?!(?:{_VOID})\b)([a-zA-Z][\w:-]*+)([^<>]*)/>")
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.S)
_TAG = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|(script|style|textarea)\b.*?(?:</\1|\Z)|(/?[a-z][\w:-]*))", re.I | re.S
)
_NEVER_PILES_UP = frozenset(f"{_VOID}|p|li|dt|dd|tr|td|th|thead|tbody|colgroup|option|a".split("|"))
_DRAWN = frozenset({"path", "circle", "rect", "line", "polygon", "polyline", "ellipse", "use", "stop"})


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
    if markup.count("<") > _STALLING_DEPTH and _would_stall(markup):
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
    opened: list[str] = []
    for _, tag in _TAG.findall(markup):
        name = tag.lower().lstrip("/")
        if not name or name in _NEVER_PILES_UP or name in _DRAWN:
            continue
        if tag[0] != "/":
            opened.append(name)
            if len(opened) > _STALLING_DEPTH:
                return True
        elif opened and opened[-1] == name:
            opened.pop()
        elif name in opened[-8:]:  # closes what was left open inside it
            while opened.pop() != name:
                pass
    return False
