import pytest

from tests.server.serving import PATIENCE
from tests.server.web.visiting import DESKTOP, Visitor, playwright
from wellread.core.settings import Settings
from wellread.crawl.browser import find_browser


@pytest.fixture(scope="package")
def tab():
    """Shared, as a new one takes a second. It ends with the package, since it holds the event loop."""
    if not (program := find_browser(Settings())):
        pytest.skip("the web app's tests need Chromium on PATH")
    playwright.expect.set_options(timeout=PATIENCE * 1000)
    with playwright.sync_playwright() as driver, driver.chromium.launch(executable_path=program) as browser:
        page = browser.new_page(reduced_motion="reduce")
        page.set_default_timeout(PATIENCE * 1000)
        yield page


@pytest.fixture
def visit(tab, serve):  # it asks for `serve` so that the page is left before the server stops
    """Opens the app. Any error in the console, as from a breach of the policy, fails the test."""
    visitor = Visitor(tab)

    def open_app(running, place="", *, screen=DESKTOP, scheme="light"):
        tab.set_viewport_size(screen)
        tab.emulate_media(color_scheme=scheme)
        visitor.url = running.url
        visitor.go(place)
        return visitor

    yield open_app
    assert visitor.leave() == []
