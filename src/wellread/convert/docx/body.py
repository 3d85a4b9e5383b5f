"""The paragraphs and tables of a Word document, in order."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Literal

from wellread.convert.docx.numbering import Numbering
from wellread.convert.docx.runs import Runs, note_mark
from wellread.convert.docx.styles import Styles
from wellread.convert.drawings import graphic_text
from wellread.convert.office.elements import Element, attribute, find, name_of, number, value
from wellread.convert.office.markdown import nested_list, picture_text
from wellread.convert.office.package import Package
from wellread.core.settings import Settings
from wellread.text import writing

_WRAPPERS = {"sdt", "sdtContent", "customXml", "ins", "moveTo", "AlternateContent", "Choice"}
_MARKDOWN_NUMBER = re.compile(r"\d+[.)]")
_TITULAR = re.compile(r"(?!(?:Figure|Table) \d)\w[^\n\t]{1,78}[^.,;!]")
_PAGE_NUMBER = re.compile(r"(?:page|of|[\W\d])*", re.IGNORECASE)
_LONGEST_HEADING = 250  # characters; people also put heading styles on whole paragraphs
_WIDEST_TABLE = 63  # Word's own limit


@dataclass(frozen=True, slots=True)
class _Block:
    kind: Literal["text", "bold", "heading", "item", "code", "table", "aside"]
    text: str = ""
    depth: int = 0
    rows: tuple[tuple[str, ...], ...] = ()


class BodyWriter:
    def __init__(self, package: Package, part: str, settings: Settings) -> None:
        self._package, self._main, self._settings = package, part, settings
        self._numbering = Numbering(package.xml(package.related(part, "numbering")))
        self._notes = {
            (name_of(note), attribute(note, "id")): (notes_part, note)
            for notes_part in (package.related(part, kind) for kind in ("footnotes", "endnotes", "comments"))
            for note in package.xml(notes_part)
        }
        self._pictures_read: set[str] = set()
        self.styles = Styles(package.xml(package.related(part, "styles")))
        self.title = ""

    @property
    def pictures(self) -> int:
        return len(self._pictures_read)

    def write(self, body: Element) -> str:
        blocks = _with_bold_headings(list(self._blocks(body, self._main)))
        opening = (block.text for block in blocks[:3] if block.kind == "heading")
        self.title = self.title or next(opening, "")
        groups = groupby([*blocks, *self._margins()] if blocks else [], key=lambda block: block.kind)
        return "\n\n".join(filter(None, (_markdown(kind, list(group)) for kind, group in groups)))

    def _margins(self) -> Iterator[_Block]:
        """Page headers and footers, once each: often nothing else gives the reference or the revision."""
        parts = [
            r.target for r in self._package.relations(self._main).values() if r.kind in ("header", "footer")
        ]
        texts = (
            _flattened(self._blocks(self._package.xml(part), part)) for part in sorted(parts, reverse=True)
        )
        for text in dict.fromkeys(texts):
            if not _PAGE_NUMBER.fullmatch(text):
                yield _Block("aside", text)

    def _blocks(self, parent: Element, part: str) -> Iterator[_Block]:
        for child in _children(parent, "p", "tbl"):
            if name_of(child) == "tbl":
                yield from self._table(child, part)
            elif not self.styles.is_contents(child):
                runs = Runs(self.styles, self._package.relations(part)).read(child)
                yield from self._paragraph(child, runs)
                for attachment in runs.attachments:
                    yield from self._attachment(attachment, part)

    def _paragraph(self, paragraph: Element, runs: Runs) -> Iterator[_Block]:
        text = runs.plain
        if not text.strip() and find(paragraph, "pPr/rPr/del") is not None:
            return
        list_id, depth = self.styles.numbering(paragraph)
        label = self._numbering.next_label(list_id, depth)
        level = self.styles.heading_level(paragraph)
        if self.styles.is_title(paragraph):
            self.title, level = self.title or text.strip(), 1
        if level and 0 < len(text.strip()) <= _LONGEST_HEADING:
            yield _Block("heading", f"{label.strip('-')} {text}".strip(), level)
        elif not label and self.styles.is_code(paragraph):
            yield _Block("code", text.replace("\xa0", " "))
        elif text.strip() and label:
            marker = label if label == "-" or _MARKDOWN_NUMBER.fullmatch(label) else f"- {label}"
            item = " ".join(runs.markdown.split())
            yield _Block(
                "item", f"{marker} {writing.prose(item)}", depth or self.styles.style_depth(paragraph)
            )
        elif text.strip():
            titular = _TITULAR.fullmatch(text.strip()) and self.styles.is_bold(paragraph)
            yield _Block("bold" if titular else "text", writing.prose(runs.markdown))

    def _attachment(self, element: Element, part: str) -> Iterator[_Block]:
        if name_of(element).endswith("Reference"):
            yield from self._note(element)
            return
        for box in element.iter("{*}txbxContent"):
            if _is_directly_in(box, element):
                yield from self._blocks(box, part)
        for text in filter(
            None, [*self._pictures(element, part), *graphic_text(self._package, part, element)]
        ):
            yield _Block("text", text)

    def _pictures(self, drawing: Element, part: str) -> Iterator[str]:
        described = [e for e in drawing.iter("{*}docPr", "{*}shape") if _is_directly_in(e, drawing)]
        alt = (attribute(e, name) for e in described for name in ("descr", "alt", "title"))
        yield picture_text(next(filter(None, alt), ""), b"", self._settings)
        for image in drawing.iter("{*}blip", "{*}imagedata"):
            target = self._package.target(part, attribute(image, "embed") or attribute(image, "id"))
            if target not in self._pictures_read:
                self._pictures_read.add(target)
                yield picture_text("", self._package.read(target), self._settings)

    def _note(self, reference: Element) -> Iterator[_Block]:
        """A note follows the paragraph that refers to it, so that they are found together."""
        key = name_of(reference).removesuffix("Reference"), attribute(reference, "id")
        if key in self._notes:
            part, note = self._notes.pop(key)
            if text := _flattened(self._blocks(note, part)):
                yield _Block("aside", f"{note_mark(reference) or 'Comment'}: {text}")

    def _table(self, table: Element, part: str) -> Iterator[_Block]:
        rows = [row for row in _children(table, "tr") if find(row, "trPr/del") is None]
        contents = [[(cell, list(self._blocks(cell, part))) for cell in _children(row, "tc")] for row in rows]
        cells = [blocks for row in contents for _, blocks in row]
        if all(len(row) == 1 for row in contents) or (len(rows) == 1 and any(len(c) > 1 for c in cells)):
            # A frame round a note or a listing, or a page set in columns.
            yield from (block for blocks in cells for block in blocks)
            return
        grid: list[tuple[str, ...]] = []
        for row, held in zip(rows, contents, strict=True):
            texts = [""] * min(number(value(row, "trPr/gridBefore")), _WIDEST_TABLE)
            for cell, blocks in held:
                text = _flattened(block for block in blocks if block.kind != "aside")
                if _continues(cell, "vMerge") and grid and len(texts) < len(grid[-1]):
                    text = text or grid[-1][len(texts)]
                elif _continues(cell, "hMerge") and texts:
                    text = text or texts[-1]
                texts += [text] * min(max(number(value(cell, "tcPr/gridSpan")), 1), _WIDEST_TABLE)
            grid.append(tuple(texts))
        yield _Block("table", rows=tuple(row for row in grid if any(row)))
        yield from (block for blocks in cells for block in blocks if block.kind == "aside")


def _with_bold_headings(blocks: list[_Block]) -> list[_Block]:
    """In a document that uses no heading styles, short bold lines that lead into text stand for them."""
    if sum(block.kind == "heading" for block in blocks) > 1:
        return blocks
    return [
        _Block("heading", block.text, 2) if block.kind == "bold" and following.kind != "bold" else block
        for block, following in pairwise(blocks)
    ] + blocks[-1:]


def _children(parent: Element, *names: str) -> Iterator[Element]:
    """The children of these names, also from inside content controls and tracked insertions."""
    for child in parent:
        if name_of(child) in names:
            yield child
        elif name_of(child) in _WRAPPERS:
            yield from _children(child, *names)


def _is_directly_in(element: Element, drawing: Element) -> bool:
    """Whether no text box lies between them: what is in one is read with that box."""
    return not any(drawing in box.iterancestors() for box in element.iterancestors("{*}txbxContent"))


def _continues(cell: Element, merge: str) -> bool:
    return find(cell, f"tcPr/{merge}") is not None and value(cell, f"tcPr/{merge}") != "restart"


def _flattened(blocks: Iterable[_Block]) -> str:
    """Blocks on one line, for a cell or a note. A nested table keeps its rows apart."""
    texts = ("; ".join(", ".join(filter(None, row)) for row in block.rows) or block.text for block in blocks)
    return " ".join(" ".join(texts).split())


def _markdown(kind: str, blocks: list[_Block]) -> str:
    match kind:
        case "heading":
            return "\n\n".join(writing.heading(block.depth, block.text) for block in blocks)
        case "table":
            return "\n\n".join(filter(None, (writing.table(block.rows) for block in blocks)))
        case "code":
            code = "\n".join(block.text for block in blocks).strip("\n")
            return writing.fence(code) if code.strip() else ""
        case "item":
            return nested_list((block.depth, block.text) for block in blocks)
    return "\n\n".join(block.text for block in blocks)
