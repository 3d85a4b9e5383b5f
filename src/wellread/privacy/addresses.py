"""Email and IP addresses."""

import re
from collections.abc import Iterator
from ipaddress import ip_address

from wellread.core.privacy import PiiSpan
from wellread.privacy.surroundings import Surroundings

_EMAIL = re.compile(
    r"(?<![\w%+])[^\W_](?:[\w.%+-]|\\_|(?<=\b[A-Za-z])'){0,63}+(?:@|%40| ?[\[(]at[\])] ?)"
    r"(?:[^\W_][\w-]{0,62}+(?:\.| ?[\[(]dot[\])] ?)){1,8}(?P<last>[^\W\d_]{2,24}+)(?!\d)"
)
_HAS_AT = re.compile(r"@|%40|[\[(]at[\])]")
_FILE_ENDINGS = frozenset(["png", "jpg", "jpeg", "gif", "svg", "webp", "js", "css", "json", "service"])
_IPV4 = re.compile(
    r"(?<![A-Za-z\d])(?<!\d\.)\d{1,3}(?:\.\d{1,3}){3}(?![A-Za-z\d]|\.\d|/(?:[12]?\d|3[01])\b)", re.ASCII
)
_IPV6 = re.compile(
    r"(?<!\w)(?<![\da-f:]:)(?:[\da-f]{0,4}+:){2,7}(?:\d{1,3}(?:\.\d{1,3}){3}|[\da-f]{0,4}+)(?!\w|:[\da-f:]|/\d\d?\b)",
    re.ASCII | re.IGNORECASE,
)
_NUMBERED = re.compile(
    r"(?:\b(?:version|ver|release|build|section|clause|chapter|firmware|oid)s?\W{0,4}|[=~<>]=\s?|§\s?|^#+ )$"
)
_FEWEST_IPV6_DIGITS = 7  # `a::b` and `[1::2]` are code


def emails(around: Surroundings) -> Iterator[PiiSpan]:
    for match in _EMAIL.finditer(around.text) if _HAS_AT.search(around.text) else ():
        if not (match["last"].lower() in _FILE_ENDINGS or match[0].startswith("git@")):
            yield PiiSpan(*match.span(), "email")


def ip_addresses(around: Surroundings) -> Iterator[PiiSpan]:
    for match in _IPV6.finditer(around.text):
        if len(match[0].replace(":", "")) >= _FEWEST_IPV6_DIGITS and _is_someones(match[0]):
            yield PiiSpan(*match.span(), "ip_address")
    for match in _IPV4.finditer(around.text):
        if _is_someones(match[0]) and not _NUMBERED.search(around.before(match.start())):
            yield PiiSpan(*match.span(), "ip_address")


def _is_someones(spelling: str) -> bool:
    """Not one that is the same on every machine, nor a netmask."""
    try:
        address = ip_address(spelling)
    except ValueError:
        return False
    if address.version == 6:
        return not address.is_loopback
    return not (
        address.is_loopback or address.is_link_local or spelling.startswith(("0.", "255.", "224.0.0."))
    )
