import json
from datetime import UTC, datetime, timedelta

import pytest

from wellread.core.clock import running_on

FILES = {
    "gate.md": "# Gate\n\nThe gate code is 4417.",
    "bread.md": "# Bread\n\nBread needs flour and water.",
}
GATE = "What is the gate code?"


class Clock:
    """It starts at noon, and ticks when it is read, so no test meets midnight or two things at once."""

    def __init__(self):
        self.moment = datetime.now(UTC).replace(hour=12, minute=0)

    def __call__(self):
        self.moment += timedelta(milliseconds=1)
        return self.moment

    def wait(self, days=0, **more):
        self.moment += timedelta(days, **more)


@pytest.fixture(autouse=True)
def clock():
    with running_on(own := Clock()):
        yield own


@pytest.fixture
def stocked(open_library, folder):
    def open_with(chat=None, **settings):
        library = open_library(chat, **settings)
        library.add(folder(FILES))
        return library

    return open_with


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log.jsonl"


def logged(library, log, *events):
    """Closing the library waits for the log."""
    library.close()
    lines = [json.loads(line) for line in log.read_text().splitlines()]
    return [line for line in lines if line["event"] in (events or [line["event"]])]
