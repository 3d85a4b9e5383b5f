"""The time by which a piece of work must be over."""

import math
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


@dataclass(slots=True)
class Allowance:
    """The pages and time that upkeep may spend. A page is one request to a site, or one file converted."""

    pages: float = math.inf
    deadline: Deadline = field(default_factory=lambda: Deadline(math.inf))
    whole: "Allowance | None" = None
    """The one that this is a part of."""

    @property
    def is_spent(self) -> bool:
        return self.pages < 1 or not self.deadline.seconds_left or bool(self.whole and self.whole.is_spent)

    def take_page(self) -> bool:
        if self.is_spent:
            return False
        self.pages -= 1
        return self.whole.take_page() if self.whole else True
