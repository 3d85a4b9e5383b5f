"""What an admin may have the server read: public hosts, those that are listed, and allowed folders."""

import hashlib
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from tempfile import NamedTemporaryFile
from typing import BinaryIO
from urllib.parse import parse_qs, urlsplit

from wellread.core.errors import Forbidden, ToolError, UsageError
from wellread.core.settings import Settings
from wellread.crawl import source_uri
from wellread.crawl.confinement import is_allowed
from wellread.crawl.spelling import local_path, repository
from wellread.store.uploads import FOLDER as UPLOADS
from wellread.web.guard import Guard, PrivateAddress

LONGEST_NAME = 200  # bytes
_PORTS = {"http": 80, "https": 443, "ssh": 22, "git": 9418, "postgres": 5432, "postgresql": 5432}
_OTHER_HOSTS = {"host", "hostaddr", "port", "service"}  # which a database's URL can name in its query


def check_source(spelling: str, settings: Settings) -> None:
    """A path is refused in the same words whether or not anything is there."""
    remote = repository(spelling)
    url = remote.url if remote else source_uri(spelling)
    if not url.startswith("file:"):
        _check_host(url if "://" in url else f"ssh://{url.replace(':', '/', 1)}", spelling, settings)
    elif not is_allowed(local_path(url), settings):
        raise Forbidden(
            "The server reads only paths under the setting source_folders, and never its library's home. "
            "Upload the files, or start a URL with https://."
        )


def upload_path(name: str, groups: Sequence[str], home: Path) -> Path:
    """Each set of groups has a folder, so that one group's file never takes the place of another's."""
    name = PureWindowsPath(name).name.strip()  # which knows both kinds of slash
    if name.strip(".") == "" or not name.isprintable() or len(name.encode()) > LONGEST_NAME:
        raise UsageError(f"An upload needs a file name of 1 to {LONGEST_NAME} printable characters.")
    digest = hashlib.sha256("\0".join(sorted(set(groups))).encode()).hexdigest()[:12]
    return home / UPLOADS / (digest if groups else "everyone") / name


def keep_upload(content: BinaryIO, path: Path) -> None:
    """Whole or not at all, since upkeep may be watching an earlier one of that name."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as part:
        try:
            shutil.copyfileobj(content, part)
            part.close()
            Path(part.name).replace(path)
        finally:
            Path(part.name).unlink(missing_ok=True)


def identity(path: Path) -> object:
    """It differs once another file has taken its place."""
    with suppress(FileNotFoundError):
        return (status := path.stat()).st_ino, status.st_mtime_ns
    return None


def has_namesake(path: Path) -> bool:
    return any((each / path.name).exists() for each in path.parent.parent.iterdir() if each != path.parent)


def discard_upload(uri: str, home: Path) -> None:
    if uri.startswith("file:") and (path := local_path(uri)).parent.parent == (home / UPLOADS).resolve():
        path.unlink(missing_ok=True)


def _check_host(url: str, spelling: str, settings: Settings) -> None:
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port or _PORTS.get(parts.scheme.partition("+")[0])
    except ValueError:
        host = port = None
    is_elsewhere = url.startswith("postgres") and _OTHER_HOSTS & parse_qs(spelling.partition("?")[2]).keys()
    if not (host and port) or is_elsewhere:
        raise UsageError("Give an http(s), git or postgresql URL with one host, right after its //.")
    try:
        Guard(settings.source_hosts).addresses(host, port)
    except PrivateAddress as error:
        raise Forbidden(str(error).replace("web_allow", "source_hosts")) from None
    except (ToolError, UsageError) as error:
        raise UsageError(str(error).replace("web_allow", "source_hosts")) from None
