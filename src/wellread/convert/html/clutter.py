"""Telling the elements that surround and operate a page from those that it is made of.

Names that one generator gives to one thing are trusted. Everyday names such as "sidebar" and "footer"
also label real content, so they only raise a suspicion, which the element's contents must bear out.
"""

import re
from collections.abc import Mapping
from enum import Enum, auto
from functools import cached_property, lru_cache

from selectolax.lexbor import LexborNode

from wellread.convert.html.content import names_the_page, prose_length, text_length


class Verdict(Enum):
    CONTROL = auto()
    """Gone without a trace, even from the middle of a sentence."""
    NAVIGATION = auto()
    """Gone, along with a heading that introduced nothing else."""


class _Suspicion(Enum):
    OVERLAY = auto()
    """A dialog or a cookie banner. Dropped unless it holds the page."""
    MENU = auto()
    """The same, and unless it is prose without a link."""
    EDGE = auto()
    """A header or footer: the site's is dropped, an article's is judged like a `BOX`."""
    BOX = auto()
    """Dropped if it is mostly links."""
    NOTICE = auto()
    """Dropped if it asks the reader to press something."""


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_CONTROL_TAGS = _names(
    """script style template head title input select textarea datalist dialog iframe canvas map rp
    clipboard-copy"""
)
_CONTROL_CLASSES = _names(
    """headerlink hash-link header-anchor anchorjs-link heading-anchor viewcode-link viewcode-back fn-backref
    backrefs footnote-backref footnote-back reversefootnote mw-editsection mw-cite-backlink mw-jump-link
    copybtn copybutton copy-button copy-code-button md-clipboard md-content__button md-source-file md-feedback
    md-top md-skip md-tags md-annotation__index sr-only visually-hidden visuallyhidden screen-reader-text
    skip-link skip-to-content back-to-top edit-this-page edit-page edit-page-link edit-link edit-on-github
    theme-edit-this-page theme-last-updated theme-doc-footer theme-doc-version-badge theme-doc-version-banner
    content-icon-container material-icons material-symbols-outlined mathjax_preview adsbygoogle"""
)
_NAVIGATION_CLASSES = _names(
    """navheader navfooter sphinxsidebar toctree-wrapper indextable genindex-jumpbox modindex-jumpbox
    contentstable list-of-tables list-of-figures list-of-examples list-of-procedures indexdiv wy-nav-side
    wy-breadcrumbs rst-versions rst-footer-buttons related-pages prev-next-area bd-sidebar-primary
    bd-sidebar-secondary bd-header-article md-sidebar md-header md-footer theme-doc-toc-mobile
    theme-doc-toc-desktop theme-doc-card-container pagination-nav navbox catlinks"""
)
_CLASSES = (
    dict.fromkeys(
        _names(
            """breadcrumb breadcrumbs navbar navigation site-nav main-nav topnav top-nav sidenav side-nav
            navmenu nav-menu main-menu menubar pagination pager toc table-of-contents tableofcontents
            share-buttons social-share sharedaddy related-posts post-navigation"""
        ),
        _Suspicion.MENU,
    )
    | dict.fromkeys(
        _names("header site-header masthead topbar top-bar footer site-footer page-footer colophon-footer"),
        _Suspicion.EDGE,
    )
    | dict.fromkeys(
        _names("nav menu sidebar side-bar related contents share social widget widget-area tags nav-links"),
        _Suspicion.BOX,
    )
    | dict.fromkeys(
        _names("modal popup newsletter subscribe feedback comment-respond cookie cookies consent"),
        _Suspicion.NOTICE,
    )
)
_TAGS = {
    "nav": _Suspicion.MENU,
    "search": _Suspicion.MENU,
    "header": _Suspicion.EDGE,
    "footer": _Suspicion.EDGE,
    "aside": _Suspicion.BOX,
    "form": _Suspicion.NOTICE,
    "noscript": _Suspicion.NOTICE,
}
_ROLES = {
    **dict.fromkeys(_names("navigation search menu menubar toolbar doc-toc doc-index"), _Suspicion.MENU),
    **dict.fromkeys(_names("banner contentinfo"), _Suspicion.EDGE),
    **dict.fromkeys(_names("dialog alertdialog"), _Suspicion.OVERLAY),
    "complementary": _Suspicion.BOX,
}
_LAYOUT_TAGS = _names("div section aside nav search header footer form ul ol dl table p details center")
_TELLING_ATTRIBUTES = _names("id role hidden aria-hidden style")
_CONSENT = re.compile(
    r"(cookie|consent|gdpr)s?[-_]*(banner|bar|notice|consent|popup|modal|dialog|law|message|warning|wall)"
    r"|onetrust|cookiebot|^cc-(window|banner)$"
)
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_REVEALED = re.compile(r"tab|pane|collaps|accordion|answer|toggle|content|body|detail|spoiler|math", re.I)
_NOTES = re.compile(r"footnote|endnote|citation|admonition|seealso|see-also|callout", re.I)
_ORNAMENT = re.compile(r"icon|anchor|katex-html|line-?number|tooltip|modal", re.I)
_SPOKEN = re.compile(r"sr-only|visually-?hidden|screen-reader")
_FURTHER_READING = re.compile(r"see also|further reading|references", re.I)
_SMALL_PRINT = re.compile(
    r"^tags:|©|copyright|rights reserved|last (updated|modified)|helpful\?|(built|made) with", re.I
)

# A box of links has less of its text outside them than this; a "See also" with descriptions has more.
_MOST_PROSE_IN_A_BOX = 0.4
# The longest sign-up form or "enable JavaScript" notice, in characters.
_LONGEST_NOTICE = 400
# The longest trail of breadcrumbs that has no link in it.
_LONGEST_CRUMBS = 100


class Clutter:
    """Judges the elements within a page's content."""

    def __init__(self, content: LexborNode) -> None:
        self._content = content

    def judge(self, node: LexborNode, tag: str, attributes: Mapping[str, str | None]) -> Verdict | None:
        """Why the element is to be left out, or `None` to keep it. Runs for every element."""
        if tag in _CONTROL_TAGS:
            return None if _is_content_after_all(tag, attributes) else Verdict.CONTROL
        named = _by_class(classes) if (classes := attributes.get("class")) else None
        if named is None and tag not in _TAGS and _TELLING_ATTRIBUTES.isdisjoint(attributes):
            return None
        if isinstance(named, Verdict):
            return None if _is_spoken_cell(node, classes or "") else named
        if _is_hidden(attributes) and not _can_be_revealed(node, attributes):
            return Verdict.CONTROL
        if tag == "noscript":
            return Verdict.CONTROL if text_length(node) < _LONGEST_NOTICE else None
        if tag not in _LAYOUT_TAGS:
            return None
        suspicion = _ROLES.get(attributes.get("role") or "") or _TAGS.get(tag) or named or _by_id(node)
        return Verdict.NAVIGATION if suspicion and self._bears_out(suspicion, node) else None

    def _bears_out(self, suspicion: _Suspicion, node: LexborNode) -> bool:
        if node.css_first("pre") is not None or _NOTES.search(node.attributes.get("class") or ""):
            return False
        text, prose = node.text(strip=True), prose_length(node)
        mostly_links = prose <= _MOST_PROSE_IN_A_BOX * len(text)
        match suspicion:
            case _Suspicion.NOTICE:
                asks = node.css_first("input, button, select, textarea") is not None
                return asks and prose < _LONGEST_NOTICE and not self._holds_the_page(node, prose)
            case _Suspicion.MENU if prose == len(text) > _LONGEST_CRUMBS:
                return False
            case _Suspicion.MENU | _Suspicion.OVERLAY:
                return mostly_links or not self._holds_the_page(node, prose)
            case _Suspicion.EDGE if not self._is_within_content(node):
                return not (self._has_the_title(node) or self._holds_the_page(node, prose))
        if _FURTHER_READING.match(text) or node.css_first("h1") is not None:
            return False
        is_small_print = (
            suspicion is _Suspicion.EDGE and prose < _LONGEST_NOTICE and _SMALL_PRINT.search(text)
        )
        return mostly_links or bool(is_small_print)

    def _has_the_title(self, header: LexborNode) -> bool:
        """Whether a header is the page's own, and not the site's."""
        titles = header.css("h1")
        if len(titles) < self._title_count:
            return False
        return any(map(prose_length, titles)) or any(map(names_the_page, header.css("h2")))

    def _holds_the_page(self, node: LexborNode, prose: int) -> bool:
        """As it does when its end tag is missing, or when a wrapper is named for the menu beside it."""
        if 2 * prose <= self._prose:
            return False
        if node.css_first("h1") is not None and node.css_first("p") is not None:
            return True
        return prose - sum(map(prose_length, node.css("li, dt"))) > _LONGEST_NOTICE

    @cached_property
    def _title_count(self) -> int:
        return len(self._content.css("h1"))

    @cached_property
    def _prose(self) -> int:
        return prose_length(self._content)

    def _is_within_content(self, node: LexborNode) -> bool:
        if self._content.tag != "body":
            return True
        parent = node.parent
        while parent is not None and parent.tag not in ("article", "section", "blockquote", "figure", "li"):
            parent = parent.parent
        return parent is not None


@lru_cache(maxsize=4096)
def _by_class(classes: str) -> Verdict | _Suspicion | None:
    names = classes.lower().split()
    if not _CONTROL_CLASSES.isdisjoint(names):
        return Verdict.CONTROL
    if not _NAVIGATION_CLASSES.isdisjoint(names):
        return Verdict.NAVIGATION
    if any(map(_CONSENT.search, names)):
        return _Suspicion.OVERLAY
    return next((_CLASSES[name] for name in names if name in _CLASSES), None)


def _by_id(node: LexborNode) -> _Suspicion | None:
    name = (node.id or "").lower()
    suspicion = _CLASSES.get(name) or (_Suspicion.OVERLAY if _CONSENT.search(name) else None)
    if suspicion is None or node.tag == "section" or "sect" in (node.attributes.get("class") or ""):
        return None
    # A section about pagination gets its id from its heading.
    heading = node.css_first("h1, h2, h3, h4, h5, h6")
    if heading is None or not "-".join(heading.text().lower().split()).startswith(name):
        return suspicion
    return _Suspicion.NOTICE if suspicion is _Suspicion.OVERLAY else _Suspicion.BOX


def _is_spoken_cell(node: LexborNode, classes: str) -> bool:
    """Where a table shows an icon, the text for screen readers is all that says "Supported"."""
    return _SPOKEN.search(classes) is not None and node.parent is not None and node.parent.tag in ("td", "th")


def _is_content_after_all(tag: str, attributes: Mapping[str, str | None]) -> bool:
    kind = attributes.get("type") or ""
    if tag == "input":
        return kind == "checkbox" and "disabled" in attributes  # a task list
    return tag == "script" and kind.startswith("math/tex")


def _is_hidden(attributes: Mapping[str, str | None]) -> bool:
    if "hidden" in attributes:
        return True
    if attributes.get("aria-hidden") == "true":  # still seen, so only dropped where it is an ornament
        return "href" in attributes or _ORNAMENT.search(attributes.get("class") or "") is not None
    style = attributes.get("style")
    return style is not None and _HIDING_STYLE.search(style) is not None


def _can_be_revealed(node: LexborNode, attributes: Mapping[str, str | None]) -> bool:
    """An inactive tab or a folded answer is content; a tooltip or an icon is not."""
    if attributes.get("id") or attributes.get("hidden") == "until-found":
        return True
    names = f"{attributes.get('role')} {attributes.get('class')}"
    return _REVEALED.search(names) is not None or node.css_first("pre") is not None
