"""Asking for one URL, and saying what came of it. This runs on worker threads."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from email.message import Message

from wellread.core.settings import MEGABYTE, Settings
from wellread.core.sources import Remembered, Resource, Skipped, SourceOptions, Visit
from wellread.crawl.browser import Browser, NoBrowser, RenderFailed
from wellread.crawl.client import Client, TooManyRedirects
from wellread.crawl.editions import edition_label
from wellread.crawl.frontier import Link
from wellread.crawl.limits import too_large, too_slow
from wellread.crawl.logins import is_login_redirect, is_named_login
from wellread.crawl.page import as_utf8, digest, is_html, markdown_links, robots_marks, scan_html
from wellread.crawl.shells import Filling
from wellread.crawl.urls import name_of, normalise, on_site_of, resolve
from wellread.net import NetError, Reply, TooLarge, TooSlow, http_date

_ACCEPT = "text/html,application/xhtml+xml,*/*;q=0.8"
_ASSET_TYPES = ("text/css", "text/javascript", "application/javascript", "application/x-javascript", "font/")
_FEED_TYPES = ("application/rss+xml", "application/atom+xml")
_GONE = {404, 410}
_REFUSED = {401, 403}
DEAD_LINK = "dead link"


@dataclass(frozen=True, slots=True)
class Page:
    visit: Visit
    resource: Resource | None = None
    """None if the page is as it was when stored, or is an empty shell."""
    needs_browser: str | None = None
    """For a page that scripts would fill, what would get it rendered."""


@dataclass(frozen=True, slots=True)
class Moved:
    target: str


@dataclass(frozen=True, slots=True)
class Trouble:
    reason: str
    is_refusal: bool = False
    is_lasting: bool = False
    """It is how the site is, so it does not cast doubt on the rest of the crawl."""
    is_outage: bool = False
    """The whole site may be down."""


Outcome = Page | Moved | Skipped | Trouble
_LEADS_TO_A_LOGIN = Trouble("leads to a login page", is_refusal=True)


@dataclass(frozen=True, slots=True)
class Visitor:
    client: Client
    browser: Browser
    options: SourceOptions
    settings: Settings
    wants: Callable[[str], bool]
    images: bool

    def visit(self, link: Link, remembered: Remembered | None) -> Outcome:
        if remembered and remembered.current:
            return Page(remembered.visit)
        validators = self._validators(link, remembered.visit) if remembered else {}
        try:
            reply = self.client.get(
                link.url,
                max_bytes=self.settings.max_file_mb * MEGABYTE,
                headers={"Accept": _ACCEPT, **validators},
                follows=lambda target: _is_respelling(link, target),
                wanted=lambda head: not self._reason_to_skip(link, head),
            )
        except TooLarge:
            return Trouble(too_large(self.settings), is_lasting=True)
        except TooManyRedirects as error:
            return Trouble(str(error), is_lasting=True)
        except TooSlow:
            return Trouble(too_slow(self.settings), is_outage=True)
        except NetError as error:
            return Trouble(f"cannot be fetched ({error}); try again later", is_outage=True)
        if reply.status == 304 and remembered and validators:
            return Page(remembered.visit)
        outcome = self._read(link, reply) if reply.ok else _unsuccessful(link.url, reply)
        is_shut = (
            isinstance(outcome, Moved) and is_named_login(outcome.target) and not is_named_login(link.url)
        )
        return _LEADS_TO_A_LOGIN if remembered and is_shut else outcome

    def _validators(self, link: Link, visit: Visit) -> dict[str, str]:
        """None, if what is stored would be out of date even though the bytes are not."""
        lacks_texts = bool(self.options.topic and visit.links and not visit.link_texts)
        if lacks_texts or visit.label != link.label or self.options.render == "always":
            return {}
        validators = {"If-None-Match": visit.etag, "If-Modified-Since": visit.last_modified}
        return {name: value for name, value in validators.items() if value}

    def _reason_to_skip(self, link: Link, head: Reply) -> str | None:
        """Judged from the headers, so that the body need not be downloaded."""
        media_type = head.media_type or ""
        if link.depth == 0:
            return None
        if is_html(b"", media_type):
            return DEAD_LINK if link.is_figure else None
        if media_type.startswith(_ASSET_TYPES + _FEED_TYPES) or link.url.endswith((".css", ".js", ".map")):
            return "site asset"
        unreadable = ("video/", "audio/") if self.images else ("video/", "audio/", "image/")
        if media_type.startswith(unreadable) or not self.wants(_name(link.url, head)):
            return "unsupported type"
        return None

    def _read(self, link: Link, reply: Reply) -> Outcome:
        if reason := self._reason_to_skip(link, reply):
            return Skipped(link.url, reason)
        modified_at = http_date(reply.headers.get("last-modified"))
        resource = Resource(
            link.url,
            _name(link.url, reply),
            reply.content,
            reply.media_type,
            reply.charset,
            modified_at,
            link.label,
        )
        if is_html(reply.content, reply.media_type):
            return self._read_html(replace(resource, label=edition_label(link.url)), reply)
        is_markdown = resource.name.endswith((".md", ".mdx", "llms.txt"))
        links = markdown_links(link.url, reply.content.decode(errors="replace")) if is_markdown else {}
        texts = tuple(links.values()) if self.options.topic else ()
        visit = Visit(links=tuple(links), link_texts=texts, label=link.label, digest=digest(reply.content))
        return _page(resource, visit, reply)

    def _read_html(self, resource: Resource, reply: Reply) -> Outcome:
        url, render, with_texts = resource.uri, self.options.render, bool(self.options.topic)
        scan = scan_html(url, resource.content, resource.charset, with_texts=with_texts)
        if scan.forwards_to:
            return _moved(url, scan.forwards_to)
        if render != "always" and scan.filling is Filling.ALL:
            if scan.says_not_found:
                return Skipped(url, DEAD_LINK)
            return _page(resource, scan.visit, reply)
        unrendered = replace(resource, visit=scan.visit) if scan.filling is Filling.SOME else None
        if render == "never":
            return Page(scan.visit, unrendered, needs_browser="use --render auto")
        try:
            rendered = self.browser.render(url, as_utf8(resource.content, resource.charset))
        except NoBrowser as error:
            return Page(scan.visit, unrendered, needs_browser=str(error))
        except RenderFailed as error:
            return Trouble(str(error))
        if rendered.left_for:
            return _moved(url, rendered.left_for)
        content = rendered.html.encode(errors="replace")
        scan = scan_html(url, content, "utf-8", with_texts=with_texts)
        if scan.says_not_found:
            return Skipped(url, DEAD_LINK)
        if rendered.is_blank and not scan.visit.links:
            return Trouble("stays empty even in a browser; check that its scripts load")
        # No validators are kept: a shell stays the same while the data that fills it changes.
        return Page(scan.visit, replace(resource, content=content, charset="utf-8", visit=scan.visit))


def _is_respelling(link: Link, target: str) -> bool:
    """The crawl follows redirects itself, save those that it would take for the same URL again."""
    url = normalise(target) or ""
    return url == link.url or (link.depth > 0 and on_site_of(link.url, url) == link.url)


def _moved(url: str, target: str) -> Outcome:
    return _LEADS_TO_A_LOGIN if is_login_redirect(url, target) else Moved(target)


def _page(resource: Resource, visit: Visit, reply: Reply) -> Page:
    visit = replace(
        visit,
        etag=reply.headers.get("etag"),
        last_modified=reply.headers.get("last-modified"),
        marks=(*visit.marks, *robots_marks(reply.headers.get("x-robots-tag", ""))),
    )
    return Page(visit, replace(resource, visit=visit))


def _unsuccessful(url: str, reply: Reply) -> Outcome:
    if reply.location:
        target = resolve(url, reply.location)
        return _moved(url, target) if target else Skipped(url, DEAD_LINK)
    if reply.status in _GONE:
        return Skipped(url, DEAD_LINK)
    if reply.is_outage:
        # A 500 is one page's own fault more often than the site's.
        return Trouble(f"answers {reply.status_line}; try again later", is_outage=reply.status != 500)
    return Trouble(f"answers {reply.status_line}", is_refusal=reply.status in _REFUSED)


def _name(url: str, reply: Reply) -> str:
    if disposition := reply.headers.get("content-disposition"):
        message = Message()
        message["content-disposition"] = disposition
        if filename := message.get_filename():
            return filename.replace("\\", "/").rpartition("/")[2]
    return (
        name_of(url) or name_of(url.partition("?")[0].rstrip("/") if url.count("/") > 3 else url) or "index"
    )
