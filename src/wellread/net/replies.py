"""A reply, and what its status and headers mean."""

from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http.client import responses

import httpx2

WORTH_RETRYING = {408, 429, 500, 502, 503, 504}
_REDIRECTS = {301, 302, 303, 307, 308}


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
        return self.status >= 500 or self.status in WORTH_RETRYING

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


def http_date(value: str | None) -> datetime | None:
    try:
        date = parsedate_to_datetime(value or "")
    except (ValueError, OverflowError):
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)
