"""The time by which the library dates what it stores, and decides what is due."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

DAY = timedelta(days=1)

_clocks: list[Callable[[], datetime]] = [lambda: datetime.now(UTC)]


def now() -> datetime:
    return _clocks[-1]()


@contextmanager
def running_on(clock: Callable[[], datetime]) -> Iterator[None]:
    """For simulations. It holds for every thread."""
    _clocks.append(clock)
    try:
        yield
    finally:
        _clocks.remove(clock)
