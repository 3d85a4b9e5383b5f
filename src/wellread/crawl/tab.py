"""One page in the browser: what it may request, and when it is done."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass

from playwright.async_api import Browser, Error, Page, Request, Route

from wellread.core.settings import Settings
from wellread.crawl.private import PrivateHeaders
from wellread.crawl.urls import absolute, normalise
from wellread.net import USER_AGENT

_NOT_TEXT = {"image", "media", "font", "ping", "eventsource"}
_SECRET = {"authorization", "cookie"}
_POLL_SECONDS = 0.1
# A page is done once its text and its requests have been still this long; longer if it is almost empty.
_STILL_SECONDS = 0.5
_STILL_SECONDS_WHEN_SPARSE = 3.0
_SPARSE_CHARACTERS = 40
# A page that polls or animates is never still.
_MOST_SETTLING_SECONDS = 10.0


@dataclass(frozen=True, slots=True)
class Rendered:
    html: str = ""
    is_blank: bool = False
    left_for: str | None = None
    """Where a script sent the visitor instead. The crawl decides whether to go there."""


class Tab:
    def __init__(self, url: str, html: bytes, private: PrivateHeaders, settings: Settings) -> None:
        self._url = url
        self._html = html
        self._private = private
        self._settings = settings
        self._left_for: str | None = None
        self._in_flight: set[Request] = set()

    async def render(self, browser: Browser) -> Rendered:
        # A service worker's requests would bypass the route, and so the rule on private headers.
        context = await browser.new_context(
            user_agent=USER_AGENT, service_workers="block", accept_downloads=False
        )
        try:
            page = await context.new_page()
            page.on("request", lambda request: self._in_flight.add(request))
            page.on("requestfinished", lambda request: self._in_flight.discard(request))
            page.on("requestfailed", lambda request: self._in_flight.discard(request))
            await context.route("**/*", lambda route: self._route(route, page))
            reply = await page.goto(self._url, wait_until="commit", timeout=0)
            if reply and not reply.ok:
                raise Error(f"it answers HTTP {reply.status} to the browser")
            if reply and normalise(reply.url) != self._url:
                return Rendered(left_for=normalise(reply.url))
            text = await self._settled_text(page)
            if self._left_for:
                return Rendered(left_for=self._left_for)
            return Rendered(await page.content(), is_blank=not text.strip())
        finally:
            await context.close()

    async def _settled_text(self, page: Page) -> str:
        text = ""
        began = still_since = time.monotonic()
        patience = min(_MOST_SETTLING_SECONDS, self._settings.page_seconds / 2)
        while not self._left_for:
            await asyncio.sleep(_POLL_SECONDS)
            before, text = text, await page.evaluate("document.body?.innerText ?? ''")
            now, sparse = time.monotonic(), len(text) < _SPARSE_CHARACTERS
            if text != before or self._in_flight:
                still_since = now
            if now - still_since >= (_STILL_SECONDS_WHEN_SPARSE if sparse else _STILL_SECONDS):
                break
            if now - began >= patience and not (sparse and self._in_flight):
                break
        return text

    async def _route(self, route: Route, page: Page) -> None:
        request = route.request
        with suppress(Error):  # The tab may close while a request is on its way.
            if request.is_navigation_request():
                await self._navigate(route, page)
            elif request.resource_type in _NOT_TEXT:
                await route.abort()
            elif self._private.for_url(request.url):
                await self._fetch_privately(route)
            else:
                await route.continue_()

    async def _navigate(self, route: Route, page: Page) -> None:
        target = normalise(route.request.url)
        is_main = route.request.frame == page.main_frame
        if is_main and target == self._url:
            await self._load(route)
            return
        if is_main:
            self._left_for = target
        await route.fulfill(status=204)  # No content: the browser stays where it is.

    async def _load(self, route: Route) -> None:
        # Chromium takes a page that is handed to it for a public one, and keeps it from other intranet hosts.
        # So it asks for the page itself, unless that needs private headers.
        if self._private.for_url(self._url):
            await route.fulfill(body=self._html, content_type="text/html; charset=utf-8")
        else:
            await route.continue_()

    async def _fetch_privately(self, route: Route) -> None:
        """Redirects are followed here, since the browser would carry added headers to any host."""
        url = route.request.url
        for _ in range(self._settings.max_redirects + 1):
            private = self._private.for_url(url)
            public = {name: value for name, value in route.request.headers.items() if name not in _SECRET}
            headers = (route.request.headers | private) if private else public
            try:
                reply = await route.fetch(url=url, headers=headers, max_redirects=0)
            except Error:
                break
            location = reply.headers.get("location") if 300 <= reply.status < 400 else None
            if not location:
                await route.fulfill(response=reply)
                return
            if (target := absolute(url, location)) is None:
                break
            url = target
        await route.abort()
