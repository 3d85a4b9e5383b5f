"""One time limit on a whole exchange. The client's own starts afresh with each retry, and leaves out DNS."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing
from typing import TypeVar

from wellread.net import Http, TooSlow

T = TypeVar("T")


def within(seconds: float, http: Http, exchange: Callable[[Http], T]) -> T:
    """What `exchange` gives or raises, or else `TooSlow`. The client is closed once it has ended."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            with closing(http):
                outcome.set_result(exchange(http))
        except Exception as error:  # noqa: BLE001 - raised again on the caller's thread
            outcome.set_exception(error)

    # Not an executor's thread, for which the program would wait as it exits.
    threading.Thread(target=run, name="wellread-web", daemon=True).start()
    try:
        return outcome.result(min(seconds, threading.TIMEOUT_MAX))
    except TimeoutError:
        raise TooSlow(f"no reply within {seconds:g} s") from None
    finally:
        http.hang_up()
