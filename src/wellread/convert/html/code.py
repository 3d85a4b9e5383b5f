"""Code, exactly as a reader would copy it, and its language."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from selectolax.lexbor import LexborNode

from wellread.convert.html.blocks import Block, Kind
from wellread.convert.html.content import stands_alone
from wellread.convert.html.writer import Attributes, Rule, Writer, tidy
from wellread.text import writing

_LINE_CLASSES = frozenset({"line", "token-line", "code-line", "ec-line", "cm-line", "hljs-ln-line"})
_LINE_TAGS = frozenset({"div", "p", "li", "tr"})
_CONTROL_TAGS = frozenset({"button", "script", "style", "svg", "clipboard-copy", "-comment"})
_CONTROL_CLASS = re.compile(r"\b(copy|copybtn|copybutton|headerlink|md-annotation|md-code__nav)\b")
_GUTTER_CLASS = re.compile(r"line-?n(o|um)|gutter|\b(lnt?|gl|hljs-ln-n)\b|user-select: ?none", re.I)
_GUTTER_TEXT = re.compile(r"\s*+\d[\d\s]*+[\s:.|]*+")
# Whatever makes a block more than the sum of its text. Most blocks have none of it.
_INTRICATE = re.compile(
    r"<(?:br|div|p|li|tr|button|script|style|svg|clipboard-copy|nav)\b"
    r"|(?:class|style)=\"[^\"]*?(?:line|gutter|copy|headerlink|md-|user-select|\b(?:lnt?|gl)\b)"
)
_LANGUAGE_CLASS = re.compile(
    r"(?:^|\s)(?:language-|lang-|highlight-source-|highlight-|brush:\s*|sourceCode\s+|src-)([\w+#.-]+)"
)
_LANGUAGE_NAME = re.compile(r"[\w+#.-]{1,30}")
_NO_LANGUAGE = frozenset({"default", "none", "text", "plain", "plaintext", "txt", "auto", "undefined"})
_SAME_LANGUAGE = {"python3": "python", "py": "python", "py3": "python", "ipython3": "python"}
# Line numbers put a table, its body, a row, a cell and two wrappers between the code and its language.
_MOST_WRAPPERS = 7


class _Edge(Enum):
    START = auto()
    END = auto()


def is_gutter(node: LexborNode) -> bool:
    """Whether an element is a column of line numbers, and not a number that means something."""
    if not _GUTTER_TEXT.fullmatch(node.text()):
        return False
    attributes = node.attributes
    hints = f"{attributes.get('class')} {attributes.get('style')}"
    return _GUTTER_CLASS.search(hints) is not None or (node.tag == "td" and node.css_first("pre") is not None)


def write_code(writer: Writer, node: LexborNode, _: Attributes) -> None:
    code = _copied(node) if _INTRICATE.search(node.inner_html or "") else node.text()
    if code.strip():
        writer.add(Block(Kind.CODE, writing.fence(code, _language(node))))


def _copied(block: LexborNode) -> str:
    """The text of a block whose lines are elements, or that holds line numbers and buttons."""
    pieces: list[str] = []
    is_blank = owes_newline = False
    for piece in _pieces(block):
        unfinished = bool(pieces) and not pieces[-1].endswith("\n")
        if piece is _Edge.START:
            pieces += "\n" * (owes_newline or unfinished)
            is_blank, owes_newline = bool(pieces), False
        elif piece is _Edge.END:
            owes_newline = is_blank or unfinished
        elif piece:
            # Some highlighters write the newline between two lines, and some leave it to the style sheet.
            pieces.append(f"\n{piece}" if owes_newline and piece[0] != "\n" else piece)
            is_blank = owes_newline = False
    return "".join(pieces)


def _pieces(block: LexborNode) -> Iterator[str | _Edge]:
    """The text in order, and the edges of the elements that are lines."""
    pending: list[LexborNode | _Edge] = [*reversed(list(block.iter(include_text=True)))]
    while pending:
        node = pending.pop()
        if isinstance(node, _Edge):
            yield node
        elif node.is_text_node:
            yield node.text_content or ""
        elif node.tag == "br":
            yield "\n"
        elif not _is_decoration(node):
            if _is_line(node):
                yield _Edge.START
                pending.append(_Edge.END)
            pending.extend(reversed(list(node.iter(include_text=True))))


def _is_decoration(node: LexborNode) -> bool:
    if node.tag in _CONTROL_TAGS:
        return True
    attributes = node.attributes
    hints = f"{attributes.get('class')} {attributes.get('style')}"
    if _CONTROL_CLASS.search(hints) and node.tag != "code" and "\n" not in node.text().strip():
        return True
    return _GUTTER_CLASS.search(hints) is not None and is_gutter(node)


def _is_line(node: LexborNode) -> bool:
    return node.tag in _LINE_TAGS or not _LINE_CLASSES.isdisjoint(
        (node.attributes.get("class") or "").split()
    )


def _language(block: LexborNode) -> str:
    for node in _carriers(block):
        attributes = node.attributes
        classes = attributes.get("class") or ""
        named = _LANGUAGE_CLASS.search(attributes.get("data-syntaxhighlighter-params") or classes)
        name = attributes.get("data-language") or attributes.get("data-lang") or (named and named[1])
        if not name and node.tag == "pre":
            name = "mermaid" if classes == "mermaid" else attributes.get("lang")
        if name and _LANGUAGE_NAME.fullmatch(name := name.lower()) and name != "rouge":
            return "" if name in _NO_LANGUAGE else _SAME_LANGUAGE.get(name, name)
    return ""


def _carriers(block: LexborNode) -> Iterator[LexborNode]:
    """The elements on which highlighters note the language, nearest first."""
    yield from (child for child in block.iter() if child.tag == "code")
    node: LexborNode | None = block
    for _ in range(_MOST_WRAPPERS + 1):
        if node is None or node.tag in ("body", "main", "article", "section", "li", "dd"):
            return
        yield node
        node = node.parent


def _span(writer: Writer, node: LexborNode, attributes: Attributes) -> None:
    markup = node.inner_html or ""
    if "<pre" in markup:
        writer.write_inside(node)
        return
    has_lines = "<br" in markup or "<div" in markup
    text = _copied(node) if has_lines else node.text()
    if has_lines and "\n" in text.strip() and stands_alone(node):
        write_code(writer, node, attributes)
    elif code := tidy(text):
        _append_span(writer.run, text, code)
    else:
        writer.run.append(text)


def _append_span(run: list[str], text: str, code: str) -> None:
    if text[0].isspace():
        run.append(" ")
    if "`" in code:
        run.append(writing.code_span(code))
    elif run and run[-1][-1:] == "`" == run[-1][:1] and run[-1].count("`") == 2:
        # Two spans that touch would read as one with a double backtick inside, so make them one.
        run[-1] = f"{run[-1][:-1]}{code}`"
    else:
        run.append(f"`{code}`")
    if text[-1].isspace():
        run.append(" ")


RULES: dict[str, Rule] = {
    **dict.fromkeys(("pre", "xmp", "listing", "plaintext"), write_code),
    **dict.fromkeys(("code", "tt", "samp", "kbd"), _span),
}
