"""Where a page's links lead."""

from urllib.parse import urljoin, urlsplit

_SCHEMES = ("http:", "https:", "file:", "ftp:", "mailto:")
_ESCAPES = str.maketrans(
    {" ": "%20", "(": "%28", ")": "%29", "<": "%3C", ">": "%3E", "|": "%7C", "`": "%60", "\\": "%5C"}
    | dict.fromkeys("\n\r\t", "")
)


class Addresses:
    """Makes links absolute, and safe to write between Markdown's parentheses."""

    def __init__(self, uri: str | None, base: str | None = None) -> None:
        page = (uri or "").partition("#")[0]
        self._base = _joined(page, base or "") or page
        self._known: dict[str, str | None] = {}
        self._page = page.translate(_ESCAPES)
        self._site = _site(self._page)

    def resolve(self, reference: str) -> str | None:
        """The absolute address, or `None` for a script, inline data or a malformed reference."""
        path, mark, fragment = reference.strip().partition("#")
        # Joining is slow, and a page's links differ mostly in their fragments.
        if path not in self._known:
            address = _joined(self._base, path)
            usable = address.lower().startswith(_SCHEMES)
            self._known[path] = address.translate(_ESCAPES) if usable else None
        target = self._known[path]
        return f"{target}{mark}{fragment.translate(_ESCAPES)}" if target and fragment else target

    def is_on_page(self, address: str) -> bool:
        return address.partition("#")[0] == self._page

    def is_on_site(self, address: str) -> bool:
        return _site(address) == self._site


def _joined(base: str, reference: str) -> str:
    try:
        return urljoin(base, reference)
    except ValueError:
        return ""


def _site(address: str) -> str:
    try:
        return urlsplit(address).netloc.lower()
    except ValueError:
        return ""
