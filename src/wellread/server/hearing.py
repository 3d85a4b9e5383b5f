"""A library has one observer, and a server many callers. This hands each report to whoever caused it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from wellread.core.progress import Observer

_listener: ContextVar[Observer] = ContextVar("listener")


def observer(otherwise: Observer) -> Observer:
    return lambda report: _listener.get(otherwise)(report)


@contextmanager
def heard_by(listener: Observer) -> Iterator[None]:
    before = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(before)
