"""The words that say what a value is: those just before it, or the head of its column in a table."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

REACH = 48  # characters

_RULE = re.compile(r"\|(?: *+:?-++:? *+\|)++")
_EDGE = re.compile(r"(?<!\\)\|")
_ROW = re.compile(r"[ \t]*+\r?\n?[ \t]*+\|")
_CELL = re.compile(r" *+((?:[^|\\\n]|\\.)*+)\|")
_CSV_HEAD = re.compile(r"\ufeff?[\w ()./-]{1,40}+(?:([,;\t])[\w()./-][\w ()./-]{0,40}+)++(?=\r?\n)")
_LONGEST_HEAD = 4000  # characters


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
        """In order. A table is still one when a prompt has put all its rows on one line."""
        if not (rules := list(_RULE.finditer(self.text))):
            return list(self._delimited())
        ends = [*(rule.start() for rule in rules[1:]), len(self.text)]
        return [cell for rule, end in zip(rules, ends, strict=False) for cell in self._cells_under(rule, end)]

    def before(self, start: int) -> str:
        """In lower case, with the words of `phone_number` and `phoneNumber` apart."""
        words = self.text[max(0, start - REACH) : start]
        at = bisect_right(self.cells, start, key=lambda cell: cell.start)
        if at and start < (cell := self.cells[at - 1]).end:
            words = f"{cell.column}: {self.text[max(cell.start, start - REACH) : start]}"
        return spaced(words)

    def after(self, end: int) -> str:
        return self.text[end : end + REACH].partition("\n")[0].lower()

    def _delimited(self) -> Iterator[Cell]:
        """Those of a text that is CSV from its first line."""
        if not (head := _CSV_HEAD.match(self.text)):
            return
        field = re.compile(rf'(?:^|{head[1]})(?:"((?:[^"\n]|"")*+)"|([^{head[1]}\r\n]*+))', re.MULTILINE)
        for line in re.compile(".+").finditer(self.text, head.end() + 1):
            for cell, column in zip(
                field.finditer(self.text, *line.span()), head[0].split(head[1]), strict=False
            ):
                yield Cell(*cell.span(cell.lastindex or 0), column)

    def _cells_under(self, rule: re.Match[str], end: int) -> Iterator[Cell]:
        head = self.text[max(0, rule.start() - _LONGEST_HEAD) : rule.start()].rstrip().rpartition("\n")[2]
        columns = [each.strip()[:REACH] for each in _EDGE.split(head)[:-1][1 - rule[0].count("|") :]]
        at = rule.end()
        while row := _ROW.match(self.text, at, end):
            at = row.end()
            for column in columns:
                if not (cell := _CELL.match(self.text, at, end)):
                    break
                yield Cell(cell.start(1), cell.start(1) + len(cell[1].rstrip()), column)
                at = cell.end()


def spaced(label: str) -> str:
    return re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", label).lower()
