"""Whenever `add` is stopped, the library opens, holds only whole documents, and `add` finishes it."""

import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress

import pytest

from tests.cli.running import COMMAND, wellread
from wellread import Library

pytestmark = [pytest.mark.models, pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")]

FILES, PARTS = 80, 6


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


@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
@pytest.mark.parametrize(("table", "rows"), [("sources", 1), ("documents", 15), ("vectors", 1)])
def test_an_add_that_is_stopped_resumes(docs, tmp_path, how, table, rows):
    def with_default_interrupt():  # a test run in the background would otherwise pass on "ignore"
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        [*COMMAND, "add", str(docs)], stderr=subprocess.PIPE, text=True, preexec_fn=with_default_interrupt
    ) as adding:
        while adding.poll() is None and rows_in(tmp_path / "home", table) < rows:
            time.sleep(0.002)
        adding.send_signal(signal.Signals[how])
        _, complaints = adding.communicate(timeout=120)
    assert adding.returncode == (130 if how == "SIGINT" else -signal.SIGKILL)
    assert "Traceback" not in complaints
    check_whole_then_finish(docs)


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
