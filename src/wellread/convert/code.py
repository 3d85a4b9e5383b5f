"""Source code and configuration: each definition under its own heading, exactly as it was written."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from wellread.convert.decoding import decode
from wellread.convert.definitions import Definition, find_definitions
from wellread.convert.languages import language_of
from wellread.core.documents import Document
from wellread.core.errors import Unsupported
from wellread.core.settings import Settings
from wellread.core.sources import Resource
from wellread.text import writing

_DECLARED_ENCODING = re.compile(rb"""coding[:=]\s*["']?([-\w.]+)""")
_INTRODUCTION = re.compile(
    r"#(?!!|\s*(?:include|define|if|endif|else))|//|--|;|@"  # comments, attributes and decorators
    r"|\[[A-Z].*\]$|template\b|(?:public|protected|private):?$"
    r"|(?:(?:static|inline|const|unsigned|struct) )*(?!end$|pass$|return$)[\w:<>]+[ *&]*$"  # C return types
)
_MINIFIED_LINE = 1000  # average characters a line; nobody writes code like that


@dataclass(frozen=True, slots=True)
class _Section:
    start: int
    path: tuple[str, ...]
    """The names of the definitions that hold it."""


def convert(resource: Resource, settings: Settings) -> Iterator[Document]:
    declared = _DECLARED_ENCODING.search(resource.content[:200])
    source = decode(resource.content, declared[1].decode() if declared else resource.charset)
    language = language_of(resource.name, resource.content) or ""
    lines = source.split("\n")
    if language in ("javascript", "css") and len(source) > _MINIFIED_LINE * len(lines):
        raise Unsupported("a generated file")
    definitions = find_definitions(source, language) if language else ()
    sections = [
        _Section(0, ()),
        *_sections(definitions, (), lines, range(len(lines))),
        _Section(len(lines), ()),
    ]
    blocks = []
    for section, following in pairwise(sections):
        used = [place for place in range(section.start, following.start) if lines[place].strip()]
        if not used:
            continue
        if definitions:
            name = ".".join(section.path) or resource.name
            blocks.append(writing.heading(max(len(section.path), 1) + 1, name, f"L{used[0] + 1}"))
        blocks.append(writing.fence("\n".join(lines[used[0] : used[-1] + 1]), language))
    yield Document(resource.uri, resource.name, "\n\n".join(blocks), "code")


def _sections(
    definitions: Sequence[Definition], path: tuple[str, ...], lines: list[str], span: range
) -> Iterator[_Section]:
    """Where each definition starts, and where the code around it resumes."""
    floor = span.start
    for definition in definitions:
        named = (*path, definition.name)
        yield _Section(_introduced_at(definition.start, floor, lines), named)
        yield from _sections(definition.members, named, lines, range(definition.start + 1, definition.end))
        floor = definition.end
        if not _only_closes(lines, range(floor, span.stop)):
            yield _Section(floor, path)


def _introduced_at(start: int, floor: int, lines: list[str]) -> int:
    """The first line of the comments and decorators that stand directly above a definition.

    Between two definitions, comments that are set off by blank lines go with the second too.
    """
    first, adjoining = start, True
    while start > floor:
        start -= 1
        line = lines[start].strip()
        if not line:
            adjoining = False
        elif line.endswith("*/") and ("/*" not in line or line.startswith("/*")):
            start = next((place for place in range(start, floor - 1, -1) if "/*" in lines[place]), floor)
        elif not _INTRODUCTION.match(line):
            return first
        first = start if adjoining else first
    return floor or first


def _only_closes(lines: list[str], rest: range) -> bool:
    """A class's closing brace stays with its last method, since alone it would be a passage of nothing."""
    return all(lines[place].strip(" \t;})") in ("", "end") for place in rest)
