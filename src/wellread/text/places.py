"""One spelling for a page or a section, so that a link and its target meet."""

import re
from urllib.parse import unquote, urljoin

# `guide.md`, `guide.html`, `guide/` and `guide/index.html` are how different tools spell one page.
_PAGE_ENDING = re.compile(r"(?:/(?:index|README))?(?:\.(?:html?|mdx?|rst))?/?$")


def section_uri(uri: str, anchor: str | None) -> str:
    """A record's URI has a fragment of its own, and keeps it."""
    return f"{uri}#{anchor}" if anchor and "#" not in uri else uri


def place(uri: str, anchor: str | None = None) -> str:
    page, _, fragment = uri.partition("#")
    fragment = fragment or anchor or ""
    return unquote(_PAGE_ENDING.sub("", page, count=1) + (f"#{fragment}" if fragment else ""))


def linked_places(uri: str, target: str) -> list[str]:
    """Where a link in the document at `uri` leads: to its section, or failing that to its page."""
    try:
        section = place(urljoin(uri, target))
    except ValueError:
        return []
    page = section.partition("#")[0]
    return [section] if page in (section, place(uri)) else [section, page]
