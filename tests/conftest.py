import os
import threading
from contextlib import ExitStack, closing
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests import postgres
from tests.fakes import STRONG, ListTagger, WordEmbedder, WordReranker
from wellread import Library
from wellread.encoders.checker import NoChecker
from wellread.store.catalog import Catalog

BACKENDS = ["sqlite", "postgres"]


def pytest_addoption(parser):
    parser.addoption("--catalog", choices=BACKENDS, default="sqlite", help="for tests that name no backend")
    parser.addoption("--kills", type=int, default=6, help="how many times commands are killed, in all")


def pytest_generate_tests(metafunc):
    """`@pytest.mark.backends` runs a test on both, and `@pytest.mark.backends(NAME)` on that one."""
    if marker := metafunc.definition.get_closest_marker("backends"):
        metafunc.parametrize("backend", marker.args or BACKENDS)


@pytest.fixture(scope="session")
def shared_data():
    """The folder of public evaluation data, which is not part of the repository."""
    folder = os.environ.get("WELLREAD_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("set WELLREAD_TEST_DATA to the evaluation data folder to run this test")
    return Path(folder).resolve()


@pytest.fixture(autouse=True)
def _own_settings(monkeypatch, tmp_path):
    """No test sees the developer's settings or library."""
    for name in [name for name in os.environ if name.startswith("WELLREAD_")]:
        if name not in ("WELLREAD_TEST_DATA", "WELLREAD_CACHE", "WELLREAD_BROWSER", "WELLREAD_TEST_STRICT"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("WELLREAD_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="session")
def postgres_server():
    with postgres.running() as server:
        yield server


@pytest.fixture
def backend(request):
    return request.config.getoption("--catalog")


@pytest.fixture
def new_database(postgres_server):
    """Gives the URL of an empty one, in a server that has pgvector."""
    if not postgres_server.execute("SELECT 1 FROM pg_available_extensions WHERE name = 'vector'"):
        postgres.missing("needs pgvector, which conda-forge has")
    with ExitStack() as made:
        yield lambda options="": made.enter_context(postgres_server.database(options))


@pytest.fixture
def db_of(request, backend):
    """The setting `db` that goes with a home, on the test's backend."""
    new = request.getfixturevalue("new_database") if backend == "postgres" else lambda: None
    return cache(lambda home: new())


@pytest.fixture
def open_catalog(tmp_path, db_of):
    with ExitStack() as opened:
        yield lambda home="home": opened.enter_context(closing(Catalog(tmp_path / home, db_of(home))))


@pytest.fixture
def embedder():
    return WordEmbedder()


@pytest.fixture
def tagger():
    return ListTagger()


@pytest.fixture
def open_library(monkeypatch, tmp_path, embedder, tagger, db_of):
    """Opens the test's library with stand-in models."""
    with ExitStack() as opened:

        def open_one(chat=None, embedder=embedder, home="home", strong=None, reader=None, **settings):
            if strong:
                settings["strong_model"] = STRONG
            monkeypatch.setattr("wellread.library.parts.open_embedder", lambda *_: embedder)
            monkeypatch.setattr("wellread.library.parts.open_reranker", lambda *_: WordReranker())
            monkeypatch.setattr("wellread.library.parts.open_reader", lambda *_: reader)
            monkeypatch.setattr("wellread.library.parts.open_tagger", lambda *_: tagger)
            monkeypatch.setattr("wellread.library.parts.open_checker", lambda *_: NoChecker())
            monkeypatch.setattr(
                "wellread.library.parts.open_chat_model", lambda spec, *_: strong if spec == STRONG else chat
            )
            return opened.enter_context(Library(tmp_path / home, **{"db": db_of(home)} | settings))

        yield open_one


@pytest.fixture
def library(open_library):
    return open_library()


@pytest.fixture
def folder(tmp_path):
    """Writes files, given as a dictionary, into a folder."""

    def write(files, name="docs"):
        root = tmp_path / name
        root.mkdir(parents=True, exist_ok=True)
        for relative, content in files.items():
            path = root / relative
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return root

    return write


@pytest.fixture
def serve_folder():
    """Serves a folder on loopback. Gives its URL and the list of (path, status) that it has answered."""
    with ExitStack() as running:

        def serve(root):
            answered = []

            class Handler(SimpleHTTPRequestHandler):
                def log_request(self, code="-", size="-"):
                    answered.append((self.path, int(code)))

                def log_message(self, *_):
                    pass

            server = running.enter_context(
                ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=root))
            )
            threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
            running.callback(server.shutdown)
            return f"http://127.0.0.1:{server.server_port}/", answered

        yield serve
