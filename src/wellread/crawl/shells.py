"""Telling a page that only a script can fill from one that is merely short."""

import re
from enum import Enum, auto

from selectolax.lexbor import LexborHTMLParser

# A page with this much text is worth reading as it is, and one with a sentence is better than nothing.
_LONGEST_SHELL_TEXT = 200
_SHORTEST_SENTENCE = 25
_PLACEHOLDER = re.compile(r"\W*(?:(?:loading|please wait)\b.{0,30})?\W*", re.IGNORECASE | re.DOTALL)
_ASKS_FOR_SCRIPTS = re.compile(
    r"(?:enabl|requir|need|without|turn on).{0,40}javascript|javascript.{0,20}(?:enabled|required)",
    re.IGNORECASE,
)
_MOUNT_POINTS = (
    "#root, #app, #__next, #__nuxt, #___gatsby, #svelte, #swagger-ui, #content, #main, main, app-root, redoc"
)
_NEVER_IN_A_SHELL = "pre, frameset, #search-results, #mkdocs-search-results"
_NOT_HOLDERS = ("a", "button", "canvas", "input", "span", "svg", "textarea")


class Filling(Enum):
    """How much of its content a page has before its scripts run."""

    ALL = auto()
    SOME = auto()
    NONE = auto()


def filling_of(tree: LexborHTMLParser, text: str, scripts: list[str], fallback: str) -> Filling:
    """`tree` and `text` are the page less its scripts and navigation; `fallback` is its noscript text."""
    text = " ".join(text.split(None, _LONGEST_SHELL_TEXT)) if scripts else ""
    if not scripts or len(text) > _LONGEST_SHELL_TEXT or tree.css_first(_NEVER_IN_A_SHELL):
        return Filling.ALL
    is_blank = _PLACEHOLDER.fullmatch(text) and not tree.css_first("img[alt], iframe")
    if not (is_blank or _ASKS_FOR_SCRIPTS.search(f"{text} {fallback}") or _has_gap(tree, "\n".join(scripts))):
        return Filling.ALL
    return Filling.SOME if any(_is_prose(node.text().strip()) for node in tree.css("p")) else Filling.NONE


def _has_gap(tree: LexborHTMLParser, code: str) -> bool:
    """Whether there is an empty element of the kind that frameworks fill, or that a script here names."""
    quoted = set(re.findall(r"""["']#?([\w-]+)(?=["'])""", code))
    named = [node for node in tree.css("body [id]") if node.id in quoted and node.tag not in _NOT_HOLDERS]
    return "document.write(" in code or any(
        _PLACEHOLDER.fullmatch(node.text().strip()) and not node.css_first("img")
        for node in [*tree.css(_MOUNT_POINTS), *named]
    )


def _is_prose(text: str) -> bool:
    is_notice = _ASKS_FOR_SCRIPTS.search(text) or _PLACEHOLDER.fullmatch(text)
    return len(text) >= _SHORTEST_SENTENCE and not is_notice
