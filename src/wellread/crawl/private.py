"""Headers for private sites. They come from the environment, and each goes to one host alone."""

import base64
import os
import re

from wellread.core.errors import UsageError
from wellread.crawl.spelling import login_of
from wellread.crawl.urls import normalise, origin_of

VARIABLE = "WELLREAD_HEADERS"
_LINE = re.compile(r"(?P<host>\S+)\s+(?P<name>[\w!#$%&'*+.^`|~-]+):\s*(?P<value>[^\x00-\x1f\x7f]+)", re.ASCII)


def remedy(url: str) -> str:
    return f'set {VARIABLE}="{origin_of(url).partition("://")[2]} Authorization: Bearer TOKEN"'


class PrivateHeaders:
    """Lines of `HOST Name: value`, from WELLREAD_HEADERS and any WELLREAD_HEADERS_* variable."""

    def __init__(self, start: str) -> None:
        self._by_origin: dict[str, dict[str, str]] = {}
        url = normalise(start) or ""
        # Only a crawl that the user began in the clear may send secrets in the clear.
        self._schemes = ["https://", "http://"] if url.startswith("http:") else ["https://"]
        for variable, lines in sorted(os.environ.items()):
            if variable == VARIABLE or variable.startswith(f"{VARIABLE}_"):
                for line in filter(str.strip, lines.splitlines()):
                    self._add_line(variable, line.strip())
        if login := login_of(start):
            token = base64.b64encode(login.encode()).decode()
            self._add(origin_of(url).partition("://")[2], "Authorization", f"Basic {token}")

    def for_url(self, url: str) -> dict[str, str]:
        normal = normalise(url) if self._by_origin else None
        return self._by_origin.get(origin_of(normal), {}) if normal else {}

    def _add_line(self, variable: str, line: str) -> None:
        parts = _LINE.fullmatch(line)
        if not parts or parts["host"].endswith(":") or not self._add(*parts.group("host", "name", "value")):
            raise UsageError(
                f"A line of {variable} is malformed; write 'docs.example.com Authorization: Bearer TOKEN'."
            )

    def _add(self, host: str, name: str, value: str) -> bool:
        spellings = [host] if "://" in host else [scheme + host for scheme in self._schemes]
        urls = [url for spelling in spellings if (url := normalise(spelling))]
        for url in urls:
            self._by_origin.setdefault(origin_of(url), {})[name.lower()] = value
        return bool(urls)
