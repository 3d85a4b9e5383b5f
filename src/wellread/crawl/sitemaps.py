"""Sitemaps: plain, gzipped, or indexes of others."""

import gzip
import html
import io
import re
import zlib
from dataclasses import dataclass
from datetime import datetime

from wellread.core.clock import from_iso
from wellread.core.settings import MEGABYTE

MAX_BYTES = 50 * MEGABYTE  # The sitemap protocol's own limit, unpacked.
_GZIP_MAGIC = b"\x1f\x8b"
# Patterns, not an XML parser: real sitemaps have bare ampersands and stray bytes, and no entity can expand.
_ROOT = re.compile(r"<(?:(\w+:))?(urlset|sitemapindex)[\s>/]")
_FIELD = r"<{0}(?:(url|sitemap)[\s>]|(loc|lastmod|priority)>\s*(?:<!\[CDATA\[([^>]*)\]\]>|([^<]*)))"


class BrokenSitemap(Exception):
    """A sitemap cannot be unpacked. The message says why."""


@dataclass(frozen=True, slots=True)
class Listing:
    """A page that a site lists for crawlers."""

    url: str
    priority: float = 0.5
    modified_at: datetime | None = None
    text: str = ""
    guessed: bool = False


@dataclass(frozen=True, slots=True)
class Sitemap:
    pages: tuple[Listing, ...] = ()
    sitemaps: tuple[str, ...] = ()


def parse_sitemap(content: bytes) -> Sitemap:
    """What a sitemap lists, as it spells it. Anything that is not a sitemap lists nothing."""
    text = _unpacked(content).decode("utf-8-sig", "replace")
    root = _ROOT.search(text)
    if root is None:
        lines = text.split()
        is_plain_list = all(line.startswith(("http://", "https://")) for line in lines)
        return Sitemap(pages=tuple(map(Listing, lines))) if is_plain_list else Sitemap()
    entries: list[dict[str, str]] = [{}]
    for opening, name, literal, escaped in re.findall(_FIELD.format(root[1] or ""), text):
        if opening:
            entries.append({})
        else:
            entries[-1].setdefault(name, (literal or _unescaped(escaped)).strip())
    located = [entry for entry in entries if entry.get("loc")]
    if root[2] == "sitemapindex":
        return Sitemap(sitemaps=tuple(entry["loc"] for entry in located))
    return Sitemap(
        pages=tuple(
            Listing(entry["loc"], _priority(entry.get("priority", "")), from_iso(entry.get("lastmod", "")))
            for entry in located
        )
    )


def _unpacked(content: bytes) -> bytes:
    """Names and content types both lie about gzip, so only the bytes are asked."""
    if not content.startswith(_GZIP_MAGIC):
        return content
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise BrokenSitemap("its compression is corrupt") from None
    if len(unpacked) > MAX_BYTES:
        raise BrokenSitemap(f"it unpacks to over {MAX_BYTES // MEGABYTE} MB")
    return unpacked


def _unescaped(text: str) -> str:
    # Only with the semicolon, or "?a=1&copy=2" would gain a copyright sign.
    return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)


def _priority(text: str) -> float:
    return min(float(text), 1.0) if re.fullmatch(r"\d*\.?\d+", text) else 0.5
