"""Connections that go only to an address that the guard has passed."""

import httpx2

from wellread.web.guard import Address, Guard

_SECONDS_BEFORE_NEXT_ADDRESS = 4.0  # so that a dead IPv6 route does not use up the whole time limit


class GuardedTransport(httpx2.HTTPTransport):
    """Checks every request, and so every redirect. It uses no proxy, which would look the host up again."""

    def __init__(self, guard: Guard) -> None:
        # The pool knows a connection by its address, so would lend one host's verified TLS to another.
        super().__init__(limits=httpx2.Limits(max_keepalive_connections=0))
        self._guard = guard

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        port = request.url.port or (443 if request.url.scheme == "https" else 80)
        *first, last = self._guard.addresses(request.url.raw_host.decode(), port)
        for address in first:
            try:
                return super().handle_request(_pinned(request, address, connect=_SECONDS_BEFORE_NEXT_ADDRESS))
            except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
                if "SSL" in str(error):
                    raise
        return super().handle_request(_pinned(request, last))


def _pinned(request: httpx2.Request, address: Address, **timeouts: float) -> httpx2.Request:
    """The Host header, and the name that TLS verifies, stay those of the URL."""
    return httpx2.Request(
        request.method,
        request.url.copy_with(host=str(address)),
        headers=request.headers,
        stream=request.stream,
        extensions={
            **request.extensions,
            "sni_hostname": request.url.raw_host.decode().rstrip("."),
            "timeout": request.extensions.get("timeout", {}) | timeouts,
        },
    )
