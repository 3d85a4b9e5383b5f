"""Elements that only group blocks: paragraphs, sections, quotations, admonitions and their captions."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborNode

from wellread.convert.html.blocks import FLOWING, Block, Kind, run_in_labels
from wellread.convert.html.code import write_code
from wellread.convert.html.inline import EMPHASIS
from wellread.convert.html.tables import write_role_table
from wellread.convert.html.writer import LINE_BREAK, Attributes, Rule, Writer, tidy

_CALLOUT_KINDS = ("note", "tip", "info", "important", "caution", "warning", "danger")
_CALLOUT_CLASSES = frozenset({*_CALLOUT_KINDS, "admonition", "callout", "alert"} - {"info"})
_CAPTION_CLASS = re.compile(
    r"(admonition|alert|aside|callout|custom-block|topic|sidebar|code-?block)[-_]*(title|heading|caption)"
    r"|^(rubric|sd-summary-title)$",
    re.I,
)
# Longer than this, in characters, a caption is a paragraph that bold type would not help.
_LONGEST_LABEL = 120


def titles_a_callout(heading: LexborNode) -> bool:
    """DocBook marks "Note" as a heading, which would claim the rest of the section."""
    parent = heading.parent
    if parent is None or parent.tag not in ("div", "aside") or heading.tag == "h1":
        return False
    return not _CALLOUT_CLASSES.isdisjoint((parent.attributes.get("class") or "").split())


def write_label(writer: Writer, node: LexborNode) -> None:
    """Write a caption in bold, where a heading would cut the section in two."""
    blocks = writer.blocks_of(node, without=EMPHASIS)
    if len(blocks) == 1 and blocks[0].kind is Kind.PARAGRAPH and len(blocks[0].text) <= _LONGEST_LABEL:
        text = " ".join(blocks[0].text.split())
        text = text.title() if text in _CALLOUT_KINDS else text  # Docusaurus capitalises them by style
        blocks = [Block(Kind.LABEL, f"**{_unspoken_warning(node, text)}{text}**")]
    writer.add(*blocks)


def _unspoken_warning(label: LexborNode, text: str) -> str:
    """Under a title of its own, only a colour says that an admonition is a warning."""
    parent = label.parent
    classes = (parent.attributes.get("class") or "").replace("-", " ").split() if parent is not None else []
    kind = next((name for name in ("warning", "danger", "caution") if name in classes), "")
    return f"{kind.title()}: " if kind not in text.lower() else ""


def _caption(writer: Writer, node: LexborNode, _: Attributes) -> None:
    write_label(writer, node)


def _group(writer: Writer, node: LexborNode, attributes: Attributes) -> None:
    classes = attributes.get("class")
    if classes and _is_caption(classes):
        write_label(writer, node)
        return
    if attributes.get("role") in ("table", "grid") and write_role_table(writer, node, attributes):
        return
    if classes == "fragment" and node.css_first("div.line") is not None:  # Doxygen's code
        write_code(writer, node, attributes)
        return
    writer.end_paragraph()
    writer.write(node.iter(include_text=True))
    writer.end_paragraph()


@lru_cache(maxsize=1024)
def _is_caption(classes: str) -> bool:
    return any(map(_CAPTION_CLASS.search, classes.split()))


def _span(writer: Writer, node: LexborNode, attributes: Attributes) -> None:
    classes = attributes.get("class")
    if classes == "filename" and (code := node.next) is not None and code.tag == "pre":
        write_label(writer, node)
        return
    if classes == "label" and node.css_first(".fn-bracket") is not None:  # a docutils footnote's number
        writer.add(Block(Kind.LABEL, f"**{tidy(node.text())}**"))
        return
    if classes == "classifier":  # docutils leaves the colon between a term and its type to the style sheet
        writer.run.append(": ")
    writer.write(node.iter(include_text=True))


def _label(writer: Writer, node: LexborNode, attributes: Attributes) -> None:
    if "tab" in (attributes.get("class") or "") or "tab" in (attributes.get("for") or ""):
        write_label(writer, node)
    else:
        writer.write_inside(node)
        writer.run.append(" ")


def _quotation(writer: Writer, node: LexborNode, _: Attributes) -> None:
    blocks = writer.blocks_of(node)
    # Around a list, a table or code alone, it is only there to indent them.
    if any(block.kind is Kind.PARAGRAPH for block in blocks):
        blocks = [_quoted(block) if block.kind in FLOWING else block for block in run_in_labels(blocks)]
    writer.add(*blocks)


def _quoted(block: Block) -> Block:
    return Block(block.kind, "> " + block.text.replace("\n", "\n> "))


def _rule(writer: Writer, _node: LexborNode, _attributes: Attributes) -> None:
    writer.run.append(LINE_BREAK * 2)


_GROUPS = """address article aside center details dd div dt fieldset figure figcaption footer form header
    hgroup li main nav p section td th tr"""

RULES: dict[str, Rule] = {
    **dict.fromkeys(_GROUPS.split(), _group),
    **dict.fromkeys(("caption", "legend", "summary"), _caption),
    "blockquote": _quotation,
    "hr": _rule,
    "label": _label,
    "span": _span,
}
