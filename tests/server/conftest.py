import threading
from contextlib import ExitStack

import pytest

from tests.server.serving import Running
from wellread.core.errors import OutOfTime
from wellread.llm import Completed
from wellread.server.running import Server
from wellread.server.served import Served

GUIDE = {
    "leave.md": "# Leave policy\n\nThe policy is the same in every office.\n\n"
    "Staff get 25 days of annual leave.\n\nAsk your manager first.\n",
    "van.md": "# Van\n\nIt is parked outside.\n\n## Load\n\nThe van carries 800 kg.\n",
}


@pytest.fixture
def serve(open_library, tmp_path, db_of):
    """Serves the test's library on loopback, with stand-in models."""
    with ExitStack() as running:

        def start(chat=None, host="127.0.0.1", home="home", **settings):
            open_library(chat)
            library = running.enter_context(Served(tmp_path / home, db=db_of("home"), **settings))
            server = Server(library, host, 0)
            running.enter_context(server.running())
            return Running(library, server, running)

        yield start


@pytest.fixture
def guide(folder):
    return folder(GUIDE)


@pytest.fixture
def served(serve, guide):
    """A library of two documents, with no tokens."""
    running = serve()
    running.library.add(guide)
    return running


class HeldModel:
    """Writes nothing until it is let go, or cancelled."""

    name = "held"

    def __init__(self):
        self.begun, self.cancelled = threading.Semaphore(0), threading.Semaphore(0)
        self.let_go = threading.Event()

    def stream(self, messages, max_tokens, *, deadline, **_):
        self.begun.release()
        while not self.let_go.wait(0.01):
            if deadline.cancelled.is_set():
                self.cancelled.release()
                raise OutOfTime("It was cancelled.")
        yield "Staff get 25 days of annual leave. [1]"
        yield Completed(1, 1, False)

    def close(self):
        self.let_go.set()


@pytest.fixture
def held():
    return HeldModel()
