"""Rendering pages in headless Chromium, through Playwright."""

from __future__ import annotations

import asyncio
import shutil
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from wellread.core.errors import WellreadError, install_command
from wellread.core.settings import Settings
from wellread.crawl.limits import too_slow
from wellread.crawl.private import PrivateHeaders

if TYPE_CHECKING:
    from playwright import async_api

    from wellread.crawl.tab import Rendered

Result = TypeVar("Result")

_PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "msedge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
_QUIET_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
_CLOSING_SECONDS = 5


class NoBrowser(WellreadError):
    """Nothing can be rendered. The message is the remedy."""


class RenderFailed(WellreadError):
    """One page could not be rendered."""


def find_browser(settings: Settings) -> str | None:
    names = [str(Path(settings.browser).expanduser())] if settings.browser else _PROGRAMS
    return next(filter(None, map(shutil.which, names)), None)


class Browser:
    """Starts when first needed. Playwright is bound to one thread, so it runs on its own, for all workers."""

    def __init__(self, settings: Settings, private: PrivateHeaders) -> None:
        self._settings = settings
        self._private = private
        self._lock = threading.Lock()
        self._closed = False
        self._loop: asyncio.AbstractEventLoop | None = None
        self._launch: Future[async_api.Browser] | None = None
        self._playwright: async_api.Playwright | None = None

    def start(self) -> async_api.Browser:
        """Raises `NoBrowser` if there is none to start."""
        with self._lock:
            if self._launch is None:
                if find_spec("playwright") is None:
                    raise NoBrowser(f"run {install_command('browser')}, and install Chromium")
                self._launch = self._submit(self._launched())
        return self._launch.result()

    def render(self, url: str, html: bytes) -> Rendered:
        """The page at `url`, which the server gave as `html`, once its scripts have run."""
        browser = self.start()
        from wellread.crawl.tab import Tab

        tab = Tab(url, html, self._private, self._settings)
        with self._lock:
            rendering = self._submit(self._rendered(tab.render(browser)))
        return rendering.result()

    def close(self) -> None:
        with self._lock:
            self._closed = True
        if self._loop:
            with suppress(TimeoutError):
                asyncio.run_coroutine_threadsafe(self._stopped(), self._loop).result(_CLOSING_SECONDS)
            self._loop.call_soon_threadsafe(self._loop.stop)

    def _submit(self, work: Coroutine[Any, Any, Result]) -> Future[Result]:
        if self._closed:
            work.close()
            raise RenderFailed("cancelled")
        if self._loop is None:
            self._loop = asyncio.new_event_loop()
            threading.Thread(target=_run, args=(self._loop,), name="wellread-browser", daemon=True).start()
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    async def _launched(self) -> async_api.Browser:
        from playwright.async_api import Error, async_playwright

        program = find_browser(self._settings)
        if program is None and self._settings.browser:
            raise NoBrowser(f"correct the setting browser: there is no program {self._settings.browser}")
        self._playwright = await async_playwright().start()
        chromium = self._playwright.chromium
        if program is None and not Path(chromium.executable_path).exists():
            raise NoBrowser("install Chromium, and put it on PATH or name it in the setting browser")
        with suppress(Error):  # The sandbox is not to be had as root, nor in most containers.
            return await chromium.launch(executable_path=program, args=_QUIET_FLAGS, chromium_sandbox=True)
        try:
            return await chromium.launch(executable_path=program, args=_QUIET_FLAGS)
        except Error as error:
            cause = error.message.partition("\n")[0]
            raise NoBrowser(f"name a working Chromium in the setting browser ({cause})") from None

    async def _rendered(self, work: Coroutine[Any, Any, Rendered]) -> Rendered:
        from playwright.async_api import Error

        try:
            return await asyncio.wait_for(work, self._settings.page_seconds)
        except TimeoutError:
            raise RenderFailed(too_slow(self._settings)) from None
        except Error as error:
            cause = error.message.partition("\n")[0]
            raise RenderFailed(f"cannot be rendered ({cause}); try --render never") from None

    async def _stopped(self) -> None:
        if self._launch:
            await asyncio.gather(asyncio.wrap_future(self._launch), return_exceptions=True)
        if self._playwright:
            await self._playwright.stop()  # This ends the browser too.
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)


def _run(loop: asyncio.AbstractEventLoop) -> None:
    # Requests still in flight when a tab closes fail by design, and asyncio would print each of them.
    loop.set_exception_handler(lambda loop, context: None)
    loop.run_forever()
    loop.close()
