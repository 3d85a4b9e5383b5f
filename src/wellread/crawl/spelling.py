"""Tells paths, sites and repositories apart by how they are written, and gives each one spelling."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote, unquote_to_bytes, urlsplit

from wellread.core.arguments import query_text
from wellread.core.errors import SourceError
from wellread.crawl.urls import normalise

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
# Greedy, because people paste passwords without escaping them.
_CREDENTIALS = re.compile(r"(?<=://).*@", re.DOTALL)
_SCP_STYLE = re.compile(r"\w[\w.-]*@\w[\w.-]*:[^\s:]+")
_ON_A_FORGE = re.compile(
    r"(?:https?://(?:[^/]*@)?)?(?:www\.)?(?P<host>github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)"
    r"/(?P<name>(?:(?<=gitlab\.com/)(?:\w[\w.-]*/)+?|[\w.-]+/)[\w.][\w.-]*?)(?:\.git)?"
    r"(?:(?:/-)?/(?:tree|blob|src/branch|src)/(?P<ref>[^/?#]+)(?P<folder>/[^?#]*)?)?/?(?:\?.*)?",
    re.IGNORECASE,
)
_GIT_SCHEMES = {"git", "ssh", "git+ssh", "git+https", "git+http", "git+file"}


@dataclass(frozen=True, slots=True)
class Repository:
    """A git repository, or one folder of one of its branches."""

    url: str
    """What git clones."""
    ref: str = ""
    folder: str = ""
    login: str | None = field(default=None, repr=False, compare=False)

    @property
    def address(self) -> str:
        """The URL, spelled so that it cannot be taken for a site or a folder."""
        return f"git+{self.url}" if self.url.startswith(("http:", "https:", "file:")) else self.url

    @property
    def uri(self) -> str:
        part = f"{self.ref}:{self.folder}" if self.folder else self.ref
        return f"{self.address}#{part}" if part else self.address


def source_uri(spelling: str) -> str:
    """The one spelling of a source, whether or not it exists. It never holds credentials."""
    if not spelling.strip() or "\0" in spelling:
        raise SourceError(f"{spelling!r} is not a source; give a path, an http(s) URL or a git URL.")
    if remote := repository(spelling):
        return remote.uri
    if spelling.lower().startswith("file:"):
        return _resolved(local_path(spelling))
    if not _SCHEME.match(url := spelling.strip()):
        return _resolved(spelling)
    if not url.lower().startswith(("http:", "https:")):
        return _CREDENTIALS.sub("", url).partition("?")[0]
    if normal := normalise(url):
        return normal
    raise _malformed(url)


def document_uris(spelling: str) -> tuple[str, ...]:
    """What a user may mean by a document's URI or path, the likeliest first."""
    path, mark, fragment = spelling.partition("#")
    return query_text(spelling), source_uri(path or ".") + mark + quote(fragment, "=%"), source_uri(spelling)


def local_path(uri: str) -> Path:
    """The path that a `file:` URI names."""
    host, path = re.split(r"^(?://([^/]*))?", uri[len("file:") :], maxsplit=1)[1:]
    path = os.fsdecode(unquote_to_bytes(os.fsencode(path)))
    if host and host != "localhost":
        return Path(f"//{host}{path}")
    return Path(path.removeprefix("/") if os.name == "nt" else path)


def login_of(url: str) -> str | None:
    """The `user:password` written into a URL."""
    written = re.match(r"[^/]*//([^/?#]*)@", url)
    user, _, password = written[1].partition(":") if written else ("", "", "")
    return unquote(f"{user}:{password}") if written else None


def repository(spelling: str) -> Repository | None:
    """The repository that a URL names, if it names one. `#branch` or `#branch:folder` may follow it."""
    url, _, part = spelling.strip().partition("#")
    ref, _, folder = part.partition(":")
    folder = folder.strip("/")
    if _SCP_STYLE.fullmatch(url) and (url.startswith("git@") or url.rstrip("/").endswith(".git")):
        return Repository(url.rstrip("/"), ref, folder)
    if forge := _ON_A_FORGE.fullmatch(url.removeprefix("git+")):
        if forge["ref"]:
            ref, folder = unquote(forge["ref"]), unquote(forge["folder"] or "").strip("/")
        elif not url.startswith("git+") and not url.endswith(".git"):
            ref = folder = ""  # Copied from a browser, where the fragment is a heading of the README.
        clone = f"https://{forge['host'].lower()}/{forge['name']}"
        return Repository(clone, "" if ref == "HEAD" else ref, folder, login_of(url))
    scheme = url.partition("://")[0].lower() if _SCHEME.match(url) else None
    if scheme == "git+file":
        return Repository(_resolved(local_path(url[len("git+") :])), ref, folder)
    if scheme in _GIT_SCHEMES or (scheme in ("http", "https") and url.rstrip("/").endswith(".git")):
        return Repository(_clone_url(spelling.strip()), ref, folder, login_of(url))
    return None


def _clone_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        _ = parts.port
    except ValueError:
        raise _malformed(url) from None
    scheme = parts.scheme.removeprefix("git+")
    # An SSH user name is part of the address; over HTTP it is often a token.
    user = f"{parts.username}@" if scheme == "ssh" and parts.username else ""
    host = parts.netloc.rpartition("@")[2].lower()
    if not host or host.startswith("-") or user.startswith("-"):
        raise _malformed(url)
    return f"{scheme}://{user}{host}{parts.path.rstrip('/')}"


def real_path(path: str | Path) -> Path:
    # Path.expanduser raises on a name such as "~$notes.docx", and Path.resolve on a symlink loop.
    return Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111


def _resolved(path: str | Path) -> str:
    return real_path(path).as_uri()


def _malformed(url: str) -> SourceError:
    return SourceError(f"{_CREDENTIALS.sub('', url)} is not a valid URL; check its host and port.")
