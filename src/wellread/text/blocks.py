"""Finds the blocks of a Markdown text and where each lies.

A CommonMark parser will not do here. Citations need character offsets, and documentation tools
indent fences and prose under tabs and admonitions, where CommonMark sees only literal text.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

BlockKind = Literal["heading", "prose", "code", "table", "page", "end", "rule"]

LONGEST_HEADING = 600  # characters; a longer one is a paragraph that happens to start with "#"

_FENCE = re.compile(r"([ \t>]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+)?)(`{3,}(?=[^`]*$)|~{3,})")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_ATTRIBUTES = re.compile(r"\{:? ?(?:#([^\s}]+)|\.[a-z])[^}]*\}$")
_UNDERLINE = re.compile(r" {0,3}(={2,}|-{2,})[ \t]*$")
_RULE = re.compile(r" {0,3}(?:-{3,}|\*{3,}|_{3,})[ \t]*$")
_MARK = re.compile(r"<!-- (?:page: (?P<page>\d{1,9})|end: (?P<end>\S+)) -->$")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[ \t|:-]+$")
_ITEM = re.compile(r"[ \t>]*(?:[-*+•]|\d{1,3}[.)])[ \t]+")
_ESCAPED = re.compile(r"[ \t]*\\[#`~|<]")
_CALLOUT = re.compile(r"[ \t]*(?:!!!|\?\?\?\+?|===|:::)[ \t]*\S")


@dataclass(frozen=True, slots=True)
class Block:
    kind: BlockKind
    start: int
    end: int
    label: str = ""
    """A heading's text, a page's number, or the fence that closes a code block."""
    level: int = 0
    anchor: str | None = None


def scan(markdown: str, *, nested: bool = False) -> Iterator[Block]:
    """Every block in order. Together they cover all but blank lines. A list item is a block."""
    return _Scanner(markdown, nested).blocks()


def opens_fence(line: str) -> bool:
    return _FENCE.match(line) is not None


def without_bullet(text: str) -> str:
    marker = _ITEM.match(text)
    return text[marker.end() :] if marker else text


def is_callout(text: str) -> bool:
    """Whether this opens an admonition or a tab."""
    return _CALLOUT.match(text) is not None


class _Scanner:
    def __init__(self, markdown: str, nested: bool) -> None:
        self.lines = markdown.split("\n")
        self.starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.at = 0
        self.nested = nested  # inside a list item, tab or admonition, where indentation is not code

    def blocks(self) -> Iterator[Block]:
        while self.at < len(self.lines):
            line = self.lines[self.at]
            if not line.strip():
                self.at += 1
                continue
            if not line.startswith(("    ", "\t")):
                self.nested = bool(_ITEM.match(line) or _CALLOUT.match(line)) or (
                    self.nested and line[0] == " "
                )
            yield self._next_block(line)

    def _next_block(self, line: str) -> Block:
        if fence := _FENCE.match(line):
            return self._fenced(indent=len(fence[1]), fence=fence[2])
        if mark := _MARK.match(line):
            return self._take(1, "page" if mark["page"] else "end", mark["page"] or "", anchor=mark["end"])
        if heading := _atx_heading(line):
            return self._heading(1, len(heading[1]), heading[2])
        if _RULE.match(line):
            return self._take(1, "rule")
        if self._starts_table(self.at):
            return self._table()
        if line.startswith(("    ", "\t")) and not self.nested:
            return self._indented()
        underline = _UNDERLINE.match(self._line(self.at + 1))
        if underline and len(line) <= LONGEST_HEADING and not self.nested:
            return self._heading(2, 1 if "=" in underline[1] else 2, line)
        return self._prose()

    def _line(self, number: int) -> str:
        return self.lines[number] if number < len(self.lines) else ""

    def _take(
        self, count: int, kind: BlockKind, label: str = "", level: int = 0, anchor: str | None = None
    ) -> Block:
        start, self.at = self.starts[self.at], self.at + count
        return Block(kind, start, self.starts[self.at] - 1, label, level, anchor)

    def _heading(self, count: int, level: int, text: str) -> Block:
        text = text.strip()
        anchor = _ATTRIBUTES.search(text)
        text = text[: anchor.start()].rstrip() if anchor else text
        if (bare := text.rstrip("#")).endswith(" "):
            text = bare.rstrip()
        return self._take(count, "heading", text, level, anchor[1] if anchor else None)

    def _fenced(self, indent: int, fence: str) -> Block:
        for number in range(self.at + 1, len(self.lines)):
            line = self.lines[number]
            if fence in line:
                bare = line.lstrip(" \t>" if indent else " ")
                if len(line) - len(bare) <= indent + 3 and not bare.rstrip().strip(fence[0]):
                    return self._take(number + 1 - self.at, "code", fence)
        return self._take(len(self.lines) - self.at, "code", fence)

    def _indented(self) -> Block:
        last = self.at
        for number in range(self.at + 1, len(self.lines)):
            line = self.lines[number]
            if line.strip():
                if not line.startswith(("    ", "\t")) or opens_fence(line):
                    break
                last = number
        return self._take(last + 1 - self.at, "code")

    def _starts_table(self, number: int) -> bool:
        return "|" in self.lines[number] and _TABLE_RULE.match(self._line(number + 1)) is not None

    def _table(self) -> Block:
        count = 2
        while "|" in self._line(self.at + count):
            count += 1
        return self._take(count, "table")

    def _prose(self) -> Block:
        count = 1
        if not _CALLOUT.match(self.lines[self.at]):
            while self._continues_prose(self.at + count):
                count += 1
        return self._take(count, "prose")

    def _continues_prose(self, number: int) -> bool:
        line = self._line(number)
        return bool(line.strip()) and not (
            _FENCE.match(line)
            or _atx_heading(line)
            or _ITEM.match(line)
            or _MARK.match(line)
            or _RULE.match(line)
            or _ESCAPED.match(line)
            or self._starts_table(number)
        )


def _atx_heading(line: str) -> re.Match[str] | None:
    return _HEADING.match(line) if len(line) <= LONGEST_HEADING else None
