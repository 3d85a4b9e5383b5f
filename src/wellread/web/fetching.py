"""A URL that a model or a remote caller chose, to a document."""

from dataclasses import replace
from urllib.parse import urldefrag, urlsplit

from wellread.convert import convert
from wellread.core.documents import Document
from wellread.core.errors import ToolError, Unreadable, WrongArguments
from wellread.core.settings import MEGABYTE, Settings
from wellread.core.sources import Resource
from wellread.crawl.limits import too_many_redirects
from wellread.crawl.urls import absolute, name_of, normalise
from wellread.net import Http, NetError, Reply, TooLarge, TooSlow, http_date
from wellread.web.deadline import within
from wellread.web.guard import Guard
from wellread.web.snippets import one_line
from wellread.web.transport import GuardedTransport

LARGEST_MB = 10
_LARGEST_UNPACKED_MB = 100
_WITHOUT_TEXT = ("audio/", "font/", "image/", "video/")
_LONGEST_QUOTE = 200


def fetch(url: str, settings: Settings) -> Document:
    url = url.strip()
    if not _is_fetchable(url):
        raise WrongArguments("Cannot fetch that; give a whole http(s) URL with no user name or password.")
    guard, seconds = Guard(settings.web_allow), settings.tool_seconds
    try:
        http = Http(connections=1, seconds=seconds, proxied=False, transport=lambda: GuardedTransport(guard))
        return _read(within(seconds, http, lambda http: _download(http, url, settings)), settings)
    except TooLarge:
        raise _failure(url, f"larger than {LARGEST_MB} MB", "add it to the library instead") from None
    except TooSlow as error:
        raise _failure(url, error, "try another page, or raise the setting tool_seconds") from None
    except NetError as error:
        raise _failure(url, error) from None
    except Unreadable as error:
        # A converter's remedy is for the owner of a file.
        raise _failure(url, str(error).partition("; ")[0]) from None


def _is_fetchable(url: str) -> bool:
    return url.isprintable() and normalise(url) is not None and "@" not in urlsplit(url).netloc


def _download(http: Http, url: str, settings: Settings) -> Resource:
    for _ in range(settings.max_redirects + 1):
        url = urldefrag(url).url
        reply = http.get(url, {}, max_bytes=LARGEST_MB * MEGABYTE, wanted=_may_have_text)
        if not reply.location:
            return _resource(url, reply)
        # `absolute` needs a base that has a path.
        url = absolute(normalise(url) or url, reply.location) or ""
        if not _is_fetchable(url):
            raise NetError("it redirects to a URL that has a login or is not http(s)")
    raise NetError(too_many_redirects(settings))


def _may_have_text(head: Reply) -> bool:
    return not (head.media_type or "").startswith(_WITHOUT_TEXT)


def _resource(url: str, reply: Reply) -> Resource:
    if not reply.ok:
        raise NetError(reply.status_line)
    if not _may_have_text(reply):
        raise Unreadable(f"{reply.media_type} is not text")
    modified_at = http_date(reply.headers.get("last-modified"))
    name = name_of(normalise(url) or url)
    return Resource(url, name, reply.content, reply.media_type, reply.charset, modified_at)


def _read(resource: Resource, settings: Settings) -> Document:
    """A file of many records gives one document too."""
    unpacked_mb = min(settings.max_unpacked_mb, _LARGEST_UNPACKED_MB)
    converted = convert(resource, replace(settings, ocr="never", max_unpacked_mb=unpacked_mb))
    documents = [each for each in converted if isinstance(each, Document)]
    if not any(document.markdown.strip() or document.tables for document in documents):
        raise Unreadable("it has no text, or shows it only in a browser")
    markdown = "\n\n".join(document.markdown for document in documents)
    return replace(documents[0], uri=resource.uri, markdown=markdown, record_id=None)


def _failure(url: str, cause: object, remedy: str = "try another page") -> ToolError:
    reason = one_line(str(cause)).rstrip(".")[:_LONGEST_QUOTE]
    return ToolError(f"Cannot fetch {url[:_LONGEST_QUOTE]} ({reason}); {remedy}.")
