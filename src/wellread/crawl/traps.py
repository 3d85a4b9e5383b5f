"""Endless paths: calendars, filters that combine without end, and relative links that nest for ever."""

import re
from collections import Counter
from dataclasses import dataclass

from wellread.crawl.urls import path_of

_MAX_URL_LENGTH = 2000
_MAX_SEGMENTS = 30
# Real paths repeat a folder three times (`/api/api/api/`) very rarely, and four times never.
_REPEATS = re.compile(r"((?:/[^/]+){1,4}?)\1{3,}(?=/|$)")
# A copy of a copy of a copy is a server that answers every path alike.
_MAX_COPIES_IN_A_ROW = 2
# Steps along URLs that differ only in their numbers: in all, and among pages that do so too.
_MAX_STEPS = 2000
_MAX_STALE_STEPS = 500
_MAX_STALE_STEPS_BY_DATE_OR_QUERY = 25
_DATE_OR_QUERY = re.compile(r"\?|\b(?:19|20)\d\d[/-]\d\d?\b|calendar")
# Variants of one path by several parameters at once, which is how filters multiply.
_MAX_COMBINATIONS = 500
_NUMBER = re.compile(r"(?:(?<=[=/])-)?\d+")


@dataclass(frozen=True, slots=True)
class Trail:
    """How monotonous the links that led to a page have been."""

    copies: int = 0
    steps: int = 0
    stale_steps: int = 0


class Traps:
    def __init__(self) -> None:
        self._wordings: set[str] = set()
        self._combinations: Counter[str] = Counter()

    def after(self, trail: Trail, wording: str | None, *, is_copy: bool) -> Trail:
        """The trail once one more page has been read."""
        stale = wording in self._wordings
        if wording:
            self._wordings.add(wording)
        return Trail(trail.copies + 1 if is_copy else 0, trail.steps + 1, trail.stale_steps + stale)

    def onward(self, trail: Trail, page: str, url: str) -> Trail:
        """The trail along one of a page's links."""
        return trail if _NUMBER.sub("0", page) == _NUMBER.sub("0", url) else Trail(trail.copies)

    def is_endless(self, url: str, trail: Trail) -> bool:
        path = path_of(url)
        if len(url) > _MAX_URL_LENGTH or path.count("/") > _MAX_SEGMENTS or _REPEATS.search(path):
            return True
        most_stale = _MAX_STALE_STEPS_BY_DATE_OR_QUERY if _DATE_OR_QUERY.search(url) else _MAX_STALE_STEPS
        if trail.copies > _MAX_COPIES_IN_A_ROW or trail.steps > _MAX_STEPS or trail.stale_steps > most_stale:
            return True
        if url.count("&") < 2:
            return False
        self._combinations[path] += 1
        return self._combinations[path] > _MAX_COMBINATIONS
