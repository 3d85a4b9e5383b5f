"""Real commands, with the real embedder, are cut off at seeded moments. `--kills 100` is the whole run."""

import math
import random
import signal
import subprocess
import sys
import time
from contextlib import suppress
from itertools import count, cycle, islice, product

import pytest

from tests import cluster
from tests.conftest import BACKENDS
from tests.faults import corpus
from wellread import Library

pytestmark = pytest.mark.models

LOADED = "import wellread.cli, wellread.library; print(flush=True); wellread.cli.main()"
SETTINGS = {"model": "none", "reranker": "none"}


def pytest_generate_tests(metafunc):
    kills = metafunc.config.getoption("--kills")
    if "command" in metafunc.fixturenames:
        cases = islice(cycle(product(["add", "refresh", "import"], BACKENDS)), kills)
        metafunc.parametrize(("command", "backend", "seed"), [(*case, n) for n, case in enumerate(cases)])
    elif "seed" in metafunc.fixturenames:
        metafunc.parametrize(
            "seed", range(max(3 if "postgres_server" in metafunc.fixturenames else 1, kills // 10))
        )


class World:
    """The folder at its second edition, and what undisturbed libraries make of it."""

    def __init__(self, root):
        self.docs, self.archives = root / "docs", [root / "old.zip", root / "new.zip"]
        self._whole, self._spans = [], {}
        for edition, archive in enumerate(self.archives):
            corpus.write(self.docs, edition)
            with Library(root / f"{edition}", **SETTINGS) as library:
                library.add(self.docs)
                library.export(archive)
                self.undisturbed = corpus.everything(library)
            # A page is also whole before the frame that it shares with the others is known.
            with (
                Library(root / f"{edition}-framed", **SETTINGS) as framed,
                pytest.MonkeyPatch.context() as patch,
            ):
                patch.setattr("wellread.ingest.furniture.learn_furniture", lambda _: frozenset())
                framed.add(self.docs)
                self._whole += [self.undisturbed["documents"], corpus.documents(framed)]
        assert self._whole[-1] != self._whole[-2] and not self.undisturbed["faults"]

    def start(self, command, home, db, *more):
        """Returns once the command has loaded, and is about to open its library."""
        if command == "refresh":
            with Library(home, db=db, **SETTINGS) as library:
                library.import_archive(self.archives[0])
        target = {"add": [self.docs], "import": [self.archives[1]], "refresh": []}[command]
        arguments = [command, *target, "--home", home, "--db", db or "", *more]
        process = subprocess.Popen([sys.executable, "-c", LOADED, *arguments], stdout=subprocess.PIPE)
        process.stdout.readline()
        return process

    def disturb(self, name, seed, begin, blow):
        """`blow` falls at a seeded share of the work's time. If it misses the work, that is begun anew."""
        share = random.Random(seed).random()
        while True:
            process, place = begin()
            with process:
                started = time.monotonic()
                with suppress(subprocess.TimeoutExpired):
                    process.wait(share * self._spans[name] if name in self._spans else 600)
                if process.returncode is None and blow(process):
                    return process.wait(600), place
            assert process.returncode == 0
            self._spans[name] = min(time.monotonic() - started, 0.95 * self._spans.get(name, math.inf))

    def check(self, command, home, db):
        with Library(home, db=db, **SETTINGS) as library:
            assert library.doctor()[0].ok
            held = corpus.documents(library)
            assert all(any(each.get(uri) == its for each in self._whole) for uri, its in held.items())
            assert command != "import" or held in ({}, self.undisturbed["documents"])
            {
                "add": lambda: library.add(self.docs),
                "refresh": library.refresh,
                "import": lambda: library.import_archive(self.archives[1]),
            }[command]()
            assert corpus.everything(library) == self.undisturbed


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    return World(tmp_path_factory.mktemp("world"))


@pytest.fixture
def begin(world, tmp_path, db_of):
    """Starts a command on a new library."""
    names = (f"home-{n}" for n in count())

    def start(command, *more):
        place = tmp_path / (name := next(names)), db_of(name)
        return world.start(command, *place, *more), place

    return start


def test_a_killed_command_leaves_whole_documents_and_its_rerun_ends_as_if_undisturbed(
    world, begin, command, backend, seed
):
    def kill(process):
        process.kill()
        return process.wait() == -signal.SIGKILL

    _, place = world.disturb((command, backend), seed, lambda: begin(command), kill)
    world.check(command, *place)


@pytest.mark.backends("postgres")
def test_a_command_outlives_a_crash_of_postgres(world, begin, postgres_server, seed):
    def crash(process):
        postgres_server.stop()
        is_at_work = process.poll() is None
        postgres_server.start()
        return is_at_work

    command = ["add", "refresh", "import"][seed % 3]
    status, place = world.disturb((command, "postgres"), seed, lambda: begin(command), crash)
    assert status == 0
    world.check(command, *place)


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    with cluster.running(tmp_path_factory.mktemp("dask")) as running:
        running.workers = [running.worker()]
        yield running


def test_a_killed_workers_documents_are_done_by_another(world, begin, dask, seed):
    def kill_the_busy_one(process):
        while not any(dask.client.processing().values()):
            if process.poll() is not None:
                return False
            time.sleep(0.01)
        dask.workers.pop().kill()
        dask.workers.append(dask.worker())
        return True

    dask.client.wait_for_workers(1, timeout=120)
    status, (home, db) = world.disturb(
        "cluster", seed, lambda: begin("add", "--cluster", dask.address), kill_the_busy_one
    )
    assert status == 0
    with Library(home, db=db, **SETTINGS) as library:
        assert corpus.everything(library) == world.undisturbed
