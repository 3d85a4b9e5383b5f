"""Bulleted, numbered and definition lists."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from wellread.convert.html.blocks import FLOWING, Block, Kind, run_in_labels, with_colon
from wellread.convert.html.headings import heading_block, own_anchor, title_of
from wellread.convert.html.inline import EMPHASIS
from wellread.convert.html.writer import Attributes, Rule, Writer
from wellread.text import writing

# A heading is repeated in every passage under it, so a longer signature is cut short there.
_LONGEST_TERM = 80


@dataclass(frozen=True, slots=True)
class _Entry:
    terms: list[LexborNode] = field(default_factory=list)
    definition: list[LexborNode] = field(default_factory=list)


def _list(writer: Writer, node: LexborNode, attributes: Attributes) -> None:
    step = -1 if "reversed" in attributes else 1
    number = _integer(attributes.get("start"), 1 if step == 1 else sum(1 for _ in node.iter()))
    items: list[list[Block]] = []
    for child in node.iter(include_text=True, skip_empty=True):
        blocks = writer.blocks_from([child]) if child.attributes else _contents(writer, child)
        if child.tag != "li":  # a nested list, written beside its item and not inside it
            items.append(_indented(blocks, "  ", "  ") if items and child.tag in ("ul", "ol") else blocks)
        elif node.tag == "ol":
            number = _integer(child.attributes.get("value"), number)
            items.append(_item(blocks, f"{number}. "))
            number += step
        else:
            items.append(_item(blocks, "- "))
    blocks = [block for item in items for block in item]
    if all(len(item) <= 1 for item in items) and all(block.kind is Kind.LIST for block in blocks):
        blocks = [Block(Kind.LIST, "\n".join(block.text for block in blocks))] if blocks else []
    writer.add(*blocks)


def _contents(writer: Writer, child: LexborNode) -> list[Block]:
    return writer.blocks_of(child) if child.tag == "li" else writer.blocks_from([child])


def _item(blocks: list[Block], marker: str) -> list[Block]:
    blocks = run_in_labels(blocks)
    if len(blocks) > 1 and blocks[0].kind is Kind.PARAGRAPH and blocks[1].kind is Kind.LIST:
        blocks = [Block(Kind.LIST, f"{blocks[0].text}\n{blocks[1].text}"), *blocks[2:]]
    return _indented(blocks, marker, " " * len(marker))


def _indented(blocks: list[Block], first: str, margin: str) -> list[Block]:
    """Indent as far as the first block that must stay at the margin, which ends a Markdown list."""
    indented: list[Block] = []
    for position, block in enumerate(blocks):
        if block.kind not in FLOWING:
            return indented + blocks[position:]
        text = block.text.replace("\n", f"\n{margin}")
        indented.append(Block(Kind.LIST, f"{margin if position else first}{text}"))
    return indented


def _integer(text: str | None, default: int) -> int:
    try:
        return int(text or "")
    except ValueError:
        return default


def _definitions(writer: Writer, node: LexborNode, attributes: Attributes) -> None:
    classes = attributes.get("class") or ""
    are_notes = "footnote" in classes or "citation" in classes
    for entry in _entries(node):
        anchor = None if are_notes else next(filter(None, map(own_anchor, entry.terms)), None)
        if anchor:
            _write_section(writer, entry, anchor)
        else:
            _write_entry(writer, entry)


def _entries(node: LexborNode) -> list[_Entry]:
    entries = [_Entry()]
    for child in _terms_and_definitions(node):
        if child.tag != "dt":
            entries[-1].definition.append(child)
        elif entries[-1].definition:
            entries.append(_Entry([child]))
        else:
            entries[-1].terms.append(child)
    return entries


def _terms_and_definitions(node: LexborNode) -> Iterator[LexborNode]:
    for child in node.iter(include_text=True, skip_empty=True):
        if child.tag == "div" and any(part.tag == "dt" for part in child.iter()):
            yield from child.iter(include_text=True, skip_empty=True)
        elif not child.is_comment_node:
            yield child


def _write_section(writer: Writer, entry: _Entry, anchor: str) -> None:
    """A term that can be linked to opens a section, so that its definition is cited exactly."""
    terms = [_term(writer, term) for term in entry.terms]
    title, rest = terms[0]
    if not title:
        _write_entry(writer, entry)
        return
    outer = writer.level
    writer.level = min(max(outer, 1) + 1, 6)
    brief = _shortened(title)
    writer.add(heading_block(writer.level, brief, anchor), *rest)
    if lines := [text for text, _ in terms[brief == title :] if text]:
        writer.add(Block(Kind.PARAGRAPH, writing.prose("\n".join(lines))))
    writer.add(*(block for _, others in terms[1:] for block in others))
    writer.write(entry.definition)
    writer.add(Block(Kind.MARK, writing.section_end(anchor)))
    writer.level = outer


def _term(writer: Writer, node: LexborNode) -> tuple[str, list[Block]]:
    title, rest = title_of(writer, node)
    if title and "sig" in (node.attributes.get("class") or "").split():
        title = writing.code_span(title.replace("`", ""))
    return title, rest


def _shortened(term: str) -> str:
    name, bracket, _ = term.partition("(")
    if len(term) <= _LONGEST_TERM or not bracket or not name.strip("` "):
        return term
    return f"{name}(…){'`' * (name.count('`') % 2)}"


def _write_entry(writer: Writer, entry: _Entry) -> None:
    """Put the terms on the line above their definition, so that the two are never parted."""
    terms = [block for term in entry.terms for block in _plain_term(writer, term)]
    definition = writer.blocks_from(entry.definition)
    if terms and all(block.kind is Kind.PARAGRAPH for block in terms):
        are_brief = sum(len(block.text) for block in terms) <= _LONGEST_TERM
        text = (", " if are_brief else "\n").join(block.text for block in terms)
        if definition and definition[0].kind is Kind.PARAGRAPH:
            text = f"{with_colon(text)} {definition.pop(0).text}"
        terms = [Block(Kind.PARAGRAPH, text)]
    writer.add(*terms, *definition)


def _plain_term(writer: Writer, node: LexborNode) -> list[Block]:
    if "sig" in (node.attributes.get("class") or "").split():
        title, rest = _term(writer, node)
        return [Block(Kind.PARAGRAPH, title), *rest] if title else rest
    return [_bold(block) for block in writer.blocks_of(node, without=EMPHASIS)]


def _bold(block: Block) -> Block:
    stands_out = block.kind is not Kind.PARAGRAPH or any(sign in block.text for sign in "`*[\n")
    return block if stands_out else Block(block.kind, f"**{block.text}**")


RULES: dict[str, Rule] = {**dict.fromkeys(("ul", "ol", "menu", "dir"), _list), "dl": _definitions}
