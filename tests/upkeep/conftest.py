import zlib
from datetime import UTC, datetime, timedelta

import pytest

from tests.crawl.conftest import quick_retries_and_no_logins, site  # noqa: F401
from tests.crawl.website import page, tagged
from wellread.core.clock import running_on


class Clock:
    def __init__(self):
        self.ahead = timedelta()

    def __call__(self):
        return datetime.now(UTC) + self.ahead

    def wait(self, days=0, **more):
        self.ahead += timedelta(days, **more)


@pytest.fixture
def clock():
    with running_on(own := Clock()):
        yield own


@pytest.fixture
def publish(site):  # noqa: F811
    """Puts pages on the site, each with an ETag, and makes the start page link to all that it has."""

    def put(path, html):
        site.pages[path] = tagged(html, f'"{zlib.crc32(html.encode())}"')

    def publish_pages(linked=True, **texts):
        for name, text in texts.items():
            put(f"/{name}", text if text.startswith("<") else page(text))
        if linked:
            put("/", page("Welcome.", *(path for path in site.pages if path != "/")))
        site.requests.clear()

    return publish_pages
