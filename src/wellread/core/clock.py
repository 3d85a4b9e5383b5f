"""The time by which the library dates what it stores, and decides what is due."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

DAY = timedelta(days=1)

_clocks: list[Callable[[], datetime]] = [lambda: datetime.now(UTC)]


def now() -> datetime:
    return _clocks[-1]()


def from_iso(text: str | None) -> datetime | None:
    """In UTC unless it names a zone. None if it is not ISO 8601."""
    try:
        moment = datetime.fromisoformat((text or "").strip())
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


@contextmanager
def running_on(clock: Callable[[], datetime]) -> Iterator[None]:
    """For simulations. It holds for every thread."""
    _clocks.append(clock)
    try:
        yield
    finally:
        _clocks.remove(clock)
