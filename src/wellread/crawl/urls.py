"""One spelling for each URL."""

import re
from functools import lru_cache
from urllib.parse import quote, unquote, urljoin, urlsplit

_DEFAULT_PORTS = {"http": 80, "https": 443}
_ESCAPE = re.compile(r"%([0-9a-fA-F]{2})?")
_NEEDS_NO_ESCAPE = re.compile(r"[A-Za-z0-9._~!*'(),:@-]")
_SESSION_IN_PATH = re.compile(r";jsessionid=[^/]*", re.IGNORECASE)
_INDEX_PAGE = re.compile(r"/index\.(?:html?|php)$")
# Parameters that track a visitor, highlight words or re-sort a folder listing: the page is the same.
_IDLE_PARAMETER = re.compile(
    r"(?i:utm_\w+|gclid|fbclid|msclkid|mc_[ce]id|_ga|_gl|_hs\w+|phpsessid|jsessionid|sessionid|highlight)=.*"
    r"|C=[NMSD](?:;O=[AD])?|O=[AD]"
)
# Neighbouring pages share most of their links, so a few thousand recent ones give nearly every hit.
_CACHED_LINKS = 8192


def normalise(url: str) -> str | None:
    """An http(s) URL without credentials, fragment or idle parameters; None for anything else."""
    try:
        parts = urlsplit(url.strip())
        host, port = parts.hostname, parts.port
        if parts.scheme not in _DEFAULT_PORTS or not host or " " in host:
            return None
        host = f"[{host}]" if ":" in host else host.encode("idna").decode().rstrip(".")
        path = _without_dots(_escape(_SESSION_IN_PATH.sub("", parts.path).replace("\\", "/")))
        pairs = [
            _escape(pair) for pair in parts.query.split("&") if pair and not _IDLE_PARAMETER.fullmatch(pair)
        ]
    except ValueError:
        return None
    address = host if port in (None, _DEFAULT_PORTS[parts.scheme]) else f"{host}:{port}"
    query = "&".join(sorted(pairs, key=lambda pair: pair.partition("=")[0]))
    return f"{parts.scheme}://{address}{path}{'?' if query else ''}{query}"


def resolve(base: str, href: str) -> str | None:
    """Where a link on the page at `base`, which is normalised, leads."""
    href = href.partition("#")[0].strip()
    if not href:
        return base
    return _join(base if href[0] == "?" else folder_of(base), href)


@lru_cache(maxsize=_CACHED_LINKS)
def _join(base: str, href: str) -> str | None:
    try:
        return normalise(urljoin(base, href))
    except ValueError:
        return None


def absolute(base: str, href: str) -> str | None:
    """Where a link leads, spelled as it was written; None unless that is an http(s) URL."""
    return urljoin(base, href.strip()) if resolve(base, href) else None


def host_of(url: str) -> str:
    """The host and port, less any `www.`: what two URLs of one site have in common."""
    return url.split("/", 3)[2].removeprefix("www.")


def on_site_of(home: str, url: str) -> str:
    """The URL with the scheme and `www.` that `home` has, if that is all that parts their sites."""
    origin = origin_of(home)
    if url.startswith(f"{origin}/") or host_of(url) != host_of(home):
        return url
    return origin + url[len(origin_of(url)) :]


def origin_of(url: str) -> str:
    """The scheme, host and port."""
    return url[: _path_start(url)]


def path_of(url: str) -> str:
    return url[_path_start(url) :].partition("?")[0]


def folder_of(url: str) -> str:
    return url.partition("?")[0].rpartition("/")[0] + "/"


def name_of(url: str) -> str:
    """The last part of the path, unescaped. A folder's is empty."""
    return unquote(url.partition("?")[0].rpartition("/")[2])


def without_index(url: str) -> str:
    """The folder, for a URL that names the folder's index page."""
    return _INDEX_PAGE.sub("/", url)


def _path_start(url: str) -> int:
    return url.index("/", len("https://"))


def _escape(text: str) -> str:
    if "%" in text:
        text = _ESCAPE.sub(_plainest, text)
    return quote(text, safe="%/?!$&'()*+,;=:@", errors="surrogateescape")


def _plainest(escape: re.Match[str]) -> str:
    if not escape[1]:
        return "%25"
    character = chr(int(escape[1], 16))
    return character if _NEEDS_NO_ESCAPE.match(character) else escape[0].upper()


def _without_dots(path: str) -> str:
    if "/." not in path:
        return path or "/"
    kept: list[str] = []
    for segment in path.split("/")[1:]:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    if path.endswith(("/.", "/..")):
        kept.append("")
    return "/" + "/".join(kept)
