import pytest

from tests.agent import office
from tests.agent.pool import GUIDE
from tests.fakes import ScriptedModel
from tests.web.engine import search_engine


@pytest.fixture
def asking(open_library, folder):
    def open_with(chat=None, **settings):
        library = open_library(chat, **settings)
        library.add(folder({"pool.md": GUIDE, "other.md": "Bread needs flour and water."}))
        return library

    return open_with


@pytest.fixture
def web():
    with search_engine(office.PAGES) as engine:
        yield engine


@pytest.fixture
def working(open_library, folder, web):
    """Opens a library of the office's files, with the web on, and a model that gives these replies."""

    def open_with(*replies, **settings):
        chat = ScriptedModel(*replies) if replies else None
        library = open_library(chat, **{"web_search": web.url, "web_allow": web.host, **settings})
        library.add(folder(office.FILES))
        library.chat = chat
        return library

    return open_with
