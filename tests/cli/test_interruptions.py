"""Whenever `add` is stopped, the library opens, holds only whole documents, and `add` finishes it."""

import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress

import pytest

from tests.cli.running import wellread
from wellread import Library

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

FILES, PARTS = 80, 6

# The real command, except that it cannot finish before the signal comes.
ADD_THEN_WAIT = """
import time
from wellread import Library, cli

def add_then_wait(*arguments, add=Library.add, **options):
    add(*arguments, **options)
    time.sleep(3600)

Library.add = add_then_wait
cli.main()
"""

# The real command line, with a command that meets Ctrl-C in the way that the test says.
UNLUCKY = """
import logging, signal, sys, time
from wellread import SourceError, cli
from wellread.cli import app, interrupts

def press():
    signal.raise_signal(signal.SIGINT)

def caught(then=lambda: None):
    try:
        press()
    except KeyboardInterrupt:
        then()

def fail(kind):
    raise kind("It broke.")

class Doomed:
    def __del__(self):
        press()

name, script = sys.argv[1], sys.argv.pop()
commands = app.build_app()
commands.command(name)(lambda: exec(script))
app.build_app = lambda: commands
cli.main()
"""


def started(script, *arguments):
    def with_default_interrupt():  # a test run in the background would otherwise pass on "ignore"
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=with_default_interrupt)


def ending(process):
    """Its status and stderr."""
    try:
        _, complaints = process.communicate(timeout=300)
    finally:
        process.kill()
    return process.returncode, complaints


@pytest.fixture
def docs(folder):
    def page(n):
        return "\n\n".join(
            f"## Part {part}\n\nWidget w{n} has part {part}. {'More words. ' * 6}" for part in range(PARTS)
        )

    return folder({f"{n}.md": page(n) for n in range(FILES)})


def rows_in(home, table):
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect(f"file:{home}/catalog.sqlite?mode=ro", uri=True)) as db,
    ):
        return db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
    return 0


def check_whole_then_finish(docs):
    with Library() as library:
        before = library.status()
        assert before.passages == before.documents * PARTS
        assert len(library.search("widget", k=1000, mode="keyword")) == before.passages
        report = library.add(docs)
        assert (report.added, report.unchanged) == (FILES - before.documents, before.documents)
        assert report.embedded == before.unembedded + report.added * PARTS
        assert [check for check in library.doctor() if not check.ok] == []


@pytest.mark.models
@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
@pytest.mark.parametrize(("table", "rows"), [("sources", 1), ("documents", 15), ("vectors", 1)])
def test_an_add_that_is_stopped_resumes(docs, tmp_path, how, table, rows):
    with started(ADD_THEN_WAIT, "add", docs) as adding:
        while adding.poll() is None and rows_in(tmp_path / "home", table) < rows:
            time.sleep(0.002)
        adding.send_signal(signal.Signals[how])
        status, complaints = ending(adding)
    assert status == (130 if how == "SIGINT" else -signal.SIGKILL), complaints
    assert "Traceback" not in complaints, complaints
    check_whole_then_finish(docs)


@pytest.mark.parametrize(
    "script",
    [
        pytest.param("caught(lambda: fail(AssertionError))", id="clean-up fails"),
        pytest.param("caught(); fail(SourceError)", id="replaced"),
        pytest.param("caught(lambda: logging.getLogger('pool').exception('Cannot reset'))", id="logged"),
        pytest.param("Doomed()", id="in a destructor"),
        pytest.param("interrupts.REPEAT_SECONDS = 0.5; caught(); time.sleep(3600)", id="swallowed"),
    ],
)
def test_whatever_comes_of_ctrl_c_is_a_quiet_exit(script):
    with started(UNLUCKY, "work", script) as process:
        assert ending(process) == (130, "")


@pytest.mark.parametrize(
    ("script", "end"),
    [
        ("caught()", (0, "")),
        ("caught(); fail(SourceError)", (1, "It broke.\n")),
        ("caught(lambda: fail(AssertionError))", (130, "")),
    ],
)
def test_chat_outlives_a_ctrl_c_that_it_catches(script, end):
    with started(UNLUCKY, "chat", script) as process:
        assert ending(process) == end


@pytest.mark.models
def test_a_disk_that_fills_gets_one_line_and_loses_nothing(docs, folder):
    import resource

    with Library(folder({}, "warm")) as library:  # the limit below must not meet a model's download
        library.add(docs / "0.md")

    def with_little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000))

    done = wellread("add", docs, preexec_fn=with_little_room)
    assert done.returncode == 1
    assert "free some space" in done.stderr.splitlines()[-1]
    check_whole_then_finish(docs)
