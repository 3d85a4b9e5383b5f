"""Code, exactly as a reader would copy it, and its language."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from wellread.convert import writing
from wellread.convert.html.blocks import Block, Kind
from wellread.convert.html.writer import Attributes, Rule, Writer, tidy

_LINE_CLASSES = frozenset({"line", "token-line", "code-line", "ec-line", "cm-line", "hljs-ln-line"})
_LINE_TAGS = frozenset({"div", "p", "li", "tr"})
_CONTROL_TAGS = frozenset({"button", "script", "style", "svg", "clipboard-copy", "-comment"})
_CONTROL_CLASS = re.compile(r"\b(copy|copybtn|copybutton|headerlink|md-annotation|md-code__nav)\b")
_GUTTER_CLASS = re.compile(r"line-?n(o|um)|gutter|\b(lnt?|gl|hljs-ln-n)\b|user-select: ?none", re.I)
_GUTTER_TEXT = re.compile(r"[\d\s]*\d[\s:.|]*")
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


def is_gutter(node: LexborNode) -> bool:
    """Whether an element is a column of line numbers, and not a number that means something."""
    if not _GUTTER_TEXT.fullmatch(node.text()):
        return False
    attributes = node.attributes
    hints = f"{attributes.get('class')} {attributes.get('style')}"
    return _GUTTER_CLASS.search(hints) is not None or (node.tag == "td" and node.css_first("pre") is not None)


def _block(writer: Writer, node: LexborNode, _: Attributes) -> None:
    code = _copied(node) if _INTRICATE.search(node.inner_html or "") else node.text()
    if code.strip():
        writer.add(Block(Kind.CODE, writing.fence(code, _language(node))))


def _copied(block: LexborNode) -> str:
    """The text of a block whose lines are elements, or that holds line numbers and buttons."""
    pieces: list[str] = []
    line_ended = False
    for piece in _pieces(block):
        if piece is None:
            line_ended = bool(pieces) and not pieces[-1].endswith("\n")
        elif piece:
            if line_ended and not piece.startswith("\n"):
                pieces.append("\n")
            pieces.append(piece)
            line_ended = False
    return "".join(pieces)


def _pieces(block: LexborNode) -> Iterator[str | None]:
    """Text in order, with `None` at either edge of an element that is a line."""
    pending: list[LexborNode | None] = [*reversed(list(block.iter(include_text=True)))]
    while pending:
        node = pending.pop()
        if node is None:
            yield None
        elif node.is_text_node:
            yield node.text_content
        elif node.tag == "br":
            yield "\n"
        elif not _is_decoration(node):
            if _is_line(node):
                yield None
                if _is_blank_line(node):
                    yield from ("", "\n") if _follows_a_break(node) else ("\n", "\n")
                pending.append(None)
            pending.extend(list(node.iter(include_text=True))[::-1])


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


def _is_blank_line(line: LexborNode) -> bool:
    """An empty element between two like it, with no newline of its own to show for it."""
    before, after = line.prev, line.next
    if before is None or after is None or before.tag != line.tag or after.tag != line.tag:
        return False
    return not line.text() and line.css_first("br") is None


def _follows_a_break(line: LexborNode) -> bool:
    before = line.prev
    return before is not None and (
        not (text := before.text()) or text.endswith("\n") or before.css_first("br") is not None
    )


def _language(block: LexborNode) -> str:
    for node in _carriers(block):
        attributes = node.attributes
        classes = attributes.get("class") or ""
        named = _LANGUAGE_CLASS.search(classes)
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
    text = node.text()
    child = node.first_child
    if child is not None and (child.next is not None or not child.is_text_node):
        markup = node.inner_html or ""
        if "<pre" in markup:
            writer.write_inside(node)
            return
        if "<br" in markup or "<div" in markup:
            text = _copied(node)
            if "\n" in text.strip() and _stands_alone(node):
                _block(writer, node, attributes)
                return
    if not (code := tidy(text)):
        writer.run.append(text)
        return
    if writer.run and writer.run[-1].endswith("`") and not text[0].isspace() and _extend(writer.run, code):
        pass
    else:
        writer.run += [" " * text[0].isspace(), writing.code_span(code)]
    if text[-1].isspace():
        writer.run.append(" ")


def _extend(run: list[str], code: str) -> bool:
    """Two spans that touch would read as one with a double backtick inside, so make them one."""
    last = run[-1]
    if "`" in code or last[0] != "`" or last.count("`") != 2:
        return False
    run[-1] = f"{last[:-1]}{code}`"
    return True


def _stands_alone(node: LexborNode) -> bool:
    return node.parent is not None and node.parent.text(strip=True) == node.text(strip=True)


RULES: dict[str, Rule] = {
    **dict.fromkeys(("pre", "xmp", "listing", "plaintext"), _block),
    **dict.fromkeys(("code", "tt", "samp", "kbd"), _span),
}
