"""The steps from markup to Markdown, and which rule writes which element."""

from dataclasses import dataclass
from datetime import datetime

from selectolax.lexbor import LexborHTMLParser

from wellread.convert.html import code, containers, headings, inline, lists, metadata, tables
from wellread.convert.html.addresses import Addresses
from wellread.convert.html.blocks import Block, join
from wellread.convert.html.clutter import Clutter
from wellread.convert.html.content import find_content
from wellread.convert.html.navigation import without_navigation
from wellread.convert.html.parsing import STYLING, TooDeep, parse
from wellread.convert.html.tabs import label_tabs
from wellread.convert.html.writer import Rule, Writer
from wellread.core.settings import Settings

_RULES: dict[str, Rule] = {
    **containers.RULES,
    **inline.RULES,
    **headings.RULES,
    **lists.RULES,
    **tables.RULES,
    **code.RULES,
}


@dataclass(frozen=True, slots=True)
class Page:
    title: str
    markdown: str
    language: str | None
    dated: datetime | None


def read_page(markup: str, uri: str | None, settings: Settings, *, xhtml: bool = False) -> Page:
    """Convert one page. Without a `uri`, relative links lead nowhere and keep only their labels."""
    tree = parse(markup, settings.max_nesting, xhtml=xhtml)
    addresses = Addresses(uri, metadata.base(tree))
    try:
        written = _write(tree, addresses, settings)
    except TooDeep:
        # Hand-written pages open <font> or <b> on every line and never close it.
        tree.unwrap_tags(STYLING)
        written = _write(tree, addresses, settings)
    title = metadata.title(tree, written)
    markdown = join(without_navigation(written, addresses))
    return Page(title, markdown, metadata.language(tree), metadata.date(tree, markup))


def _write(tree: LexborHTMLParser, addresses: Addresses, settings: Settings) -> list[Block]:
    if tree.body is None:
        return []
    content = find_content(tree.body)
    label_tabs(content)
    writer = Writer(_RULES, Clutter(content), addresses, settings.max_nesting)
    try:
        return writer.blocks_of(content)
    except RecursionError:
        raise TooDeep(settings.max_nesting, raisable=False) from None
