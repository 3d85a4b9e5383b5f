"""Which page to read next, so that a page limit keeps the best ones. Lower ranks go first."""

import re
from datetime import datetime
from urllib.parse import unquote

from wellread.crawl.frontier import Link
from wellread.crawl.sitemaps import Listing
from wellread.crawl.twins import pages_copied_by
from wellread.crawl.urls import path_of

# Weights are in links from the start page. These four sum to under one, so they order pages of equal depth.
_SITEMAP_PRIORITY = 0.55
_FRESHNESS = 0.2
_UNLINKED = 0.1
_PER_FOLDER, _MOST_FOLDERS = 0.01, 10
_HALF_LIFE_DAYS = 365
# A page on the topic goes before anything near the start that is not; half of that passes to its links.
_TOPIC = 6.0
_INHERITED = 0.5
_NOT_INCLUDED = 2.0
# Markdown goes after all HTML, which it may only be a copy of.
_MARKDOWN = 1e6

_WORD = re.compile(r"[^\W_]+")
_STEM_LETTERS = 5
_FILLER = frozenset(["a", "an", "and", "do", "for", "how", "i", "in", "of", "on", "or", "the", "to", "with"])


class Priority:
    def __init__(self, topic: str | None, listings: list[Listing]) -> None:
        self._topic = _stems(topic or "")
        self._listings = {listing.url: listing for listing in listings}
        # Age is counted from the site's newest page, not from today, so that the order does not drift.
        self._newest = max((listing.modified_at for listing in listings if listing.modified_at), default=None)

    def relevance(self, url: str, text: str, of_parent: float) -> float:
        """From 0 to 1: how much of the topic a link's path and text name."""
        if not self._topic:
            return 0.0
        words = f"{unquote(path_of(url))} {text}".lower()
        stems = _stems(words)
        # Scripts written without spaces have no words to match, only substrings.
        named = sum(stem in stems or (not stem.isascii() and stem in words) for stem in self._topic)
        return max(named / len(self._topic), of_parent * _INHERITED)

    def rank(self, link: Link, *, included: bool) -> float:
        rank = link.depth - _TOPIC * link.relevance + _PER_FOLDER * min(link.url.count("/"), _MOST_FOLDERS)
        if listing := self._listings.get(link.url):
            rank -= _SITEMAP_PRIORITY * (listing.priority - 0.5) + _FRESHNESS * self._freshness(
                listing.modified_at
            )
        rank += _UNLINKED * link.unlinked + _NOT_INCLUDED * (not included)
        return rank + _MARKDOWN * bool(pages_copied_by(link.url))

    def _freshness(self, date: datetime | None) -> float:
        if date is None or self._newest is None:
            return 0.0
        return float(0.5 ** ((self._newest - date).days / _HALF_LIFE_DAYS))


def _stems(text: str) -> set[str]:
    words = (word for word in _WORD.findall(text.lower()) if word not in _FILLER)
    return {re.sub(r"(?<=\w{3})(?:ies|ing|s|y)$", "", word)[:_STEM_LETTERS] for word in words}
