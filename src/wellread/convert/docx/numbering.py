"""The numbers that Word shows before list items and headings, which it does not store."""

import re
from collections import defaultdict
from string import ascii_lowercase

from wellread.convert.office.elements import Element, attribute, find, number, value

_ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")),
    *((40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
_LARGEST_SPELLED = 3999


class Numbering:
    def __init__(self, root: Element) -> None:
        self._lists = {attribute(entry, "numId"): entry for entry in root.iterfind("{*}num")}
        self._schemes = {
            attribute(entry, "abstractNumId"): entry for entry in root.iterfind("{*}abstractNum")
        }
        # Lists that share a scheme count on from each other, unless one overrides the start.
        self._counts: defaultdict[str, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[str, int]] = set()

    def next_label(self, list_id: str, depth: int) -> str:
        """Count an item and give its label: `-` for a bullet, and nothing if it is in no list."""
        if list_id not in self._lists:
            return ""
        level = self._level(list_id, depth)
        counts = self._counts[value(self._lists[list_id], "abstractNumId")]
        restart = value(_at_depth(self._lists[list_id], "lvlOverride", depth), "startOverride")
        if restart and (list_id, depth) not in self._begun:
            counts[depth] = number(restart)
        else:
            counts[depth] = counts[depth] + 1 if depth in counts else number(value(level, "start"), 1)
        self._begun.add((list_id, depth))
        for deeper in [other for other in counts if other > depth]:
            del counts[deeper]
        if level is None or value(level, "numFmt") == "bullet":
            return "-"

        def count_at(placeholder: re.Match[str]) -> str:
            outer = self._level(list_id, int(placeholder[1]) - 1)
            count = counts.setdefault(int(placeholder[1]) - 1, number(value(outer, "start"), 1))
            return _spell(count, value(outer, "numFmt") if find(level, "isLgl") is None else "decimal")

        return re.sub(r"%(\d)", count_at, value(level, "lvlText")).strip()

    def _level(self, list_id: str, depth: int) -> Element:
        own = find(_at_depth(self._lists[list_id], "lvlOverride", depth), "lvl")
        scheme = self._schemes.get(value(self._lists[list_id], "abstractNumId"))
        if borrowed := value(scheme, "numStyleLink"):
            scheme = next((s for s in self._schemes.values() if value(s, "styleLink") == borrowed), None)
        return _at_depth(scheme, "lvl", depth) if own is None else own


def _at_depth(parent: Element, name: str, depth: int) -> Element:
    children = () if parent is None else parent.iterfind(f"{{*}}{name}")
    return next((child for child in children if attribute(child, "ilvl") == str(depth)), None)


def _spell(count: int, scheme: str) -> str:
    if scheme == "none":
        return ""
    if not 0 < count <= _LARGEST_SPELLED or not scheme.endswith(("Letter", "Roman")):
        return f"{count:02}" if scheme == "decimalZero" else str(count)
    if scheme.endswith("Letter"):
        laps, letter = divmod(count - 1, len(ascii_lowercase))
        text = ascii_lowercase[letter] * (laps + 1)
    else:
        text = ""
        for worth, numeral in _ROMAN:
            times, count = divmod(count, worth)
            text += numeral * times
    return text.upper() if scheme.startswith("upper") else text
