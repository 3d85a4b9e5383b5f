"""The client that makes the requests."""

import socket
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

import httpx2

from wellread.net import bodies
from wellread.net.errors import Dropped, NetError, TooSlow
from wellread.net.pacing import ATTEMPTS, PATIENT_ATTEMPTS, Pace, backoff, retry_after
from wellread.net.replies import WORTH_RETRYING, Reply

AGENT = "wellread"
USER_AGENT = f"Mozilla/5.0 (compatible; {AGENT})"
_SLOW_DOWN = {429, 503}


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
            lambda reply: reply.status in WORTH_RETRYING,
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
            lambda reply: reply.status in {409, *WORTH_RETRYING} and not is_final(reply),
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
                        bodies.shut(connection)

            with self._request(url, {**headers, "Connection": "close"}, content, note_connection) as response:
                head, body = Reply(response.status_code, response.headers), bodies.pieces(response, max_bytes)
                if not head.ok:
                    return Reply(head.status, head.headers, b"".join(body))
                for line in bodies.lines(body):
                    receive(line)
                return head

    def hang_up(self) -> None:
        """End every stream, from any thread, even one that has had no reply yet."""
        self._closed.set()
        for connection in tuple(self._streaming):
            bodies.shut(connection)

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
                return Reply(head.status, head.headers, bodies.whole(response, max_bytes, deadline))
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


def _hide_location(response: httpx2.Response) -> None:
    """The library prepares the next request even when it will not send it, and fails on a bad Location."""
    if location := response.headers.pop("location", None):
        response.extensions["location"] = location
