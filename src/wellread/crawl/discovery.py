"""The pages that a site lists for crawlers, in sitemaps and llms.txt."""

from collections import deque
from collections.abc import Iterator, Set
from dataclasses import replace

from wellread.crawl.client import Client
from wellread.crawl.page import markdown_links
from wellread.crawl.robots import Robots
from wellread.crawl.scope import Scope
from wellread.crawl.sitemaps import MAX_BYTES, BrokenSitemap, Listing, parse_sitemap
from wellread.crawl.urls import folder_of, on_site_of, origin_of, resolve, without_index
from wellread.net import NetError

_MAX_SITEMAPS = 1000
_LLMS_PRIORITY = 0.7  # llms.txt is a short, chosen list, so its pages rank above a sitemap's default of 0.5.


class Discovery:
    def __init__(self, client: Client, robots: Robots, scope: Scope, linked: Set[str]) -> None:
        self.problems: list[str] = []
        """Lists that exist and could not be read, so that pages may have been missed."""
        self._client = client
        self._robots = robots
        self._scope = scope
        self._linked = {without_index(url) for url in linked}
        self._asked: set[str] = set()

    def listings(self, *sitemaps: str) -> list[Listing]:
        found = self._from_sitemaps([*sitemaps, *self._robots.sitemaps, f"{self._scope.folder}sitemap.xml"])
        for folder in self._folders():
            found = found or self._from_sitemaps([f"{folder}sitemap.xml"])
            found = found or self._from_sitemaps([f"{folder}sitemap.xml.gz"])
        guides = (self._from_llms(f"{folder}llms.txt") for folder in self._folders())
        return next(filter(None, guides), []) + found

    def _folders(self) -> Iterator[str]:
        """The scope's folder, then each above it."""
        folder = self._scope.folder
        yield folder
        while folder != self._scope.root:
            yield (folder := folder_of(folder[:-1]))

    def _from_sitemaps(self, addresses: list[str]) -> list[Listing]:
        found: list[Listing] = []
        pending = deque(addresses)
        while pending:
            if len(self._asked) >= _MAX_SITEMAPS:
                self.problems.append(f"Only the first {_MAX_SITEMAPS} sitemaps were read.")
                break
            if (url := resolve(self._scope.root, pending.popleft())) is None:
                continue
            url = self._here(url)
            try:
                sitemap = parse_sitemap(self._get(url))
            except BrokenSitemap as error:
                self._report(url, str(error))
                continue
            pending.extend(filter(None, (resolve(url, address) for address in sitemap.sitemaps)))
            found += self._in_scope(url, list(sitemap.pages))
        return found

    def _from_llms(self, url: str) -> list[Listing]:
        text = self._get(url).decode(errors="replace")
        links = {} if text.lstrip().startswith("<") else markdown_links(url, text)
        return self._in_scope(
            url, [Listing(link, _LLMS_PRIORITY, text=label) for link, label in links.items()]
        )

    def _in_scope(self, base: str, listings: list[Listing]) -> list[Listing]:
        listings = [
            replace(listing, url=on_site_of(base, url))
            for listing in listings
            if (url := resolve(base, listing.url))
        ]
        if listings and not any(listing.url.startswith(self._scope.root) for listing in listings):
            listings = self._mirrored(folder_of(base), listings)
        return [listing for listing in listings if self._scope.contains(listing.url)]

    def _mirrored(self, folder: str, listings: list[Listing]) -> list[Listing]:
        """A mirror's list names the public host. Move it here, if the start page's links bear that out."""
        public = origin_of(listings[0].url) + "/"
        listings = [listing for listing in listings if listing.url.startswith(public)]
        shared = folder_of(listings[0].url)
        for listing in listings:
            while not listing.url.startswith(shared):
                shared = folder_of(shared[:-1])
        moves = [
            [replace(listing, url=new + listing.url[len(old) :], guessed=True) for listing in listings]
            for old, new in ((public, self._scope.root), (shared, folder))
        ]
        best = max(moves, key=self._agreement)
        return best if self._agreement(best) else []

    def _agreement(self, listings: list[Listing]) -> int:
        return sum(without_index(listing.url) in self._linked for listing in listings)

    def _here(self, url: str) -> str:
        return origin_of(self._scope.root) + url[len(origin_of(url)) :]

    def _get(self, url: str) -> bytes:
        """Empty if the file is absent, forbidden or already read."""
        if url in self._asked or not self._robots.allows(url):
            return b""
        self._asked.add(url)
        try:
            reply = self._client.get(url, max_bytes=MAX_BYTES, follows=self._stays_here)
        except NetError as error:
            self._report(url, str(error))
            return b""
        if reply.is_outage:
            self._report(url, reply.status_line)
        return reply.content

    def _stays_here(self, target: str) -> bool:
        return (resolve(self._scope.root, target) or "").startswith(self._scope.root)

    def _report(self, url: str, cause: str) -> None:
        self.problems.append(f"Cannot read {url} ({cause}), so pages that only it lists were missed.")
