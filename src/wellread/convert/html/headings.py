"""Headings, and the fragments that link to them."""

import re
from collections.abc import Iterable

from selectolax.lexbor import LexborNode

from wellread.convert.html import containers
from wellread.convert.html.blocks import FLOWING, Block, Kind
from wellread.convert.html.inline import EMPHASIS, IMAGE, LINK
from wellread.convert.html.writer import Attributes, Rule, Writer
from wellread.text import writing

# DocBook puts three wrappers between a section and its heading.
_MOST_WRAPPERS = 5
_CODE_SPAN = re.compile(r"(?<!`)(`++) ?(.+?) ?\1")
_LEADING_ESCAPE = re.compile(r"^\\(?=[#`~|<=-])")


def heading_block(level: int, text: str, anchor: str | None) -> Block:
    return Block(Kind.HEADING, writing.heading(level, text, anchor), level, _CODE_SPAN.sub(r"\2", text))


def title_of(writer: Writer, node: LexborNode) -> tuple[str, list[Block]]:
    """An element as one line without links or emphasis, and any blocks in it that a line cannot hold."""
    blocks = writer.blocks_of(node, without=(LINK, IMAGE, *EMPHASIS))
    words = (_LEADING_ESCAPE.sub("", block.text) for block in blocks if block.kind is Kind.PARAGRAPH)
    return " ".join(" ".join(words).split()), [block for block in blocks if block.kind is not Kind.PARAGRAPH]


def own_anchor(node: LexborNode) -> str | None:
    """The fragment that names an element, or an empty target at its start."""
    if node.id:
        return node.id
    return _first_name(child for child in node.iter() if child.tag in ("a", "span") and not _is_index(child))


def _heading(writer: Writer, node: LexborNode, _: Attributes) -> None:
    if containers.titles_a_callout(node):
        containers.write_label(writer, node)
        return
    level = int((node.tag or "h1")[1])
    if node.css_first("p, ul, ol, table") is not None and _write_unclosed(writer, node, level):
        return
    text, rest = title_of(writer, node)
    if not text and (image := node.css_first("img[alt]")) is not None:
        text = image.attributes["alt"] or ""
    if text.strip():
        writer.add(heading_block(level, text, _anchor(node)))
        writer.level = level
    writer.add(*rest)


def _write_unclosed(writer: Writer, node: LexborNode, level: int) -> bool:
    """A heading whose end tag is missing holds the paragraphs that follow it."""
    blocks = writer.blocks_of(node)
    if len(blocks) < 2 or blocks[0].kind not in FLOWING:
        return False
    writer.add(heading_block(level, blocks[0].text, _anchor(node)), *blocks[1:])
    writer.level = level
    return True


def _anchor(heading: LexborNode) -> str | None:
    return heading.id or _permalink(heading) or own_anchor(heading) or _anchor_around(heading)


def _permalink(heading: LexborNode) -> str | None:
    """The page's own choice, where a section has several ids."""
    for child in heading.iter():
        attributes = child.attributes
        reference = attributes.get("href") or ""
        if reference.startswith("#") and "headerlink" in (attributes.get("class") or ""):
            return reference[1:]
    return None


def _anchor_around(heading: LexborNode) -> str | None:
    """An empty target just before the heading, or the id of the nearest element that it opens."""
    node = heading
    for _ in range(_MOST_WRAPPERS):
        targets, opens_parent = _empty_elements_before(node)
        parent = node.parent
        if parent is None or parent.tag in ("body", "main") or not opens_parent:
            return _first_name(targets)
        if name := _name(parent) or _first_name(targets):
            return name
        node = parent
    return None


def _empty_elements_before(node: LexborNode) -> tuple[list[LexborNode], bool]:
    """The targets between the node and the text before it, and whether its parent has no such text."""
    targets: list[LexborNode] = []
    sibling = node.prev
    while sibling is not None:
        if not sibling.is_comment_node and (sibling.tag in RULES or sibling.text(strip=True)):
            return targets, False
        if sibling.tag in ("a", "span") and not _is_index(sibling):
            targets.append(sibling)
        elif sibling.tag == "p":  # as Markdown wraps a line that holds only an anchor
            targets.extend(sibling.iter())
        sibling = sibling.prev
    return targets, True


def _first_name(nodes: Iterable[LexborNode]) -> str | None:
    return next(filter(None, map(_name, nodes)), None)


def _name(node: LexborNode) -> str | None:
    return node.id or (node.attributes.get("name") if node.tag == "a" else None)


def _is_index(node: LexborNode) -> bool:
    """The targets of index entries are numbered afresh by every build."""
    return "indexterm" in (node.attributes.get("class") or "")


RULES: dict[str, Rule] = dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), _heading)
