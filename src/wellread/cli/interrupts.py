"""Once Ctrl-C is pressed, whatever comes of it is a quiet exit with 130.

Python raises `KeyboardInterrupt` between any two instructions. Where that is inside an import, a destructor
or a library's own bookkeeping, it may be logged, swallowed, or replaced by another error. So the key press
is remembered, and the exception is only the means of unwinding.
"""

import _thread
import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

INTERRUPTED = 130
REPEAT_SECONDS = 5.0  # cleaning up takes a second or two; after this the interrupt is taken to be lost

_pressed = _leaving = False


@contextmanager
def ending_quietly() -> Iterator[None]:
    global _leaving
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # a background job ignores it
        signal.signal(signal.SIGINT, _interrupt)
    try:
        yield
    except BaseException as error:
        _leaving = True
        if caused(error):
            _leave()
        raise
    finally:
        _leaving = True
        if _pressed:
            _leave()


def hand_over() -> None:
    """For a command that catches `KeyboardInterrupt` and carries on."""
    if signal.getsignal(signal.SIGINT) is _interrupt:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def caused(error: BaseException | None) -> bool:
    """Whether this error is only what Ctrl-C led to."""
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return _pressed or error is not None


def _interrupt(*_: object) -> None:
    global _pressed
    if _leaving:
        _leave()
    if not _pressed:
        _pressed = True
        logging.disable()
        sys.excepthook = sys.unraisablehook = threading.excepthook = _say_nothing
        _thread.start_new_thread(_repeat, ())  # `threading` takes locks, which this thread may be holding
    raise KeyboardInterrupt


def _say_nothing(*_: object) -> None:
    pass


def _repeat() -> None:
    while True:
        time.sleep(REPEAT_SECONDS)
        if sys.platform == "win32":
            _thread.interrupt_main()
        else:  # only a real signal wakes a thread that is waiting
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)


def _leave() -> NoReturn:
    """At once: an ordinary exit waits for threads that were never told to stop, or aborts in native ones."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(Exception):
            stream.flush()
    os._exit(INTERRUPTED)
