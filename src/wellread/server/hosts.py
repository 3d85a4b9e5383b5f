"""Tells requests that were meant for this server from those that another site made a browser send."""

from collections.abc import Iterable
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers

from wellread.server.problems import Refusal


class Hosts:
    def __init__(self, names: Iterable[str], is_exposed: bool) -> None:
        """`is_exposed`: it listens on more than loopback, and so asks every caller for a token."""
        self._names, self._is_exposed = {_name_in(each) for each in names} - {""}, is_exposed

    def check(self, headers: Headers) -> None:
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._is_ours(_name_in(host)):
            raise Refusal(421, "The server does not go by that name; add it to the setting server_names.")
        is_own_page = origin is None or origin.partition("://")[2].lower() == host.lower()
        # A proxy may have put its own way of reaching the server into Host.
        if not (is_own_page or (origin and _name_in(origin) in self._names - {_name_in(host)})):
            raise Refusal(403, "The request comes from another site's page, which may not use this server.")

    def _is_ours(self, name: str) -> bool:
        """Only a name can be pointed here by somebody else, and an address cannot."""
        if is_loopback(name) or name in self._names:
            return True
        return self._is_exposed and (not self._names or _is_address(name))


def is_loopback(host: str) -> bool:
    return host.lower() == "localhost" or (_is_address(host) and ip_address(host).is_loopback)


def is_forwarded(headers: Headers) -> bool:
    return any(name in headers for name in ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip"))


def _is_address(host: str) -> bool:
    try:
        return ip_address(host) is not None
    except ValueError:
        return False


def _name_in(host: str) -> str:
    try:
        parts = urlsplit(host if "://" in host else f"//{host}")
    except ValueError:
        return ""
    return "" if "@" in host else (parts.hostname or "").rstrip(".")
