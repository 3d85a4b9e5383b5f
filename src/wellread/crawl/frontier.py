"""The pages in sight and not yet asked for."""

import heapq
import itertools
from dataclasses import dataclass, field

from wellread.crawl.traps import Trail


@dataclass(frozen=True, slots=True)
class Link:
    """A URL, and how the crawl came by it."""

    url: str
    depth: int = 0
    relevance: float = 0.0
    trail: Trail = field(default_factory=Trail)
    unlinked: bool = False
    """Only a sitemap or llms.txt names it."""
    guessed: bool = False
    """A mirror's sitemap names it on the public host, so it may well not be here."""
    is_figure: bool = False
    label: str | None = None
    redirects: int = 0


class Frontier:
    """A priority queue in which a URL can move up. Ties go to the link that was seen first."""

    def __init__(self) -> None:
        self._heap: list[tuple[float, int, str]] = []
        self._waiting: dict[str, tuple[float, Link]] = {}
        self._arrivals = itertools.count()

    def __len__(self) -> int:
        return len(self._waiting)

    def get(self, url: str) -> Link | None:
        return self._waiting[url][1] if url in self._waiting else None

    def offer(self, link: Link, rank: float) -> None:
        if link.url not in self._waiting or rank < self._waiting[link.url][0]:
            self._waiting[link.url] = (rank, link)
            heapq.heappush(self._heap, (rank, next(self._arrivals), link.url))

    def take(self, url: str) -> Link | None:
        return self._waiting.pop(url)[1] if url in self._waiting else None

    def best(self) -> Link:
        while self._heap[0][2] not in self._waiting:
            heapq.heappop(self._heap)
        return self._waiting[self._heap[0][2]][1]

    def take_best(self) -> Link:
        return self._waiting.pop(self.best().url)[1]
