"""One spelling for a page or a section, so that a link and its target meet."""

import re
from urllib.parse import unquote, urljoin

# `guide.md`, `guide.html`, `guide/` and `guide/index.html` are how different tools spell one page.
_PAGE_ENDING = re.compile(r"(?:/(?:index|README))?(?:\.(?:html?|mdx?|rst))?/?$")


def section_uri(uri: str, anchor: str | None) -> str:
    """A record's URI has a fragment of its own, and keeps it."""
    return f"{uri}#{anchor}" if anchor and "#" not in uri else uri


def spellings(uri: str) -> list[str]:
    """As it is, and then as any tool might spell it."""
    page, mark, fragment = uri.partition("#")
    loose = _PAGE_ENDING.sub("", page, count=1)
    return [unquote(each + (mark + fragment if fragment else "")) for each in (page, f"~{loose}")]


def linked_places(uri: str, target: str) -> list[str]:
    """Where a link in the document at `uri` may lead, in order: to its section, or else to its page."""
    try:
        linked = urljoin(uri, target)
    except ValueError:
        return []
    page = linked.partition("#")[0]
    return spellings(linked) + ([] if page in (linked, uri) else spellings(page))
