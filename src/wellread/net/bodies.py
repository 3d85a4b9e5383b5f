"""Reads a reply's body within limits of size and time."""

import socket
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

import httpx2

from wellread.net.errors import TooLarge, TooSlow


def whole(response: httpx2.Response, max_bytes: int, deadline: float) -> bytes:
    declared = response.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > max_bytes:
        raise TooLarge(f"over {max_bytes} bytes")
    with _cut_off(response, deadline):
        return b"".join(pieces(response, max_bytes))


def pieces(response: httpx2.Response, max_bytes: int) -> Iterator[bytes]:
    size = 0
    for piece in response.iter_bytes():
        size += len(piece)
        if size > max_bytes:
            raise TooLarge(f"over {max_bytes} bytes")
        yield piece


def lines(body: Iterable[bytes]) -> Iterator[bytes]:
    """The library's own also splits at U+2028 and the like, which JSON leaves as they are."""
    begun = bytearray()
    for piece in body:
        *ends, rest = piece.split(b"\n")
        for end in ends:
            yield bytes(begun + end)
            begun.clear()
        begun += rest
    if begun:
        yield bytes(begun)


def shut(connection: socket.socket) -> None:
    with suppress(OSError):
        # Beneath TLS, whose state belongs to the thread that is reading.
        socket.socket.shutdown(connection, socket.SHUT_RDWR)


@contextmanager
def _cut_off(response: httpx2.Response, deadline: float) -> Iterator[None]:
    """Hang up at the deadline. The library's own timeout starts afresh with every piece that arrives."""
    connection = response.extensions["network_stream"].get_extra_info("socket")
    late = threading.Event()

    def hang_up() -> None:
        late.set()
        shut(connection)

    timer = threading.Timer(deadline - time.monotonic(), hang_up)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        if late.is_set():
            raise TooSlow("the reply did not finish in time") from None
