import pytest

from tests.server.serving import PATIENCE
from tests.server.web.visiting import Visitor, playwright
from wellread.core.settings import Settings
from wellread.crawl.browser import find_browser


@pytest.fixture(scope="package")
def chromium():
    """It ends with this package, since Playwright holds the thread's event loop until then."""
    if not (program := find_browser(Settings())):
        pytest.skip("the web app's tests need Chromium on PATH")
    playwright.expect.set_options(timeout=PATIENCE * 1000)
    with playwright.sync_playwright() as driver, driver.chromium.launch(executable_path=program) as browser:
        yield browser


@pytest.fixture
def visit(chromium, serve):  # it asks for `serve` so that the pages close before the servers do
    """Opens the app in a browser of its own. Any error in its console, as from the policy, fails the test."""
    visitors = []

    def open_app(running, place="", **device):
        context = chromium.new_context(reduced_motion="reduce", **device)
        context.set_default_timeout(PATIENCE * 1000)
        visitors.append(Visitor(context.new_page(), running.url))
        visitors[-1].go(place)
        return visitors[-1]

    yield open_app
    faults = [fault for visitor in visitors for fault in visitor.faults()]
    for visitor in visitors:
        visitor.page.context.close()
    assert faults == []
