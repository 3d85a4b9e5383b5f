"""What an admin may have the server read: public hosts, those that are listed, and allowed folders."""

from urllib.parse import parse_qs, urlsplit

from wellread.core.errors import Forbidden, ToolError, UsageError
from wellread.core.settings import Settings
from wellread.crawl import source_uri
from wellread.crawl.confinement import is_allowed
from wellread.crawl.spelling import local_path, repository
from wellread.web.guard import Guard, PrivateAddress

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
