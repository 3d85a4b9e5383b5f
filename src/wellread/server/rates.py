"""How often each user may call: a bucket for each, which holds a minute's requests and refills evenly."""

import math
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol, cast

from wellread.server.problems import Refusal
from wellread.store.catalog import Catalog

if TYPE_CHECKING:
    from wellread.store.shared.database import Postgres


class Buckets(Protocol):
    def take(self, name: str) -> float | None:
        """None if there was one to take, and otherwise the seconds until there is."""


class OwnBuckets:
    def __init__(self, per_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._most, self._clock = per_minute, clock
        self._buckets: dict[str, tuple[float, float]] = {}
        self._taking = threading.Lock()

    def take(self, name: str) -> float | None:
        with self._taking:
            now, per_second = self._clock(), self._most / 60
            left, then = self._buckets.get(name, (self._most, now))
            left = min(self._most, left + (now - then) * per_second)
            if left < 1:
                return (1 - left) / per_second
            self._buckets[name] = left - 1, now
            return None


class Rates:
    def __init__(self, per_minute: int, buckets: Buckets) -> None:
        self._most, self._buckets = per_minute, buckets

    @classmethod
    def of(cls, catalog: Catalog, per_minute: int) -> "Rates":
        if not catalog.is_shared:
            return cls(per_minute, OwnBuckets(per_minute))
        from wellread.store.shared.rates import SharedBuckets

        return cls(per_minute, SharedBuckets(cast("Postgres", catalog.database), per_minute))

    def spend(self, name: str) -> None:
        if (seconds := self._buckets.take(name)) is not None:
            wait = max(1, math.ceil(seconds))
            raise Refusal(429, f"That is more than {self._most:,} requests a minute; wait {wait} s.", wait)
