"""Remakes web.png: the web app, answering in quotes from this project's own docs.

    python assets/make_web.py

It needs the browser extra, and Chromium on PATH.
"""

import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from wellread.crawl.browser import find_browser
from wellread.server.running import Server
from wellread.server.served import Served

ASSETS = Path(__file__).resolve().parent
EARLIER = ["Which formats can it read?", "How do I use a model from Ollama?"]
QUESTION, SELECTED = "Can two processes use one library?", "Several processes"
WIDTH, HEIGHT, SCALE = 1280, 780, 1.25
PATIENCE_MS = 120_000


def main() -> None:
    with tempfile.TemporaryDirectory() as home, Served(home, model="none") as library:
        if not (program := find_browser(library.settings)):
            sys.exit("No Chromium was found; install it, or set WELLREAD_BROWSER.")
        library.add(ASSETS.parent / "docs")
        for question in EARLIER:
            library.ask(question)
        server = Server(library, "127.0.0.1", 0)
        with server.running(), sync_playwright() as driver:
            browser = driver.chromium.launch(executable_path=program)
            page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT}, device_scale_factor=SCALE)
            photograph(page, server.url)


def photograph(page: Page, url: str) -> None:
    page.set_default_timeout(PATIENCE_MS)
    page.goto(url)
    page.get_by_label("Question").fill(QUESTION)
    page.keyboard.press("Enter")
    turn = page.get_by_role("article")
    turn.locator(".claim", has_text=SELECTED).first.click()
    turn.locator("summary").click()
    page.locator(".evidence mark").first.wait_for()
    turn.evaluate("(turn) => turn.scrollIntoView()")
    page.mouse.move(0, 0)
    page.screenshot(path=ASSETS / "web.png", animations="disabled")


if __name__ == "__main__":
    main()
