"""HTTP requests that are paced, retried, and limited in size and time."""

import random
import socket
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http.client import responses
from typing import Any

import httpx2

from wellread.core.errors import WellreadError

AGENT = "wellread"
USER_AGENT = f"Mozilla/5.0 (compatible; {AGENT})"
ATTEMPTS = 4
PATIENT_ATTEMPTS = 8  # about half a minute, for an API that is loading a model or limiting its rate
FIRST_BACKOFF_SECONDS = 0.25
_WORTH_RETRYING = {408, 429, 500, 502, 503, 504}
_SLOW_DOWN = {429, 503}
_REDIRECTS = {301, 302, 303, 307, 308}


class NetError(WellreadError):
    """A request got no usable reply. The message leaves out the URL."""


class TooLarge(NetError):
    """The body, once decompressed, is over the limit."""


class TooSlow(NetError):
    """The reply did not arrive in time."""


class Dropped(NetError):
    """The connection failed in a way that may not happen again."""


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    headers: httpx2.Headers
    content: bytes = b""

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def is_outage(self) -> bool:
        """The server could not answer just now, which says nothing about the page."""
        return self.status >= 500 or self.status in _WORTH_RETRYING

    @property
    def status_line(self) -> str:
        return f"HTTP {self.status} {responses.get(self.status, '')}".rstrip()

    @property
    def location(self) -> str | None:
        return self.headers.get("location") if self.status in _REDIRECTS else None

    @property
    def media_type(self) -> str | None:
        return self.headers.get("content-type", "").partition(";")[0].strip().lower() or None

    @property
    def charset(self) -> str | None:
        parameter = self.headers.get("content-type", "").lower().partition("charset=")[2]
        return parameter.partition(";")[0].strip("\"' ") or None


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


class Http:
    """A client that threads may share. It follows no redirect: the caller decides what goes where."""

    def __init__(
        self,
        *,
        connections: int,
        seconds: float,
        proxied: bool = True,
        transport: Callable[[], httpx2.BaseTransport] = httpx2.HTTPTransport,
    ) -> None:
        """`transport` makes the connections of a client that is not `proxied`."""
        self._seconds = seconds
        self._closed = threading.Event()
        self._paces: dict[str, Pace] = {}
        self._streaming: set[socket.socket] = set()
        try:
            self._client = httpx2.Client(
                headers={"User-Agent": USER_AGENT},
                timeout=seconds,
                limits=httpx2.Limits(max_connections=None, max_keepalive_connections=connections),
                transport=None if proxied else transport(),
                event_hooks={"response": [_hide_location]},
            )
        except (ValueError, ImportError, OSError, httpx2.InvalidURL) as error:
            raise NetError(
                f"Cannot set up HTTP ({type(error).__name__}); check the *_PROXY and SSL_CERT_* variables."
            ) from None

    def close(self) -> None:
        """Release the connections, and end every wait for a turn or a retry."""
        self._closed.set()
        self._client.close()

    def pace(self, url: str) -> Pace:
        return self._paces.setdefault(url.split("/", 3)[2], Pace())

    def get(
        self,
        url: str,
        headers: Mapping[str, str],
        *,
        max_bytes: int,
        wanted: Callable[[Reply], bool] = lambda head: True,
    ) -> Reply:
        """The last reply, whatever its status. Only a successful reply that is `wanted` has a body."""
        return self._retrying(
            url,
            lambda: self._attempt(url, headers, None, max_bytes, lambda head: head.ok and wanted(head)),
            lambda reply: reply.status in _WORTH_RETRYING,
            ATTEMPTS,
        )

    def post(
        self,
        url: str,
        headers: Mapping[str, str],
        content: bytes,
        *,
        max_bytes: int,
        is_final: Callable[[Reply], bool] = lambda reply: False,
    ) -> Reply:
        """The last reply, with its body, to a request that is safe to repeat. `is_final` stops a retry."""
        return self._retrying(
            url,
            lambda: self._attempt(url, headers, content, max_bytes, lambda head: True),
            lambda reply: reply.status in {409, *_WORTH_RETRYING} and not is_final(reply),
            PATIENT_ATTEMPTS,
        )

    def stream(
        self,
        url: str,
        headers: Mapping[str, str],
        content: bytes,
        receive: Callable[[bytes], None],
        *,
        max_bytes: int,
    ) -> Reply:
        """Post once. A successful reply goes to `receive` line by line; any other is returned with its body.

        Only silence is limited in time, and the rest is left to `hang_up`. That can reach only a connection
        that a stream has opened, so a client that streams should do nothing else.
        """
        with ExitStack() as stack:

            def note_connection(event: str, details: dict[str, Any]) -> None:
                if event.endswith("connect_tcp.complete"):
                    # A copy, since TLS takes over the original.
                    connection = stack.enter_context(details["return_value"].get_extra_info("socket").dup())
                    self._streaming.add(connection)
                    stack.callback(self._streaming.discard, connection)
                    if self._closed.is_set():
                        _shut(connection)

            with self._request(url, {**headers, "Connection": "close"}, content, note_connection) as response:
                head, body = Reply(response.status_code, response.headers), _pieces(response, max_bytes)
                if not head.ok:
                    return Reply(head.status, head.headers, b"".join(body))
                for line in _lines(body):
                    receive(line)
                return head

    def hang_up(self) -> None:
        """End every stream, from any thread, even one that has had no reply yet."""
        self._closed.set()
        for connection in tuple(self._streaming):
            _shut(connection)

    def _retrying(
        self, url: str, send: Callable[[], Reply], may_pass: Callable[[Reply], bool], attempts: int
    ) -> Reply:
        for attempt in range(attempts - 1):
            try:
                reply = send()
            except Dropped:
                if attempt >= ATTEMPTS - 1:
                    raise
                self._sleep(backoff(attempt))
                continue
            wait = retry_after(reply.headers.get("retry-after")) or backoff(attempt)
            if not may_pass(reply) or wait > self._seconds:
                return reply
            if reply.status in _SLOW_DOWN:
                self.pace(url).pause(wait)
            else:
                self._sleep(wait)
        return send()

    def _attempt(
        self,
        url: str,
        headers: Mapping[str, str],
        content: bytes | None,
        max_bytes: int,
        wanted: Callable[[Reply], bool],
    ) -> Reply:
        pace = self.pace(url)
        while wait := pace.claim():
            self._sleep(wait)
        self._sleep(0)
        deadline = time.monotonic() + self._seconds
        with self._request(url, headers, content) as response:
            head = Reply(response.status_code, response.headers)
            if wanted(head):
                return Reply(head.status, head.headers, _body(response, max_bytes, deadline))
            if head.status == 304:
                response.read()  # It is empty, and an unread reply would cost the connection.
            return head

    @contextmanager
    def _request(
        self,
        url: str,
        headers: Mapping[str, str],
        content: bytes | None,
        trace: Callable[..., None] | None = None,
    ) -> Iterator[httpx2.Response]:
        # As bytes, so that a validator outside ASCII can go back to the server.
        encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
        method = "GET" if content is None else "POST"
        try:
            with self._client.stream(
                method, url, headers=encoded, content=content, extensions={"trace": trace}
            ) as response:
                if location := response.extensions.get("location"):
                    response.headers["location"] = location
                yield response
        except httpx2.TimeoutException:
            raise TooSlow(f"no reply within {self._seconds:g} s") from None
        except httpx2.DecodingError:
            raise NetError("the reply's compression is corrupt") from None
        except (httpx2.InvalidURL, httpx2.UnsupportedProtocol, httpx2.LocalProtocolError, UnicodeError):
            # The library's message may quote a header, which may be a secret.
            raise NetError("the request is not valid HTTP") from None
        except httpx2.TransportError as error:
            cause = " ".join(str(error).split()) or type(error).__name__
            raise (NetError if "SSL" in cause else Dropped)(cause) from None

    def _sleep(self, seconds: float) -> None:
        if self._closed.wait(seconds):
            raise NetError("cancelled")


def backoff(attempt: int) -> float:
    """Seconds to wait after a failed attempt, counted from 0. Jitter keeps workers from retrying in step."""
    return FIRST_BACKOFF_SECONDS * 2.0**attempt * random.uniform(0.5, 1.5)


def retry_after(value: str | None) -> float | None:
    """The wait that a Retry-After header asks for, as seconds or as a date."""
    if value and value.isascii() and value.strip().isdigit():
        return float(value)
    date = http_date(value)
    return max(0.0, (date - datetime.now(UTC)).total_seconds()) if date else None


def http_date(value: str | None) -> datetime | None:
    try:
        date = parsedate_to_datetime(value or "")
    except (ValueError, OverflowError):
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)


def _hide_location(response: httpx2.Response) -> None:
    """The library prepares the next request even when it will not send it, and fails on a bad Location."""
    if location := response.headers.pop("location", None):
        response.extensions["location"] = location


def _body(response: httpx2.Response, max_bytes: int, deadline: float) -> bytes:
    declared = response.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > max_bytes:
        raise TooLarge(f"over {max_bytes} bytes")
    with _cut_off(response, deadline):
        return b"".join(_pieces(response, max_bytes))


def _pieces(response: httpx2.Response, max_bytes: int) -> Iterator[bytes]:
    size = 0
    for piece in response.iter_bytes():
        size += len(piece)
        if size > max_bytes:
            raise TooLarge(f"over {max_bytes} bytes")
        yield piece


def _lines(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """The library's own also splits at U+2028 and the like, which JSON leaves as they are."""
    begun = bytearray()
    for piece in pieces:
        *ends, rest = piece.split(b"\n")
        for end in ends:
            yield bytes(begun + end)
            begun.clear()
        begun += rest
    if begun:
        yield bytes(begun)


def _shut(connection: socket.socket) -> None:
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
        _shut(connection)

    timer = threading.Timer(deadline - time.monotonic(), hang_up)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        if late.is_set():
            raise TooSlow("the reply did not finish in time") from None
