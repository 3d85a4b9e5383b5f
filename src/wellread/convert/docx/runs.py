"""The text of one paragraph, as it reads with every tracked change accepted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from wellread.convert.docx.styles import Styles
from wellread.convert.office.elements import Element, attribute, find, is_on, name_of, value
from wellread.convert.office.markdown import equation_text, link
from wellread.convert.office.package import Relation
from wellread.text import writing

_UNSEEN = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "sdtEndPr", "Fallback", "rt"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_ATTACHMENTS = {"drawing", "pict", "object", "footnoteReference", "endnoteReference", "commentReference"}
_NOTE_PREFIXES = {"footnoteReference": "", "endnoteReference": "e"}
_LINK_FIELD = re.compile(r'\s*HYPERLINK\s+"([^"]+)"')
# Ticks and boxes, by their codes in the Wingdings font.
_SYMBOLS = {"F0FC": "✓", "F0FB": "✗", "F0FE": "☑", "F0FD": "☒", "F0A8": "☐", "F06F": "☐", "F0E0": "→"}


@dataclass(frozen=True, slots=True)
class _Piece:
    text: str
    url: str = ""
    code: bool = False


@dataclass(slots=True)
class Runs:
    """Reads a paragraph, keeping aside the pictures, text boxes and notes that are anchored in it."""

    styles: Styles
    relations: dict[str, Relation]
    attachments: list[Element] = field(default_factory=list)
    _pieces: list[_Piece] = field(default_factory=list)
    _instruction: str = ""

    def read(self, paragraph: Element) -> "Runs":
        self._pieces = list(self._children(paragraph, "", code=False))
        return self

    @property
    def plain(self) -> str:
        return "".join(piece.text for piece in self._pieces)

    @property
    def markdown(self) -> str:
        links = groupby(self._pieces, key=lambda piece: piece.url)
        text = "".join(link("".join(_with_code_spans(pieces)), url) for url, pieces in links)
        return "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))

    def _children(self, parent: Element, url: str, code: bool) -> Iterator[_Piece]:
        for child in parent:
            name = name_of(child)
            if name in _ATTACHMENTS:
                self.attachments.append(child)
                yield _Piece(note_mark(child))
            elif name == "r":
                if not is_on(child, "rPr/vanish"):
                    yield from self._children(
                        child, url or _link_in(self._instruction), self.styles.is_code_run(child)
                    )
            elif name in ("instrText", "fldChar"):
                self._follow_field(child)
            elif text := _own_text(child, name):
                yield _Piece(f"^{text}" if _is_exponent(parent, text) else text, url, code)
            elif name not in _UNSEEN and find(child, "sdtPr/showingPlcHdr") is None:
                yield from self._children(child, self._url(child) or url, code)

    def _follow_field(self, element: Element) -> None:
        if name_of(element) == "instrText":
            self._instruction += element.text or ""
        elif attribute(element, "fldCharType") != "separate":
            self._instruction = ""

    def _url(self, element: Element) -> str:
        relation = self.relations.get(attribute(element, "id")) if name_of(element) == "hyperlink" else None
        if relation is None:
            return _link_in(attribute(element, "instr"))
        return f"{relation.target}#{attribute(element, 'anchor')}".removesuffix("#")


def note_mark(reference: Element) -> str:
    prefix = _NOTE_PREFIXES.get(name_of(reference))
    return "" if prefix is None else f"[^{prefix}{attribute(reference, 'id')}]"


def _own_text(element: Element, name: str) -> str:
    match name:
        case "t":
            return str(element.text or "")
        case "oMath":
            return equation_text(element)
        case "sym":
            return _SYMBOLS.get(attribute(element, "char").upper(), "")
    return _CHARACTERS.get(name, "")


def _is_exponent(run: Element, text: str) -> bool:
    """Without a mark, 10⁶ would read as 106."""
    return text.lstrip("-−")[:1].isdigit() and value(run, "rPr/vertAlign") == "superscript"


def _link_in(instruction: str) -> str:
    found = _LINK_FIELD.match(instruction)
    return found[1] if found else ""


def _with_code_spans(pieces: Iterator[_Piece]) -> Iterator[str]:
    for code, group in groupby(pieces, key=lambda piece: piece.code):
        text = "".join(piece.text for piece in group)
        bare = text.strip()
        yield text.replace(bare, writing.code_span(bare), 1) if code and bare else text
