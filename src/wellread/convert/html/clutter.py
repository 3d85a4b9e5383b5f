"""Telling the elements that surround and operate a page from those that it is made of.

Names that one generator gives to one thing are trusted. Everyday names such as "sidebar" and "footer"
also label real content, so they only raise a suspicion, which the element's contents must bear out.
"""

import re
from collections.abc import Mapping
from enum import Enum, auto
from functools import cached_property, lru_cache

from selectolax.lexbor import LexborNode

from wellread.convert.html.content import prose_length, text_length


class Verdict(Enum):
    CONTROL = auto()
    """Gone without a trace, even from the middle of a sentence."""
    NAVIGATION = auto()
    """Gone, along with a heading that introduced nothing else."""


class _Suspicion(Enum):
    MENU = auto()
    """Dropped unless it holds the page."""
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
    theme-doc-toc-desktop pagination-nav navbox catlinks"""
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
    | dict.fromkeys(_names("modal popup newsletter subscribe feedback comment-respond"), _Suspicion.NOTICE)
)
_TAGS = {
    "nav": _Suspicion.MENU,
    "search": _Suspicion.MENU,
    "header": _Suspicion.EDGE,
    "footer": _Suspicion.EDGE,
    "aside": _Suspicion.BOX,
    "form": _Suspicion.NOTICE,
}
_ROLES = {
    **dict.fromkeys(_names("navigation search menu menubar toolbar doc-toc doc-index"), _Suspicion.MENU),
    **dict.fromkeys(_names("banner contentinfo"), _Suspicion.EDGE),
    **dict.fromkeys(_names("dialog alertdialog"), _Suspicion.MENU),
    "complementary": _Suspicion.BOX,
}
_LAYOUT_TAGS = _names("div section aside nav header footer form ul ol dl table p details center")
_CONSENT = re.compile(
    r"(cookie|consent|gdpr)s?[-_]*(banner|bar|notice|consent|popup|modal|dialog|law|message|warning|wall)"
    r"|onetrust|cookiebot|^cc-(window|banner)$"
)
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_REVEALED = re.compile(r"tab|pane|collaps|accordion|answer|toggle|content|body|detail|spoiler|math", re.I)
_NOTES = re.compile(r"footnote|endnote|citation|admonition|seealso|see-also|callout", re.I)
_HEADINGS = _names("h1 h2 h3 h4 h5 h6")

# A box of links has less of its text outside them than this; a "See also" with descriptions has more.
_MOST_PROSE_IN_A_BOX = 0.4
# The longest sign-up form or "enable JavaScript" notice, in characters.
_LONGEST_NOTICE = 400


class Clutter:
    """Judges the elements within a page's content."""

    def __init__(self, content: LexborNode) -> None:
        self._content = content

    def judge(self, node: LexborNode, tag: str, attributes: Mapping[str, str | None]) -> Verdict | None:
        """Why the element is to be left out, or `None` to keep it. Runs for every element."""
        if tag in _CONTROL_TAGS:
            return None if _is_content_after_all(tag, attributes) else Verdict.CONTROL
        named = _by_class(classes) if (classes := attributes.get("class")) else None
        if isinstance(named, Verdict):
            return named
        if attributes and _is_hidden(attributes) and not _can_be_revealed(node, attributes):
            return Verdict.CONTROL
        if tag in _LAYOUT_TAGS:
            suspicion = _ROLES.get(attributes.get("role") or "") or _TAGS.get(tag) or named
            if (suspicion := suspicion or _by_id(node, attributes)) and self._bears_out(suspicion, node):
                return Verdict.NAVIGATION
        elif tag == "noscript" and text_length(node) < _LONGEST_NOTICE:
            return Verdict.CONTROL
        return None

    def _bears_out(self, suspicion: _Suspicion, node: LexborNode) -> bool:
        if node.css_first("pre") is not None or _NOTES.search(node.attributes.get("class") or ""):
            return False
        prose, length = prose_length(node), text_length(node)
        mostly_links = prose <= _MOST_PROSE_IN_A_BOX * length
        if suspicion is _Suspicion.NOTICE:
            return length < _LONGEST_NOTICE and node.css_first("input, button, select, textarea") is not None
        if suspicion is _Suspicion.MENU:
            return mostly_links or not self._holds_the_page(node, prose)
        if suspicion is _Suspicion.EDGE and not self._is_within_content(node):
            return not (_has_own_title(node) or self._holds_the_page(node, prose))
        return mostly_links and node.css_first("h1") is None

    def _holds_the_page(self, node: LexborNode, prose: int) -> bool:
        """As it does when its end tag is missing, or when a wrapper is named for the menu beside it."""
        if 2 * prose <= self._prose:
            return False
        if node.css_first("h1") is not None and node.css_first("p") is not None:
            return True
        return prose - sum(map(prose_length, node.css("li, dt"))) > _LONGEST_NOTICE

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
        return _Suspicion.MENU
    return next((_CLASSES[name] for name in names if name in _CLASSES), None)


def _by_id(node: LexborNode, attributes: Mapping[str, str | None]) -> _Suspicion | None:
    name = (attributes.get("id") or "").lower()
    suspicion = _CLASSES.get(name) or (_Suspicion.MENU if _CONSENT.search(name) else None)
    if suspicion is None or node.tag == "section" or "sect" in (attributes.get("class") or ""):
        return None
    # A section about pagination gets its id from its heading.
    first = next(node.iter(), None)
    return _Suspicion.BOX if first is not None and first.tag in _HEADINGS - {"h1"} else suspicion


def _is_content_after_all(tag: str, attributes: Mapping[str, str | None]) -> bool:
    kind = attributes.get("type") or ""
    if tag == "input":
        return kind == "checkbox" and "disabled" in attributes  # a task list
    return tag == "script" and kind.startswith("math/tex")


def _is_hidden(attributes: Mapping[str, str | None]) -> bool:
    if "hidden" in attributes or attributes.get("aria-hidden") == "true":
        return True
    style = attributes.get("style")
    return style is not None and _HIDING_STYLE.search(style) is not None


def _can_be_revealed(node: LexborNode, attributes: Mapping[str, str | None]) -> bool:
    """An inactive tab or a folded answer is content; a tooltip or an icon is not."""
    if attributes.get("id") or attributes.get("hidden") == "until-found":
        return True
    names = f"{attributes.get('role')} {attributes.get('class')}"
    return _REVEALED.search(names) is not None or node.css_first("pre") is not None


def _has_own_title(header: LexborNode) -> bool:
    """A page's heading is plain text, where a site's name links to its home page."""
    title = header.css_first("h1")
    return title is not None and prose_length(title) > 0
