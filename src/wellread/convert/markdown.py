"""Markdown, kept verbatim below its front matter, since citations quote it and give its line numbers."""

import html
import re
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter

import yaml

from wellread.convert.dating import parse_unambiguous_date
from wellread.convert.decoding import decode
from wellread.convert.mdx import without_jsx
from wellread.core.documents import Document
from wellread.core.settings import Settings
from wellread.core.sources import Resource
from wellread.text.writing import prose

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n((?:.*\n)*?)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)")
_DATE_KEYS = ("lastmod", "last_modified_at", "last_updated", "updated", "modified", "date", "ms.date")
_SUMMARY_KEYS = ("subtitle", "description", "summary", "abstract", "excerpt")
_FENCE = re.compile(r"[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)?(`{3,}(?=[^`]*$)|~{3,})")
_EMBEDDED_FILE = re.compile(r";base64,[A-Za-z0-9+/=]{200,}")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_HTML_TITLE = re.compile(r"<h1\b[^>]*>(.+?)</h1>", re.IGNORECASE)
_IMAGE = re.compile(r"!\[[^\[\]]*\]\([^()]*\)")
_LINK = re.compile(r"\[([^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\])")
_DECORATION = re.compile(r"`([^`]+)`|</?[A-Za-z][^<>]*>|\{ ?[#.:][^{}]*\}$|\*\*|(?<= )#+$")


@dataclass(frozen=True, slots=True)
class _FrontMatter:
    fields: dict[str, object] = field(default_factory=dict)
    source: str = ""

    def text(self, *keys: str) -> str:
        """The first of these fields that is set, on one line."""
        for key in keys:
            value = self.fields.get(key)
            if value and not isinstance(value, dict | list):
                return " ".join(str(value).split())
        return ""


def convert(resource: Resource, settings: Settings) -> Iterator[Document]:
    text = decode(resource.content, resource.charset)
    front = _front_matter(text)
    body = text.removeprefix(front.source)
    is_mdx = resource.name.lower().endswith(".mdx") or "mdx" in (resource.media_type or "")
    if is_mdx:
        body = _outside_fences(body, without_jsx)
    if ";base64," in body:
        body = _outside_fences(body, without_embedded_files)
    first_line = front.source.count("\n") + 1
    if summary := _summary(front):
        # It takes the place of the front matter's last two lines, so the lines below keep their numbers.
        body, first_line = f"{summary}\n\n{body}", first_line - 2
    yield Document(
        resource.uri,
        front.text("title") or title_of(body),
        body,
        "mdx" if is_mdx else "markdown",
        language=front.text("lang", "language", "locale") or None,
        dated=parse_unambiguous_date(front.text(*_DATE_KEYS)),
        first_line=first_line,
    )


def title_of(markdown: str) -> str:
    """The first top-level heading, or else a heading that opens the text and outranks all the others."""
    opening, level, previous, started = "", 0, "", False
    for line, fence in fenced_lines(markdown):
        line = "" if fence else line.rstrip()
        if heading := _HEADING.match(line):
            if len(heading[1]) == 1:
                return opening or _plain(heading[2])
            if not started:
                opening, level = _plain(heading[2]), len(heading[1])
            elif len(heading[1]) <= level:
                opening = ""
        elif previous and line and not line.strip("="):
            return opening or _plain(previous)
        elif tagged := _HTML_TITLE.search(line[:1000]):
            return opening or _plain(tagged[1])
        previous, started = line, started or bool(line or fence)
    return opening


def fenced_lines(markdown: str) -> Iterator[tuple[str, str]]:
    """Each line, and the mark that opened the code fence that it belongs to, if any."""
    opened = ""
    for line in markdown.split("\n"):
        if opened:
            yield line, opened
            mark = line.strip(" \t>")
            opened = "" if mark.startswith(opened) and not mark.strip(opened[0]) else opened
        else:
            opened = fence[1] if (fence := _FENCE.match(line)) else ""
            yield line, opened


def without_embedded_files(text: str) -> str:
    """An image pasted in as base64 would fill hundreds of passages with noise."""
    return _EMBEDDED_FILE.sub(";base64,…", text)


def _outside_fences(markdown: str, change: Callable[[str], str]) -> str:
    parts = []
    for fence, lines in groupby(fenced_lines(markdown), itemgetter(1)):
        part = "\n".join(line for line, _ in lines)
        parts.append(part if fence else change(part))
    return "\n".join(parts)


def _front_matter(text: str) -> _FrontMatter:
    """Anything that does not parse as fields is none, and so stays in the text."""
    found = _FRONT_MATTER.match(text)
    if not found:
        return _FrontMatter()
    try:
        # This loader leaves every value as text: a title of "No" or "1.10" stays as written.
        fields = tomllib.loads(found[2]) if found[1] == "+++" else yaml.load(found[2], yaml.BaseLoader)
    except (yaml.YAMLError, ValueError, RecursionError):
        return _FrontMatter()
    if not found[2].strip():
        fields = {}
    if not isinstance(fields, dict):
        return _FrontMatter()
    return _FrontMatter({key.lower(): value for key, value in fields.items()}, found[0])


def _summary(front: _FrontMatter) -> str:
    return prose(" ".join(dict.fromkeys(filter(None, map(front.text, _SUMMARY_KEYS)))))


def _plain(heading: str) -> str:
    labelled = _LINK.sub(r"\1", _IMAGE.sub("", heading))
    return html.unescape(_DECORATION.sub(lambda found: found[1] or "", labelled)).strip()
