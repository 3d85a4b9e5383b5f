import os

import pytest

from tests.crawl.website import serving
from wellread import net


@pytest.fixture
def site():
    with serving() as website:
        yield website


@pytest.fixture
def other_site():
    with serving() as website:
        yield website


@pytest.fixture(autouse=True)
def quick_retries_and_no_logins(monkeypatch):
    monkeypatch.setattr(net.pacing, "FIRST_BACKOFF_SECONDS", 0.001)
    for name in [name for name in os.environ if name.startswith("WELLREAD_HEADERS")]:
        monkeypatch.delenv(name)
