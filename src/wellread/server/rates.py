"""How often each user may call."""

import math
import time
from collections.abc import Callable

from wellread.server.problems import Refusal


class Rates:
    """A bucket for each user, which holds a minute's requests and refills evenly. For one thread."""

    def __init__(self, per_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._most, self._clock = per_minute, clock
        self._buckets: dict[str, tuple[float, float]] = {}

    def spend(self, name: str) -> None:
        now, per_second = self._clock(), self._most / 60
        left, then = self._buckets.get(name, (self._most, now))
        left = min(self._most, left + (now - then) * per_second)
        if left < 1:
            wait = math.ceil((1 - left) / per_second)
            raise Refusal(429, f"That is more than {self._most:,} requests a minute; wait {wait} s.", wait)
        self._buckets[name] = left - 1, now
