"""Waiting that a deadline, a cancellation or Ctrl-C can always end."""

import math
import queue
import threading
import time
from collections.abc import Callable, Generator
from contextlib import suppress
from typing import TypeVar

from wellread.core.errors import OutOfTime
from wellread.core.limits import Deadline

T = TypeVar("T")

_POLL_SECONDS = 0.05  # Windows delivers Ctrl-C only between waits


def relay(
    work: Callable[[Callable[[T], None]], None], deadline: Deadline, silence: float = math.inf
) -> Generator[T, None, None]:
    """Run `work` on a thread of its own, and yield what it sends. Stopping it is left to the caller.

    Raises what `work` raises, and `TimeoutError` when it sends nothing for `silence` seconds.
    """
    sent: queue.SimpleQueue[T | Exception | None] = queue.SimpleQueue()

    def run() -> None:
        try:
            work(sent.put)
        except Exception as error:  # noqa: BLE001 (raised again on the caller's thread)
            sent.put(error)
        finally:
            sent.put(None)

    check(deadline)
    threading.Thread(target=run, daemon=True).start()
    while (item := _next(sent, deadline, silence)) is not None:
        if isinstance(item, Exception):
            raise item
        yield item


def check(deadline: Deadline) -> None:
    if deadline.cancelled.is_set():
        raise OutOfTime("The chat model was stopped before it had finished; ask again.")
    if not deadline.seconds_left:
        raise OutOfTime("The chat model had not finished in time; raise max_seconds.")


def _next(sent: queue.SimpleQueue[T], deadline: Deadline, silence: float) -> T:
    began = time.monotonic()
    while True:
        check(deadline)
        with suppress(queue.Empty):
            return sent.get(timeout=_POLL_SECONDS)
        if time.monotonic() - began > silence:
            raise TimeoutError
