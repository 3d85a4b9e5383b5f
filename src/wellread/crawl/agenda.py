"""Which links a crawl takes up, and in what order. It applies the policies that need only a URL."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Set
from dataclasses import replace
from itertools import zip_longest

from wellread.core.sources import Skipped, SourceOptions, Visit
from wellread.crawl.frontier import Frontier, Link
from wellread.crawl.priority import Priority
from wellread.crawl.robots import Robots
from wellread.crawl.scope import Scope
from wellread.crawl.sitemaps import Listing
from wellread.crawl.traps import Traps
from wellread.crawl.twins import is_machine_copy
from wellread.crawl.urls import name_of

ENDLESS = "endless path"
# Suffixes of unwanted files that also end the names of reference pages (`/api/Array.map`): ask the server.
_ALSO_WORDS = (".class", ".env", ".key", ".lock", ".map", ".pickle")


class Agenda:
    def __init__(
        self,
        scope: Scope,
        robots: Robots,
        options: SourceOptions,
        wants: Callable[[str], bool],
        first: Set[str],
    ) -> None:
        self.seen: set[str] = set()
        self.pages = Frontier()
        self.figures: deque[Link] = deque()
        self._scope = scope
        self._robots = robots
        self._options = options
        self._wants = wants
        self._first = first
        # Going by topic can reach a page the long way round first, so with a depth limit it needs a reason.
        self._topic = options.topic if options.max_pages or options.max_depth is None else None
        self._priority = Priority(self._topic, [])
        self._traps = Traps()
        self._figures_seen: set[str] = set()
        # Turned down for the way that they were reached: another way may yet lead to them.
        self._out_of_reach: dict[str, str] = {}

    def rank_by(self, listings: list[Listing]) -> None:
        self._priority = Priority(self._topic, listings)

    def add_listed(self, listings: list[Listing]) -> Iterator[Skipped]:
        for listing in listings:
            relevance = self._priority.relevance(listing.url, listing.text, 0)
            yield from self.add(Link(listing.url, 1, relevance, unlinked=True, guessed=listing.guessed))

    def add_links(self, page: Link, visit: Visit, *, is_copy: bool = False) -> Iterator[Skipped]:
        trail = self._traps.after(page.trail, visit.wording_digest, is_copy=is_copy)
        for url, text in zip_longest(visit.links, visit.link_texts, fillvalue=""):
            if url in self.seen:
                waiting = self.pages.get(url)
                if not waiting or not (self._topic or waiting.unlinked or page.depth + 1 < waiting.depth):
                    continue
            relevance = self._priority.relevance(url, text, page.relevance)
            yield from self.add(
                Link(url, page.depth + 1, relevance, self._traps.onward(trail, page.url, url))
            )

    def add_figures(self, page: Link, visit: Visit) -> Iterator[Skipped]:
        for url, label in zip(visit.images, visit.image_labels, strict=True):
            figure = Link(url, page.depth + 1, is_figure=True, label=label or None)
            if url.startswith(self._scope.root) and url not in self._figures_seen:
                self._figures_seen.add(url)
                if url in self.seen and self._scope.contains(url) and not self.pages.take(url):
                    continue
                self.seen.add(url)
                if reason := self._reason_to_skip(figure):
                    yield Skipped(url, reason)
                else:
                    self.figures.append(figure)

    def add(self, link: Link) -> Iterator[Skipped]:
        if waiting := self.pages.get(link.url):
            depth, relevance = min(link.depth, waiting.depth), max(link.relevance, waiting.relevance)
            self._offer(
                replace(link, depth=depth, relevance=relevance, guessed=link.guessed and waiting.guessed)
            )
        elif link.url in self.seen:
            return
        elif reason := self._reason_to_skip(link):
            self.seen.add(link.url)
            yield Skipped(link.url, reason)
        elif self._options.max_depth is not None and link.depth > self._options.max_depth:
            self._out_of_reach[link.url] = "too deep"
        elif self._traps.is_endless(link.url, link.trail):
            self._out_of_reach[link.url] = ENDLESS
        else:
            self.seen.add(link.url)
            self._offer(link)

    def out_of_reach(self) -> list[Skipped]:
        return [Skipped(url, reason) for url, reason in self._out_of_reach.items() if url not in self.seen]

    def _offer(self, link: Link) -> None:
        rank = self._priority.rank(link, included=self._scope.includes(link.url))
        self.pages.offer(link, -math.inf if link.url in self._first else rank)

    def _reason_to_skip(self, link: Link) -> str | None:
        url = link.url
        if link.is_figure and url.startswith(self._scope.root):
            reason = "excluded" if self._scope.excludes(url) else None
        else:
            reason = self._scope.reason_to_skip(url)
        if reason:
            return reason
        if is_machine_copy(url):
            return "copy of a page"
        if not self._wants(name_of(url)) and not url.endswith(_ALSO_WORDS):
            return "unsupported type"
        return None if self._robots.allows(url) else "forbidden by robots.txt"
