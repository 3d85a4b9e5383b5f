"""How long to wait: between requests to one host, and before trying again."""

import random
import threading
import time
from datetime import UTC, datetime

from wellread.net.replies import http_date

ATTEMPTS = 4
PATIENT_ATTEMPTS = 8  # about half a minute, for an API that is loading a model or limiting its rate
FIRST_BACKOFF_SECONDS = 0.25


class Pace:
    """When the next request to one host may start."""

    def __init__(self) -> None:
        self.gap = 0.0
        self._lock = threading.Lock()
        self._last_start = self._resume_at = float("-inf")

    def pause(self, seconds: float) -> None:
        with self._lock:
            self._resume_at = max(self._resume_at, time.monotonic() + seconds)

    def claim(self) -> float:
        """Take a turn and return 0, or return how long to wait before asking again."""
        with self._lock:
            now = time.monotonic()
            wait = max(self._last_start + self.gap, self._resume_at) - now
            if wait <= 0:
                self._last_start = now
            return max(wait, 0.0)


def backoff(attempt: int) -> float:
    """Seconds to wait after a failed attempt, counted from 0. Jitter keeps workers from retrying in step."""
    return FIRST_BACKOFF_SECONDS * 2.0**attempt * random.uniform(0.5, 1.5)


def retry_after(value: str | None) -> float | None:
    """The wait that a Retry-After header asks for, as seconds or as a date."""
    if value and value.isascii() and value.strip().isdigit():
        return float(value)
    date = http_date(value)
    return max(0.0, (date - datetime.now(UTC)).total_seconds()) if date else None
