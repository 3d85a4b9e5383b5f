"""One document for each page, however many URLs it has. The first to be read is the one kept."""

import re

from wellread.core.sources import Visit
from wellread.crawl.twins import pages_copied_by
from wellread.crawl.urls import without_index

# Sites often, and wrongly, name the first page of a list as the canonical form of all the others.
_PAGINATED = re.compile(r"[?&](?:p|pg|page\w*|offset|start|cursor|after)=|/page/\d", re.IGNORECASE)


class Duplicates:
    def __init__(self) -> None:
        self._urls: set[str] = set()
        self._digests: set[str] = set()
        self._identities: set[tuple[str, str]] = set()

    def has_spelling(self, url: str) -> bool:
        """Whether this page was read as `/a/` or `/a/index.html`."""
        return without_index(url) in self._urls

    def has_html_of(self, url: str) -> bool:
        return any(self.has_spelling(page) for page in pages_copied_by(url))

    def is_new(self, url: str, visit: Visit) -> bool:
        """Record a page, and say whether it is the first with its content."""
        self._urls.add(without_index(url))
        # A canonical link alone is not trusted: some sites point every page's at the home page.
        named = visit.canonical if visit.canonical and not _PAGINATED.search(url) else url
        identity = (without_index(named), visit.headings_digest) if visit.headings_digest else None
        if visit.digest in self._digests or identity in self._identities:
            return False
        if visit.digest:
            self._digests.add(visit.digest)
        if identity:
            self._identities.add(identity)
        return True
