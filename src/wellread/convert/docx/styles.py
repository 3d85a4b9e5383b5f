"""What a paragraph's style, and the styles that it is based on, say that it is."""

import re
from collections.abc import Iterator

from wellread.convert.office.elements import Element, attribute, find, is_on, number, value

# Word stores its own styles under their English names in every language.
_HEADING = re.compile(r"heading ?([1-9])")
_CONTENTS = re.compile(r"toc ?\d|toc heading|table of figures")
_CODE = re.compile(r"\b(?:code|verbatim|preformatted|plain text|macro)|code$|^listing$")
_MONOSPACED = re.compile(r"courier|consol|mono\b|menlo|monaco|\bcode\b", re.IGNORECASE)
_BODY_LEVEL = 9


class Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {attribute(style, "styleId"): style for style in root.iterfind("{*}style")}
        self._lineages: dict[str, list[Element]] = {}
        self.language = value(root, "docDefaults/rPrDefault/rPr/lang") or None

    def is_title(self, paragraph: Element) -> bool:
        return self._names(paragraph)[:1] == ["title"]

    def is_contents(self, paragraph: Element) -> bool:
        return any(map(_CONTENTS.fullmatch, self._names(paragraph)[:1]))

    def heading_level(self, paragraph: Element) -> int:
        """From 1; 0 for a paragraph that is no heading."""
        for holder in self._holders(paragraph):
            if outline := value(holder, "pPr/outlineLvl"):
                return number(outline) + 1 if number(outline) < _BODY_LEVEL else 0
            if named := _HEADING.fullmatch(value(holder, "name").lower()):
                return int(named[1])
        undefined = _HEADING.fullmatch(value(paragraph, "pPr/pStyle").lower())
        return int(undefined[1]) if undefined else 0

    def numbering(self, paragraph: Element) -> tuple[str, int]:
        """The list that it belongs to, if any, and how deep in it."""
        holders = self._holders(paragraph)
        list_id = next(filter(None, (value(holder, "pPr/numPr/numId") for holder in holders)), "")
        return list_id, number(
            next(filter(None, (value(holder, "pPr/numPr/ilvl") for holder in holders)), "")
        )

    def style_depth(self, paragraph: Element) -> int:
        """The nesting that styles such as "List Bullet 2" state by name, being lists of their own."""
        named = re.fullmatch(r"list (?:bullet|number) (\d)", next(iter(self._names(paragraph)), ""))
        return int(named[1]) - 1 if named else 0

    def is_code(self, paragraph: Element) -> bool:
        if any(map(_CODE.search, self._names(paragraph))):
            return True
        runs = _written_runs(paragraph)
        return bool(runs) and all(map(self.is_code_run, runs))

    def is_bold(self, paragraph: Element) -> bool:
        return all(is_on(run, "rPr/b") for run in _written_runs(paragraph))

    def is_code_run(self, run: Element) -> bool:
        lineage = self._lineage(value(run, "rPr/rStyle"))
        return any(_MONOSPACED.search(attribute(find(h, "rPr/rFonts"), "ascii")) for h in (run, *lineage))

    def _names(self, paragraph: Element) -> list[str]:
        return [value(style, "name").lower() for style in self._holders(paragraph)[1:]]

    def _holders(self, paragraph: Element) -> list[Element]:
        """Everything that can give the paragraph a property, the most specific first."""
        return [paragraph, *self._lineage(value(paragraph, "pPr/pStyle"))]

    def _lineage(self, style_id: str) -> list[Element]:
        if style_id not in self._lineages:
            self._lineages[style_id] = list(self._ancestors(style_id))
        return self._lineages[style_id]

    def _ancestors(self, style_id: str) -> Iterator[Element]:
        seen = set()
        while style_id in self._styles and style_id not in seen:
            seen.add(style_id)
            yield self._styles[style_id]
            style_id = value(self._styles[style_id], "basedOn")


def _written_runs(paragraph: Element) -> list[Element]:
    return [run for run in paragraph.iter("{*}r") if (run.findtext("{*}t") or "").strip()]
