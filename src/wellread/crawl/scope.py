"""Which URLs belong to a source: those beneath the start URL's folder, less what the patterns rule out."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from wellread.core.sources import SourceOptions
from wellread.crawl.editions import through_edition
from wellread.crawl.patterns import Patterns
from wellread.crawl.urls import folder_of, origin_of, path_of, without_index

_ATTACHMENT = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|md|txt)$")


def scope_folder(start: str, landing: str, links: Iterable[str]) -> str:
    """The folder to stay in, given where the start URL led and what that page links to."""
    origin = origin_of(landing)
    neighbours = [url for url in links if url.startswith(f"{origin}/") and url != landing]
    asked = origin + path_of(start)
    if asked.endswith("/") or (not neighbours and landing.startswith(f"{asked}/")):
        folder = asked.rstrip("/") + "/"
    else:
        folder = _folder_meant(asked, [landing, *neighbours])
    if not landing.startswith(folder) and f"{landing}/" != folder:
        folder = _folder_meant(origin + path_of(landing), neighbours) if neighbours else folder_of(landing)
    return through_edition(folder, landing)


def _folder_meant(url: str, known: list[str]) -> str:
    """`/docs` is a folder if there are pages beneath it, and `/docs/intro` a page if there are none.

    A final slash is no guide, since many servers add one to both.
    """
    beneath = url.rstrip("/") + "/"
    pages = (other for other in known if not _ATTACHMENT.search(other))
    has_children = any(
        without_index(page.partition("?")[0]) != beneath for page in pages if page.startswith(beneath)
    )
    return beneath if has_children or path_of(beneath) == "/" else folder_of(beneath[:-1])


class Scope:
    def __init__(self, folder: str, options: SourceOptions) -> None:
        self.folder = folder
        self.root = origin_of(folder) + "/"
        self._patterns = Patterns(options)
        self._has_patterns = bool(options.include or options.exclude)
        # A pattern written from the site's root asks for those pages, even outside the folder.
        rooted = tuple(glob for glob in options.include if glob.startswith(("/", "http://", "https://")))
        self._asked_for = Patterns(SourceOptions(include=rooted)) if rooted else None

    def reason_to_skip(self, url: str) -> str | None:
        if not url.startswith(self.root):
            return "on another site"
        if not self.contains(url):
            return "out of scope"
        return "excluded" if self.excludes(url) else None

    def contains(self, url: str) -> bool:
        if url.startswith(self.folder) or url == self.folder[:-1]:
            return True
        if self._asked_for is None or not url.startswith(self.root):
            return False
        return self._asked_for.includes(*self._spellings(url))

    def excludes(self, url: str) -> bool:
        return self._has_patterns and self._patterns.excludes(*self._spellings(url))

    def includes(self, url: str) -> bool:
        """Whether to keep the page. One that is not kept is still read for its links."""
        return not self._has_patterns or self._patterns.includes(*self._spellings(url))

    def _spellings(self, url: str) -> list[str]:
        """The path from the site's root and from the folder, each with and without the query."""
        bases = [base for base in (self.root, self.folder) if url.startswith(base)]
        forms = {url, url.partition("?")[0]}
        return [unquote(form[len(base) :]) for base in bases for form in forms]
