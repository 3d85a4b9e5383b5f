"""The smallest things that an answer can quote: sentences, table rows and blocks of code."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from wellread.core.answers import Evidence
from wellread.core.privacy import unpadded
from wellread.text.blocks import Block, scan, without_bullet
from wellread.text.inline import plain
from wellread.text.sentences import sentence_spans

_LINE = re.compile(r"\S.*")
_GAP = re.compile(r"[ \t]*\n?[ \t]*")
_MARKUP = re.compile(r"<!--.*?(?:-->|$)|</?[a-z][^<>]*>|^:::.*", re.DOTALL)
_PROSE = re.compile(
    r"\s+(?:[-*] |\d+\. )?(?:[A-Z][a-z]*\b|[`*\[])(?:\S* ){5}.*(?:\.| [a-z]+[,:]?|`[,:]|/\))$", re.MULTILINE
)
_CALLOUT = re.compile(
    r'^ *(?:!!!|\?\?\?\+?|===) *(?P<kind>[\w-]+)?(?: [\w-]+)* *(?:"(?P<title>.*)")? *$', re.MULTILINE
)
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_WIDEST_CUT = 24  # characters of white space between two passages
_LANGUAGE = re.compile(r"[`~]+\s*\{?\.?([\w+#-]*)")


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A span of `evidence.markdown`."""

    evidence: Evidence
    kind: Literal["sentence", "row", "code"]
    start: int
    end: int
    text: str
    """As a reader or a model is shown it."""
    header: str = ""
    """The head of the table that a row is from."""

    @property
    def is_item(self) -> bool:
        return self.kind == "sentence" and without_bullet(self.text) != self.text

    @property
    def is_continuation(self) -> bool:
        """It is the rest of a block of code that began in an earlier passage."""
        return self.kind == "code" and 0 < self.start <= self.evidence.lead

    @property
    def breaks_off(self) -> bool:
        """It is code that goes on in the next passage, and whose closing fence was only added."""
        pin, markdown = self.evidence.pin, self.evidence.markdown
        own_end = self.evidence.lead + pin.end - pin.start if pin else len(markdown)
        return self.kind == "code" and own_end < len(markdown) and self.end >= own_end

    def continues(self, other: "Excerpt") -> bool:
        """Whether the two are one block of code."""
        pin, theirs = self.evidence.pin, other.evidence.pin
        if not (pin and theirs and self.is_continuation and other.breaks_off):
            return False
        return self.evidence.place == other.evidence.place and 0 <= pin.start - theirs.end <= _WIDEST_CUT

    def follows(self, other: "Excerpt") -> bool:
        """Whether it comes straight after, with not even a blank line between."""
        gap = _GAP.fullmatch(self.evidence.markdown, other.end, self.start)
        return self.evidence is other.evidence and other.end <= self.start and gap is not None


def excerpts(evidence: Evidence) -> list[Excerpt]:
    found: list[Excerpt] = []
    for block in _blocks(evidence.markdown):
        if block.kind == "code":
            found += _code(evidence, block)
        elif block.kind == "table":
            found += _rows(evidence, block)
        elif block.kind in ("prose", "heading"):
            found += _sentences(evidence, block)
    return [replace(each, text=unpadded(each.text)) if "‹" in each.text else each for each in found]


def joined(run: Sequence[Excerpt]) -> str:
    """Excerpts of one piece of evidence, in their order, as Markdown."""
    text = ""
    for before, excerpt in zip([None, *run], run, strict=False):
        if before is None:
            text = excerpt.header + excerpt.text
        elif excerpt.kind == before.kind == "row" and excerpt.header == before.header:
            text += f"\n{excerpt.text}"
        elif excerpt.continues(before):
            text = text.rpartition("\n")[0] + "\n" + excerpt.text.partition("\n")[2]
        elif excerpt.kind == before.kind == "sentence":
            text += f"{_gap(before, excerpt)}{excerpt.text}"
        else:
            text += f"\n\n{excerpt.header}{excerpt.text}"
    return text


def headings_over(run: Sequence[Excerpt]) -> str:
    """Those of their section, and of the columns of any rows among them."""
    columns = dict.fromkeys(each.header.partition("\n")[0] for each in run if each.header)
    return " ".join([run[0].evidence.context, *columns])


def cells_of(row: str) -> list[str]:
    """Of a table's row, or of the first line of its head."""
    return [cell.strip() for cell in _CELL_EDGE.split(row.partition("\n")[0].strip().strip("|"))]


def _blocks(markdown: str) -> Iterator[Block]:
    """A passage may begin in the middle of a tab or an admonition, whose indented sentences are not code."""
    for block in scan(markdown):
        if block.kind == "code" and not block.label and _PROSE.match(markdown, block.start):
            for inner in scan(markdown[block.start : block.end], nested=True):
                yield replace(inner, start=block.start + inner.start, end=block.start + inner.end)
        else:
            yield block


def _gap(before: Excerpt, after: Excerpt) -> str:
    if after.is_item:
        return "\n"
    between = after.evidence.markdown[before.end : after.start]
    return " " if before.evidence is after.evidence and "\n\n" not in between else "\n\n"


def _sentences(evidence: Evidence, block: Block) -> Iterator[Excerpt]:
    source = evidence.markdown[block.start : block.end]
    if not _has_words(source):
        return
    for start, end in sentence_spans(source):
        text = " ".join(plain(_CALLOUT.sub(_as_label, source[start:end])).split())
        if source[start] == "\\" and not text.startswith("\\"):
            start += 1  # an escape that a converter added is no part of the quote
        if _has_words(text):
            yield Excerpt(evidence, "sentence", block.start + start, block.start + end, text)


def _as_label(callout: re.Match[str]) -> str:
    label = callout["title"] or (callout["kind"] or "").capitalize()
    return label + ":" * (bool(label) and not label.endswith(("?", "!", ":", ".")))


def _has_words(markdown: str) -> bool:
    """Comments, badges and directives are not for quoting."""
    return any(map(str.isalnum, _MARKUP.sub("", markdown)))


def _rows(evidence: Evidence, block: Block) -> Iterator[Excerpt]:
    head, _, *rows = _LINE.finditer(evidence.markdown, block.start, block.end)
    header = f"{_plain_row(head[0])}\n|{' --- |' * len(cells_of(head[0]))}\n" if rows else ""
    for row in rows or [head]:
        yield Excerpt(evidence, "row", *row.span(), _plain_row(row[0]), header)


def _plain_row(row: str) -> str:
    return "\\|".join(" ".join(plain(part).split()) for part in row.split("\\|"))


def _code(evidence: Evidence, block: Block) -> Iterator[Excerpt]:
    source = evidence.markdown[block.start : block.end]
    start, code, language = block.start, source, ""
    if block.label:
        opening, _, code = source.partition("\n")
        start += len(opening) + 1
        body, _, last = code.rpartition("\n")
        code = body if last.strip(" \t>").startswith(block.label) else code
        language = next(_LANGUAGE.finditer(opening))[1]
    if code.strip():
        fence = block.label or "`" * (3 + code.count("```"))
        if block.label and block.start < evidence.lead:  # its lines may all be deep inside the first part's
            shown = re.sub(rf"(?m)^ {{,{source.index(block.label)}}}", "", code).strip("\n")
        else:
            shown = textwrap.dedent(code).strip("\n")
        yield Excerpt(evidence, "code", start, start + len(code), f"{fence}{language}\n{shown}\n{fence}")
