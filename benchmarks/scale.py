"""Times search in large synthetic libraries against one float32 NumPy scan of the same vectors.

The text and the vectors are synthetic: see synthetic.py. A search is a whole `Library.search` with no
reranker. Its query's vector is given, so the embedder's time and memory are left out, as they are from
the scan. The scan's vectors are in memory, so searches are timed twice: with the system's file cache as it
happens to be, and after the library's files have been read into it.

Each step runs in a fresh process. Catalogs are kept between runs; indexes are built again.
"""

import argparse
import json
import shutil
import sys
import time
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import synthetic
from measuring import measure
from synthetic import SyntheticEmbedder

from wellread import Library
from wellread.search.fusion import DEPTH
from wellread.store import vectors
from wellread.store.catalog import Catalog
from wellread.store.vector_index import open_vector_index

TOP = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the libraries are kept: 5 GB for a million passages")
    parser.add_argument("--passages", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--keep-indexes", action="store_true", help="do not time their first build")
    parser.add_argument("--step", choices=STEPS, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.step:
        print(json.dumps(STEPS[options.step](options.folder)))
        return
    for passages in options.passages:
        home = options.folder.resolve() / str(passages)
        if not (home / "queries.json").exists():
            shutil.rmtree(home, ignore_errors=True)
            run("build", home)
        if not options.keep_indexes:
            shutil.rmtree(home / "indexes", ignore_errors=True)
        print(f"{passages:,} synthetic passages, {synthetic.QUERIES} queries", flush=True)
        report(home, "catching up" if options.keep_indexes else "first index build")


def report(home: Path, first_step: str) -> None:
    _, seconds, peak = run("first", home)
    print(f"  {first_step + ':':<22}{seconds:.1f} s, {peak:.0f} MB")
    _, seconds, peak = run("first", home)
    print(f"  cold start to a hit:  {seconds:.2f} s, {peak:.0f} MB")

    exact, _, _ = run("scan", home)
    unprepared, _, _ = run("search", home)
    read_into_cache(home)
    searches, _, peak = run("search", home)
    nearest, _, _ = run("nearest", home)
    scan_times = np.percentile(exact["seconds"], [50, 95])
    print(f"  float32 scan:         median {scan_times[0] * 1e3:.1f} ms, p95 {scan_times[1] * 1e3:.1f} ms")
    parts = {
        "search, as found:": unprepared,
        "search, cached:": searches,
        "its vector part:": nearest["seconds"],
    }
    for label, seconds in parts.items():
        times = np.percentile(seconds, [50, 95])
        (median, p95), ratios = times * 1e3, times / scan_times
        print(
            f"  {label:<22}median {median:.1f} ms ({ratios[0]:.2f} of the scan's), "
            f"p95 {p95:.1f} ms ({ratios[1]:.2f})"
        )
    kept = [len({*true} & {*found}) / TOP for true, found in zip(exact["top"], nearest["top"], strict=True)]
    print(f"  exact top {TOP} kept:    {np.mean(kept):.1%}")
    print(f"  searching peaks at:   {peak:.0f} MB")

    growth, _, peak = run("grow", home)
    for label, (adding, searching) in growth.items():
        print(f"  {label + ':':<22}{adding:.2f} s, and {searching:.2f} s for the next search")
    print(f"  adding peaks at:      {peak:.0f} MB", flush=True)


def read_into_cache(home: Path) -> None:
    for path in filter(Path.is_file, home.rglob("*")):
        with path.open("rb") as file:
            while file.read(2**20):
                pass


def run(step: str, home: Path) -> tuple[Any, float, float]:
    measured = measure(sys.executable, __file__, home, "--step", step)
    return json.loads(measured.stdout), measured.seconds, measured.peak_mb


def build(home: Path) -> None:
    synthetic.build(home, int(home.name))


def first(home: Path) -> None:
    library, queries = opened(home)
    assert library.search(queries[0])


def search(home: Path) -> list[float]:
    library, queries = opened(home)
    library.search(queries[-1])
    return [timed(library.search, query, k=TOP)[1] for query in queries]


def nearest(home: Path) -> dict[str, Any]:
    embedder = SyntheticEmbedder(home)
    index = open_vector_index(Catalog(home), embedder.name)
    index.catch_up()
    found = [timed(index.search, query, DEPTH, None) for query in embedder.queries.values()]
    return {"top": [list(hits)[:TOP] for hits, _ in found], "seconds": [seconds for _, seconds in found]}


def scan(home: Path) -> dict[str, Any]:
    """The baseline, with as many threads as NumPy likes, on the catalog's own vectors."""
    embedder = SyntheticEmbedder(home)
    with Catalog(home).read() as db:
        parts = list(vectors.load(db, embedder.name))
    ids, rows = np.concatenate([part.passage_ids for part in parts]), np.concatenate([p.rows for p in parts])
    found = [
        timed(lambda query: np.argpartition(rows @ query, -TOP)[-TOP:].copy(), query)
        for query in embedder.queries.values()
    ]
    return {"top": [ids[top].tolist() for top, _ in found], "seconds": [seconds for _, seconds in found]}


def grow(home: Path) -> dict[str, tuple[float, float]]:
    """The documents stay in the library, since removing a source rebuilds the indexes to erase it."""
    library, queries = opened(home)
    library.search(queries[0])
    (folder := home / "more").mkdir(exist_ok=True)

    def add(name: str) -> tuple[float, float]:
        word = uuid.uuid4().hex
        (path := folder / f"{name}.md").write_text(f"# Another Page\n\nIts password is {word}.")
        _, adding = timed(library.add, path)
        hits, searching = timed(library.search, word, k=TOP)
        assert any(word in hit.text for hit in hits)
        return adding, searching

    add(uuid.uuid4().hex)  # loads the converters, and ends as the `add` that made the library would have
    name = uuid.uuid4().hex
    return {"adding a document": add(name), "changing a document": add(name)}


def opened(home: Path) -> tuple[Library, list[str]]:
    embedder = SyntheticEmbedder(home)
    with patch("wellread.library.parts.open_embedder", return_value=embedder):
        return Library(home, reranker="none"), list(embedder.queries)


def timed(call: Callable[..., Any], *arguments: object, **options: object) -> tuple[Any, float]:
    started = time.perf_counter()
    return call(*arguments, **options), time.perf_counter() - started


STEPS = {step.__name__: step for step in (build, first, search, nearest, scan, grow)}

if __name__ == "__main__":
    main()
