"""The time by which a piece of work must be over."""

import threading
import time
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Deadline:
    """Cancelling brings it forward to now, from any thread. Whoever waits should look at it often."""

    at: float
    """On the monotonic clock."""
    cancelled: threading.Event = field(default_factory=threading.Event)

    @classmethod
    def after(cls, seconds: float) -> "Deadline":
        return cls(time.monotonic() + seconds)

    def within(self, seconds: float) -> "Deadline":
        """The sooner of the two."""
        return Deadline(min(self.at, time.monotonic() + seconds), self.cancelled)

    @property
    def seconds_left(self) -> float:
        return 0.0 if self.cancelled.is_set() else max(0.0, self.at - time.monotonic())
