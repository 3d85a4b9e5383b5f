"""Navigation that no markup gives away, found by what it says and where it stands."""

import re

from wellread.convert.html.addresses import Addresses
from wellread.convert.html.blocks import GAP, Block, Kind

_Links = list[tuple[str, str]]
"""Labels and targets."""

_LINK = re.compile(r"(?<!!)\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\(([^\s()]+)\)")
_WORD = re.compile(r"[^\W\d_]{2,}")
_CRUMBS = re.compile(r"\]\([^\s()]+\) ?[>»›/→] ?\S")
_LOGO = re.compile(r"(?=.*(logo|banner))!\[[^\[\]]*\]\([^\s()]+\)", re.I)
_CONTENTS_LABEL = re.compile(
    r"\W*((table of )?contents?|on this page|in this (article|section|page|chapter)"
    r"|navigation|menu|index|topics|quick links|jump to)\W*",
    re.I,
)
_READING_LABEL = re.compile(
    r"see also|related|further reading|references|resources|next steps|learn more|more information", re.I
)
_SITE_LINK = re.compile(
    r"\W*(prev(ious)?|next|up|home|top|index|contents|(back|return|go) to (the )?(top|index|contents)"
    r"|(prev(ious)?|next)( page| chapter| post| topic)?:.*|(prev(ious)?|next) (page|chapter|post|topic)"
    r"|(edit|improve|print|view) (this page|on \w+|page source|source)( on \w+)?|skip to (main )?content"
    r"|search page|module index)\W*",
    re.I,
)
# Fewer links than this are a reference, not a menu.
_FEWEST_MENU_LINKS = 3
# A page with this share of its words in bare links to its own site is a table of contents.
_CONTENTS_PAGE_SHARE = 0.75
_LONGEST_WELCOME = 500  # characters
# A block with this many letters outside its links is prose, and the page has begun.
_FEWEST_PROSE_LETTERS = 40


def without_navigation(blocks: list[Block], addresses: Addresses) -> list[Block]:
    """Drop menus, pagers and tables of contents, and then the headings that are left with nothing."""
    links = {position: found for position, block in enumerate(blocks) if (found := _bare_links(block))}
    start = _start(blocks)
    dropped = {
        position for position in range(start) if _is_masthead(blocks[position], links.get(position, []))
    }
    dropped.update(_menus(blocks, links, start, addresses) if links else ())
    blocks = [GAP if position in dropped else block for position, block in enumerate(blocks)]
    return _without_orphans(blocks) if GAP in blocks else blocks


def _bare_links(block: Block) -> _Links:
    """The labels and targets in a block that has no words besides them."""
    if block.kind not in (Kind.PARAGRAPH, Kind.LIST, Kind.TABLE) or "](" not in block.text:
        return []
    first = _WORD.search(block.text)
    if first is not None and first.start() < block.text.find("["):
        return []
    return [] if _WORD.search(_LINK.sub("", block.text)) else _LINK.findall(block.text)


def _is_masthead(block: Block, links: _Links) -> bool:
    """Above a page's first heading or sentence: a bar of links, a trail of breadcrumbs, or a logo."""
    return len(links) >= _FEWEST_MENU_LINKS or bool(_CRUMBS.search(block.text) or _LOGO.fullmatch(block.text))


def _menus(blocks: list[Block], links: dict[int, _Links], start: int, addresses: Addresses) -> list[int]:
    internal = {
        position: found
        for position, found in links.items()
        if all(addresses.is_on_site(target) for _, target in found)
    }
    is_contents_page = _is_contents_page(blocks, internal)
    titles = {_letters(block.title) for block in blocks if block.title}
    menus = [position for position, found in links.items() if _is_pager(found)]
    for position, found in internal.items():
        before = blocks[position - 1] if position else GAP
        if _READING_LABEL.search(before.text) and len(before.text) < 200:
            continue
        is_long = len(found) >= _FEWEST_MENU_LINKS
        introduced = before.kind is Kind.PARAGRAPH and before.text.endswith(":")
        if (
            is_contents_page
            or position < start
            or _CONTENTS_LABEL.fullmatch(before.title or before.text)
            or (is_long and not introduced and _is_outline(found, titles, addresses))
        ):
            menus.append(position)
    return menus


def _is_pager(links: _Links) -> bool:
    return all(_SITE_LINK.fullmatch(label) for label, _ in links)


def _is_outline(links: _Links, titles: set[str], addresses: Addresses) -> bool:
    """Whether the links merely repeat the page's own headings."""
    if not all(addresses.is_on_page(target) for _, target in links):
        return False
    return 2 * sum(_letters(label) in titles for label, _ in links) > len(links)


def _letters(text: str) -> str:
    return "".join(_WORD.findall(text)).lower()


def _is_contents_page(blocks: list[Block], links: dict[int, _Links]) -> bool:
    labels = [label for found in links.values() for label, _ in found]
    if len(labels) < _FEWEST_MENU_LINKS:
        return False
    linked = sum(map(len, labels))
    others = (block for position, block in enumerate(blocks) if position not in links)
    prose = sum(len(block.text) for block in others if block.kind is not Kind.HEADING)
    return linked >= _CONTENTS_PAGE_SHARE * (linked + prose) or _is_landing_page(blocks, links)


def _is_landing_page(blocks: list[Block], links: dict[int, _Links]) -> bool:
    """A title, a few words of welcome, and a list of the pages in that part of the site."""
    *opening, last = [block for block in blocks if block.text]
    if last.kind is not Kind.LIST or len(links.get(blocks.index(last), ())) < _FEWEST_MENU_LINKS:
        return False
    welcome = opening[1:]
    if any(block.kind is not Kind.PARAGRAPH or block.text.endswith(":") for block in welcome):
        return False
    return sum(len(_LINK.sub(r"\1", block.text)) for block in welcome) <= _LONGEST_WELCOME


def _start(blocks: list[Block]) -> int:
    """Where the page proper begins: at its first heading, code or sentence."""
    for position, block in enumerate(blocks):
        if block.kind in (Kind.HEADING, Kind.CODE):
            return position
        if len(_letters(_LINK.sub("", block.text.replace("![", "[")))) >= _FEWEST_PROSE_LETTERS:
            return position
    return 0


def _without_orphans(blocks: list[Block]) -> list[Block]:
    kept: list[Block] = []
    after_gap = False
    for block in blocks:
        if block.kind is Kind.GAP:
            if kept and _only_announces(kept[-1]):
                kept.pop()
            after_gap = True
            continue
        if after_gap and block.kind is Kind.HEADING:
            _drop_empty_sections(kept, block.level)
        after_gap = False
        kept.append(block)
    if after_gap:
        _drop_empty_sections(kept, 1)
    return kept


def _only_announces(block: Block) -> bool:
    if block.kind is Kind.PARAGRAPH and block.text.startswith("**") and block.text.endswith(":**"):
        return True
    return block.level != 1 and _CONTENTS_LABEL.fullmatch(block.title or block.text) is not None


def _drop_empty_sections(kept: list[Block], level: int) -> None:
    """Drop the trailing headings that a heading of `level` would close, but never the page's first."""
    while len(kept) > 1 and kept[-1].kind is Kind.HEADING and kept[-1].level >= level:
        kept.pop()
