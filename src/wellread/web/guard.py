"""Which addresses a URL may reach when a model or a remote caller chose it."""

import re
import socket
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from wellread.core.errors import ToolError, UsageError

Address = IPv4Address | IPv6Address

_GLOBAL_UNICAST = IPv6Network("2000::/3")
_NAT64 = IPv6Network("64:ff9b::/96")
# What `is_global` lets through in some or all versions of Python.
_SPECIAL = (
    IPv4Network("168.63.129.16/32"),  # Azure's host agent
    IPv4Network("192.0.0.0/24"),  # protocol assignments
    IPv4Network("192.88.99.0/24"),  # 6to4 relays
    IPv4Network("224.0.0.0/4"),  # multicast
    IPv6Network("2001::/23"),  # protocol assignments, Teredo among them
    IPv6Network("3fff::/20"),  # documentation
)
_HOST_AND_PORT = re.compile(r"(?:\[(?P<ipv6>[^\]]+)\]|(?P<host>[^:]+))(?::(?P<port>[1-9][0-9]{0,4}))?")
_NAME = re.compile(r"(?:[\w-]+\.)*(?!\d+$)[\w-]+")
_LAST_PORT = 65535


class PrivateAddress(ToolError):
    """A host is not on the public internet, and `web_allow` does not list it."""


def is_public(address: str | Address) -> bool:
    """Whether it is on the open internet. Where IPv6 stands for an IPv4 address, that one is judged."""
    address = ip_address(address)
    if isinstance(address, IPv6Address):
        translated = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return is_public(inner)
        if address not in _GLOBAL_UNICAST:
            return False
    return address.is_global and not any(address in network for network in _SPECIAL)


class Guard:
    """Lets through what is public, and what the entries of `web_allow` list."""

    def __init__(self, allowed: Iterable[str]) -> None:
        self._entries = [_entry(written) for written in allowed]

    def allows(self, host: str, port: int, address: Address) -> bool:
        return is_public(address) or any(entry.covers(host, port, address) for entry in self._entries)

    def addresses(self, host: str, port: int) -> list[Address]:
        """Look a host up once. Connect to what this returns, since a second look-up may give another."""
        try:
            name = _spelled(host)
            found = socket.getaddrinfo(name, port, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError):
            raise ToolError(f"Cannot find the host {host}; check its spelling and the network.") from None
        addresses = list(dict.fromkeys(ip_address(place[0]) for *_, place in found))
        if not all(self.allows(name, port, address) for address in addresses):
            # Without the address, which would tell a remote caller about the network.
            entry = f"[{name}]:{port}" if ":" in name else f"{name}:{port}"
            raise PrivateAddress(
                f"{entry} is not a public address; to allow it, add it to the setting web_allow."
            )
        return addresses


@dataclass(frozen=True, slots=True)
class _Entry:
    place: str | IPv4Network | IPv6Network
    port: int | None = None

    def covers(self, host: str, port: int, address: Address) -> bool:
        is_there = host == self.place if isinstance(self.place, str) else address in self.place
        return is_there and self.port in (None, port)


def _entry(written: str) -> _Entry:
    with suppress(ValueError):
        return _Entry(ip_network(written.strip()))
    parts = _HOST_AND_PORT.fullmatch(written.strip())
    if parts and int(parts["port"] or 0) <= _LAST_PORT:
        host, port = parts["ipv6"] or parts["host"], int(parts["port"]) if parts["port"] else None
        with suppress(ValueError):
            return _Entry(_spelled(host) if _NAME.fullmatch(host.rstrip(".")) else ip_network(host), port)
    raise UsageError(
        f"The setting web_allow has {written.rpartition('@')[2]!r}; write a host name, host:port, "
        "an address, or a network such as 10.0.0.0/8."
    )


def _spelled(host: str) -> str:
    return host.rstrip(".").encode("idna").decode().lower()
