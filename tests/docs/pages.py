"""The README and the manual, read as a Markdown viewer reads them."""

import re
import shlex
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@dataclass(frozen=True)
class Block:
    page: str
    section: str
    language: str
    text: str

    def __str__(self):
        return f"{self.page}#{self.section}"

    def commands(self):
        """The words of each shell command, without comments. A redirection stays, as `>` and a file."""
        for line in self.text.replace("\\\n", " ").splitlines():
            if self.language == "console" and not line.startswith("$ "):
                continue
            for part in re.split(r" (?:&&|\|) (?=[.\w])", line.removeprefix("$ ")):
                if words := shlex.split(re.sub(r"(^|\s)# .*", "", part)):
                    yield [words[0].removeprefix(".venv/bin/"), *words[1:]]


@cache
def _tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def _anchor(inline):
    """As GitHub makes it."""
    text = "".join(each.content for each in inline.children)
    return re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")


def _by_section(page):
    section, tokens = "", _tokens(page)
    for at, token in enumerate(tokens):
        if token.type == "heading_open":
            section = _anchor(tokens[at + 1])
        yield section, token


def blocks(*languages):
    """Those in these languages, or all."""
    return [
        Block(page.name, section, token.info, token.content)
        for page in PAGES
        for section, token in _by_section(page)
        if token.type == "fence" and (token.info in languages or not languages)
    ]


def block(place, language):
    [found] = [each for each in blocks(language) if str(each) == place]
    return found


def anchors(page):
    headings = [section for section, token in _by_section(page) if token.type == "heading_open"]
    repeats = (headings[:at].count(each) for at, each in enumerate(headings))
    return {f"{each}-{n}" if n else each for each, n in zip(headings, repeats, strict=True)}


def _inline(page):
    return [child for token in _tokens(page) for child in token.children or ()]


def links(page):
    return [target for each in _inline(page) if (target := each.attrs.get("href") or each.attrs.get("src"))]


def code_spans(page):
    return [each.content for each in _inline(page) if each.type == "code_inline"]
