import pytest

from tests.agent.pool import GUIDE


@pytest.fixture
def asking(open_library, folder):
    def open_with(chat=None, **settings):
        library = open_library(chat, **settings)
        library.add(folder({"pool.md": GUIDE, "other.md": "Bread needs flour and water."}))
        return library

    return open_with
