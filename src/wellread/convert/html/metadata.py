"""What a page says about itself: title, language and date."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime

from selectolax.lexbor import LexborHTMLParser

from wellread.convert.dating import parse_date
from wellread.convert.html.blocks import Block, Kind
from wellread.convert.html.writer import tidy

_SEPARATOR = re.compile(r"\s+(?:[|·•»«–—-]|::)\s+")
_LANGUAGE = re.compile(r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{2,8})*")
_CHANGED = "article:modified_time og:updated_time datemodified dcterms.modified last-modified revised"
_WRITTEN = "article:published_time datepublished dcterms.date dcterms.created dc.date date"
_JSON_DATE = re.compile(r'"(dateModified|datePublished)"\s*:\s*"([^"]+)"')
_STATED_DATE = re.compile(
    r"[Ll]ast (?:[Uu]pdated?|[Mm]odified)(?: on)?:?\s*(?:<[^<>]*>\s*){0,3}"
    r"(\d{4}-\d\d-\d\d|[A-Z][a-z]+\.? \d\d?, \d{4}|\d\d? [A-Z][a-z]+ \d{4})"
)
# A site's name and tagline may come before the page's own heading.
_OPENING_HEADINGS = 3
# The footer is within this many characters of the end, scripts and all.
_FOOTER_LENGTH = 6000


def base(tree: LexborHTMLParser) -> str | None:
    node = tree.head.css_first("base[href]") if tree.head is not None else None
    return node.attributes["href"] if node is not None else None


def title(tree: LexborHTMLParser, blocks: Sequence[Block]) -> str:
    """The page's own name. `<title>` adds the site's, and the first heading is sometimes only the site's."""
    node = tree.head.css_first("title") if tree.head is not None else None
    declared = tidy(node.text()) if node is not None else ""
    site = _meta(tree).get("og:site_name")
    opening = [block for block in blocks if block.kind is Kind.HEADING][:_OPENING_HEADINGS]
    opening = [block for block in opening if block.title != site or declared == site]
    for heading in opening:
        rest = declared.removeprefix(heading.title)
        if rest != declared and (not rest or _SEPARATOR.match(rest)):
            return heading.title
    # Where every section has an <h1>, the first is only the first section's.
    is_sole = sum(block.level == 1 for block in blocks) == 1
    if opening and ((opening[0].level == 1 and is_sole) or not declared):
        return opening[0].title
    return _without_site(declared, site)


def _without_site(declared: str, site: str | None) -> str:
    separators = list(_SEPARATOR.finditer(declared))
    if not separators:
        return declared
    if site == declared[: separators[0].start()]:
        return declared[separators[0].end() :]
    return declared[: separators[-1].start()]


def language(tree: LexborHTMLParser) -> str | None:
    attributes = tree.root.attributes if tree.root is not None else {}
    name = attributes.get("lang") or attributes.get("xml:lang")
    if not name:
        meta = _meta(tree)
        name = meta.get("content-language") or meta.get("og:locale") or meta.get("dc.language") or ""
    found = _LANGUAGE.fullmatch(name.split(",")[0].strip())
    return found[0].replace("_", "-") if found else None


def date(tree: LexborHTMLParser, markup: str) -> datetime | None:
    return next(filter(None, map(parse_date, _dates(tree, markup))), None)


def _dates(tree: LexborHTMLParser, markup: str) -> Iterator[str]:
    """Candidates, best first: a change before the first writing, and data before wording."""
    meta = _meta(tree)
    if "application/ld+json" in markup:
        meta = {name.lower(): value for name, value in reversed(_JSON_DATE.findall(markup))} | meta
    yield from (meta[name] for name in _CHANGED.split() if name in meta)
    if "git-revision-date" in markup and (node := tree.css_first(".git-revision-date-localized-plugin")):
        yield node.text()
    if stated := _STATED_DATE.search(markup, max(len(markup) - _FOOTER_LENGTH, 0)):
        yield stated[1]
    if "<time" in markup and (node := tree.css_first("time[itemprop=dateModified], time.updated")):
        yield node.attributes.get("datetime") or ""
    yield from (meta[name] for name in _WRITTEN.split() if name in meta)
    # A <time> elsewhere may be the date of anything that the page mentions.
    if "<time" in markup and len(tree.css("article")) <= 1:
        bylines = tree.css(
            "header time, time[pubdate], time.published, [class*=meta] time, [class*=byline] time"
        )
        yield from (node.attributes.get("datetime") or node.text() for node in bylines[:1])


def _meta(tree: LexborHTMLParser) -> dict[str, str]:
    values = {}
    for node in tree.head.css("meta[content]") if tree.head is not None else ():
        attributes = node.attributes
        names = (attributes.get(key) for key in ("name", "property", "itemprop", "http-equiv"))
        if (name := next(filter(None, names), None)) and (value := attributes["content"]):
            values[name.lower()] = value.strip()
    return values
