"""How much of a built site survives conversion to Markdown, and how much navigation comes with it.

    python benchmarks/fidelity.py SITE_FOLDER... [--show]

The pages are read a second time with the standard library's parser, and the Markdown with a CommonMark
parser, so that the converter is not its own judge. Exits with 1 if a site misses a target.
"""

import argparse
import re
import sys
import time
from collections import Counter
from dataclasses import dataclass, field
from html.parser import HTMLParser
from pathlib import Path

from markdown_it import MarkdownIt

from wellread.convert import html
from wellread.core.settings import Settings
from wellread.core.sources import Resource

LEAST_CODE_KEPT = 0.995
# So many neighbouring entries of a menu, in the menu's order, are not in a page's text by chance.
MENU_RUN = 4

VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"}
INLINE = {"a", "abbr", "acronym", "b", "code", "em", "i", "kbd", "samp", "span", "strong", "sub", "var"}
NOT_TEXT = {"head", "script", "style", "button", "svg", "noscript", "linenos", "headerlink"}
# How Sphinx, DocBook and MkDocs mark their own navigation, as tags, roles and classes.
NAVIGATION = {
    *("nav", "navigation", "navheader", "navfooter", "navbar", "md-sidebar", "complementary", "toc"),
    *("toctree-wrapper", "indextable", "genindex-jumpbox", "modindex-jumpbox", "contentstable", "index"),
}
FURNITURE = re.compile(
    r"¶$|^\W*(Previous topic|Next topic|Table of [Cc]ontents|Show Source|Skip to content|Edit this page)\W*$"
    r"|\[(Prev|Up|Next|Home)\]\(|Made with \[?Material|Documentation built with|Created using \[?Sphinx",
    re.MULTILINE,
)
WORD = re.compile(r"[^\W_]+")
LINK = re.compile(r"(?<=\])\([a-z]+:[^\s()]*\)")
LABEL = re.compile(r"\[([^\[\]]*)\]\([a-z]+:")
MARKS = re.compile(r" \{#\S+\}$|^<!-- end: \S+ -->$", re.MULTILINE)


class Original(HTMLParser):
    """A page's code blocks, the words of its main content, and the labels of its menus and other links."""

    def __init__(self, markup: str) -> None:
        super().__init__()
        self.code: list[str] = []
        self.menu: list[str] = []
        self.links: list[str] = []
        self._text: list[str] = []
        self._main_text: list[str] = []
        self._open: list[tuple[str, frozenset[str]]] = [("", frozenset())]
        self._code_begins = False
        self.feed(markup)
        self.code = [block.removesuffix("\n") for block in self.code if block.strip()]
        self.words = Counter(WORD.findall("".join(self._main_text or self._text)))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = dict(attrs)
        classes = set((given.get("class") or "").split()) - {"pre", "a", "main"}  # Sphinx has a class "pre"
        names = {tag, given.get("role") or "", *classes}
        within = self._open[-1][1] | names
        self._code_begins = tag == "pre"
        if tag == "pre":
            self.code.append("")
        if tag == "a":
            (self.menu if within & NAVIGATION else self.links).append("")
        if tag == "br":
            self.handle_data("\n")
        if tag not in VOID:
            self._open.append((tag, within))
        self._part_words(tag)

    def handle_endtag(self, tag: str) -> None:
        if any(name == tag for name, _ in self._open):
            while self._open.pop()[0] != tag:
                pass
        self._part_words(tag)

    def handle_data(self, data: str) -> None:
        within = self._open[-1][1]
        if self._code_begins:  # HTML ignores a newline straight after <pre>
            data, self._code_begins = data.removeprefix("\n"), False
        if within & NOT_TEXT:
            return
        if "a" in within and (labels := self.menu if within & NAVIGATION else self.links):
            labels[-1] += data
        if within & NAVIGATION:
            return
        if "pre" in within:
            self.code[-1] += data
        (self._main_text if "main" in within else self._text).append(data)

    def _part_words(self, tag: str) -> None:
        if tag not in INLINE and "pre" not in self._open[-1][1]:
            for text in (self._text, self._main_text):
                text.extend(" " if text else "")


@dataclass
class Tally:
    pages: int = 0
    seconds: float = 0.0
    code: int = 0
    words: int = 0
    lost_code: list[tuple[Path, str]] = field(default_factory=list)
    lost_words: dict[Path, Counter[str]] = field(default_factory=dict)
    navigation: list[tuple[Path, str]] = field(default_factory=list)

    @property
    def code_kept(self) -> float:
        return 1 - len(self.lost_code) / max(self.code, 1)

    @property
    def words_kept(self) -> float:
        return 1 - sum(lost.total() for lost in self.lost_words.values()) / max(self.words, 1)


def measure(site: Path) -> Tally:
    tally, settings = Tally(), Settings()
    commonmark = MarkdownIt().disable("inline")
    for path in sorted(site.rglob("*.html")):
        content = path.read_bytes()
        started = time.process_time()
        (document,) = html.convert(Resource(path.absolute().as_uri(), path.name, content), settings)
        tally.seconds += time.process_time() - started

        original = Original(content.decode(errors="replace").replace("\r\n", "\n"))
        tokens = commonmark.parse(document.markdown)
        fences = Counter(token.content.removesuffix("\n") for token in tokens if token.type == "fence")
        words = Counter(WORD.findall(MARKS.sub("", LINK.sub("", document.markdown))))
        tally.pages += 1
        tally.code += len(original.code)
        tally.words += original.words.total()
        tally.lost_code += [(path, block) for block in (Counter(original.code) - fences).elements()]
        tally.lost_words[path] = original.words - words
        if found := navigation_in(document.markdown, original):
            tally.navigation.append((path, found))
    return tally


def navigation_in(markdown: str, original: Original) -> str | None:
    """A stock phrase of the site's furniture, or a run of links that the page has only in its menus."""
    text = re.sub(r"(?ms)^(`{3,}).*?^\1$", "", markdown)
    if stock := FURNITURE.search(text):
        return stock[0]
    leaked = (runs(LABEL.findall(text)) & runs(original.menu)) - runs(original.links)
    return " / ".join(min(leaked)) if leaked else None


def runs(labels: list[str]) -> set[tuple[str, ...]]:
    spelt = [label for label in map(spelling, labels) if label]
    return set(zip(*(spelt[start:] for start in range(MENU_RUN)), strict=False))


def spelling(text: str) -> str:
    return " ".join(WORD.findall(text))


def show_losses(tally: Tally) -> None:
    for path, block in tally.lost_code:
        print(f"  code lost in {path}: {block[:80]!r}")
    for path, found in tally.navigation:
        print(f"  navigation in {path}: {found}")
    for path, lost in sorted(tally.lost_words.items(), key=lambda item: -item[1].total())[:8]:
        if lost:
            print(f"  {lost.total()} words lost in {path}: {' '.join(list(lost)[:12])}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sites", nargs="+", type=Path, help="folders of built HTML")
    parser.add_argument("--show", action="store_true", help="list what was lost, and where")
    arguments = parser.parse_args()
    passed = True
    print("| Site | Pages | `<pre>` blocks | Exact | Words kept | Pages with navigation | CPU seconds |")
    print("|---|---|---|---|---|---|---|")
    for site in arguments.sites:
        tally = measure(site)
        if not tally.pages:
            parser.error(f"{site} has no .html files; name the folder of a built site")
        print(
            f"| {site} | {tally.pages} | {tally.code} | {tally.code_kept:.2%} | {tally.words_kept:.2%} "
            f"| {len(tally.navigation)} | {tally.seconds:.1f} |"
        )
        if arguments.show:
            show_losses(tally)
        passed &= tally.code_kept >= LEAST_CODE_KEPT and not tally.navigation
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
