"""The passages that one search has read from the catalog."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from itertools import islice

from wellread.core.answers import Evidence
from wellread.core.users import User
from wellread.search.duplicates import Wording
from wellread.search.fusion import best_first
from wellread.store import passages
from wellread.store.catalog import Catalog

OLDEST_KEEPS = 0.5  # of its score, under recency weighting
_SPARE = 2
_COMPARED = 50  # a copy ranks near its original, so a long list need not be compared throughout


class Shelf:
    """Reads each passage once. One that an index still has, and the catalog no longer does, is left out."""

    def __init__(
        self, catalog: Catalog, user: User, asked: Iterable[str], recency_days: float | None
    ) -> None:
        self._catalog, self._user = catalog, user
        self._asked = frozenset(asked)
        self._half_life = timedelta(days=min(recency_days, 1e6)) if recency_days else None
        self._read: dict[int, Wording | None] = {}
        self._originals: dict[int, Wording] = {}
        self._copied: set[int] = set()
        self.copies: dict[int, list[str]] = defaultdict(list)
        """The URIs of the passages that each one stands for."""

    def __getitem__(self, passage: int) -> Evidence:
        return self._originals[passage].evidence

    def take(self, ranked: Iterable[int], count: int, *, collapse: bool = True) -> list[int]:
        """The first `count` of them, less the near-duplicates of any taken before."""
        present = self._present(iter(ranked), count + _SPARE)
        return list(
            islice((passage for passage, its in present if self._admit(passage, its, collapse)), count)
        )

    def favouring_recent(self, scores: Mapping[int, float]) -> dict[int, float]:
        """Best first. Age counts back from the newest of them, so it tells in an old library too."""
        if not ((half_life := self._half_life) and scores):
            return best_first(scores.items())
        with self._catalog.read() as db:
            dates = passages.dates(db, list(scores))
        now = datetime.now(UTC)
        newest = min(max(dates.values(), default=now), now)

        def weighted(passage: int, score: float) -> float:
            half_lives = max(0.0, (newest - dates.get(passage, newest)) / half_life)
            return score - abs(score) * (1 - OLDEST_KEEPS) * (1 - math.pow(0.5, half_lives))

        return best_first((passage, weighted(passage, score)) for passage, score in scores.items())

    def _present(self, ranked: Iterator[int], at_once: int) -> Iterator[tuple[int, Wording]]:
        while batch := list(islice(ranked, at_once)):
            if unread := [passage for passage in batch if passage not in self._read]:
                with self._catalog.read() as db:
                    found = passages.as_evidence(db, unread, self._user)
                self._read |= {
                    passage: Wording(found[passage]) if passage in found else None for passage in unread
                }
            yield from ((passage, its) for passage in batch if (its := self._read[passage]))

    def _admit(self, passage: int, wording: Wording, collapse: bool) -> bool:
        if passage in self._copied:
            return False
        if collapse and passage not in self._originals:
            for original in islice(reversed(self._originals), _COMPARED):
                if wording.is_copy_of(self._originals[original], self._asked):
                    self._copied.add(passage)
                    self.copies[original].append(wording.evidence.uri)
                    return False
        self._originals[passage] = wording
        return True
