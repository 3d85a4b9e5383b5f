"""Add a folder with no cluster, with one one-core Dask worker, and with two. Linux.

python benchmarks/cluster.py FOLDER [--rounds 3] [--db URL]

Everything runs on this machine. Each worker is bound to a core of its own, which it shares with the driver
and the scheduler once there is no other. The workers have loaded their model before the clock starts.
Shares are of processor time. With `--db`, each run gets a new database, whose time is in "the rest",
and vectors go into its graph row by row, as they do once a library is large.
"""

import argparse
import math
import os
import statistics
import subprocess
import sys
import time
import uuid
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import distributed
import psutil

from wellread import Library

ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--db", help="the URL of a PostgreSQL server on this machine")
    options = parser.parse_args()
    if options.db:
        mock.patch("wellread.store.shared.vector_index.REBUILD_SHARE", math.inf).start()
    seconds: dict[int, list[float]] = {0: [], 1: [], 2: []}
    for _ in range(options.rounds):
        for workers, taken in seconds.items():
            taken.append(run(options.folder, workers, options.db))
    ratios = [one / two for one, two in zip(seconds[1], seconds[2], strict=True)]
    print(f"two workers beside one: {statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})")
    print(
        f"two workers beside no cluster: {statistics.median(seconds[0]) / statistics.median(seconds[2]):.2f}"
    )


def run(folder: Path, workers: int, server: str | None) -> float:
    with (
        TemporaryDirectory() as scratch,
        cluster(workers, Path(scratch)) as (address, processes),
        database(server) as db,
    ):
        (warm := Path(scratch, "warm")).mkdir()
        for n in range(16):
            (warm / f"{n}.md").write_text(" ".join(f"Word {n} {at}." for at in range(3000)))
        with Library(warm / "home", cluster=address) as library:
            library.add(warm)
        parties = {"driver": [psutil.Process()], "scheduler": processes[:1], "workers": processes[1:]}
        with Library(home := Path(scratch, "home"), cluster=address, db=db) as library:
            library.add(warm / "0.md")
            stages = time_stages(library)
            before, machine, started = busy(parties), machine_busy(), time.perf_counter()
            report = library.add(folder)
            elapsed = time.perf_counter() - started
            spent = {name: after - before[name] for name, after in busy(parties).items()}
            spent["the rest"] = machine_busy() - machine - sum(spent.values())
        each = {
            name: f"{1000 * its / report.passages:.2f} ms ({its / sum(spent.values()):.0%})"
            for name, its in spent.items()
        }
        print(f"{workers} workers: {report.passages / elapsed:.0f} passages a second; for each, {each}")
        serial = {name: f"{1000 * its / report.passages:.2f} ms" for name, its in stages.items()}
        print(f"  one at a time: {serial}")
        print(f"  bytes for each of {report.passages:,}: {sizes(home, db, report.passages)}", flush=True)
    return elapsed


def time_stages(library: Library) -> Counter[str]:
    """Fills with the seconds of what no number of workers shortens."""
    stages, write = Counter[str](), library._catalog.write

    @contextmanager
    def clocked(name: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        stages[name] += time.perf_counter() - started

    @contextmanager
    def writing() -> Iterator[object]:
        with ExitStack() as clock, write() as db:
            clock.enter_context(clocked("write lock"))
            yield db

    library._catalog.write = writing
    library._keywords.catch_up = clocked("keywords")(library._keywords.catch_up)
    for method in ("catch_up", "size") if library._catalog.is_shared else ("catch_up",):
        setattr(library._vectors, method, clocked("vector index")(getattr(library._vectors, method)))
    return stages


def busy(parties: dict[str, list[psutil.Process]]) -> dict[str, float]:
    return {name: sum(sum(each.cpu_times()[:2]) for each in its) for name, its in parties.items()}


def machine_busy() -> float:
    times = psutil.cpu_times()
    return times.user + times.system


def sizes(home: Path, db: str | None, passages: int) -> dict[str, int]:
    parts = {
        "catalog": "catalog.sqlite",
        "keywords": "indexes/**/keywords-*/*",
        "vectors": "indexes/vectors-*/*/*",
    }
    found = {name: sum(file.stat().st_size for file in home.glob(pattern)) for name, pattern in parts.items()}
    if db:
        import psycopg

        with psycopg.connect(db) as connection:
            tables = dict(
                connection.execute("SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables")
            )
            [(graph,)] = connection.execute("SELECT pg_relation_size('wellread.passage_vectors_hnsw')")
        found |= {
            "vectors": tables.pop("passage_vectors") - graph,
            "hnsw": graph,
            "catalog": sum(tables.values()),
        }
    return {name: size // passages for name, size in found.items()}


@contextmanager
def database(server: str | None) -> Iterator[str | None]:
    if not server:
        yield None
        return
    import psycopg

    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {(name := f'wellread_{uuid.uuid4().hex}')}")
        try:
            yield f"{server.rpartition('/')[0]}/{name}"
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def cluster(workers: int, scratch: Path) -> Iterator[tuple[str | None, list[psutil.Process]]]:
    """The scheduler's address, and its process followed by the workers'."""
    if not workers:
        yield None, []
        return
    with ExitStack() as running:

        def start(role: str, *arguments: str) -> psutil.Process:
            command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *ON_LOOPBACK, *arguments]
            command += ["--scheduler-file", str(scratch / "scheduler.json")]
            process = running.enter_context(subprocess.Popen(command, cwd=scratch, stderr=subprocess.DEVNULL))
            running.callback(process.kill)
            return psutil.Process(process.pid)

        processes = [start("scheduler", "--port", "0")]
        for core in sorted(os.sched_getaffinity(0))[:workers]:
            processes.append(start("worker", "--nthreads", "1", "--no-nanny"))
            processes[-1].cpu_affinity([core])
        with distributed.Client(scheduler_file=str(scratch / "scheduler.json"), timeout=120) as client:
            client.wait_for_workers(workers)
            address = client.scheduler.address
        yield address, processes


if __name__ == "__main__":
    main()
