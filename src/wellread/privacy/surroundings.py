"""The words that say what a value is: those just before it, or the head of its column in a table."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

REACH = 48  # characters

_TABLE = re.compile(r"^(?:[ \t]*+\|.*+\n?){2,}+", re.MULTILINE)
_CELL = re.compile(r"\| *+((?:[^|\\\n]|\\.)*+)(?=\|)")


@dataclass(frozen=True, slots=True)
class Cell:
    start: int
    end: int
    column: str


@dataclass(frozen=True)
class Surroundings:
    text: str

    @cached_property
    def cells(self) -> list[Cell]:
        found: list[Cell] = []
        for table in _TABLE.finditer(self.text) if "|" in self.text else ():
            head, *rows = table[0].split("\n")
            columns, at = (
                [each.strip()[:REACH] for each in _CELL.findall(head)],
                table.start() + len(head) + 1,
            )
            for row in rows:
                cells = zip(_CELL.finditer(self.text, at, at + len(row)), columns, strict=False)
                found += [
                    Cell(cell.start(1), cell.start(1) + len(cell[1].rstrip()), its) for cell, its in cells
                ]
                at += len(row) + 1
        return found

    def before(self, start: int) -> str:
        """In lower case, with the words of `phone_number` and `phoneNumber` apart."""
        words = self.text[max(0, start - REACH) : start]
        at = bisect_right(self.cells, start, key=lambda cell: cell.start)
        if at and start < (cell := self.cells[at - 1]).end:
            words = f"{cell.column}: {self.text[max(cell.start, start - REACH) : start]}"
        return spaced(words)

    def after(self, end: int) -> str:
        return self.text[end : end + REACH].partition("\n")[0].lower()


def spaced(label: str) -> str:
    return re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", label).lower()
