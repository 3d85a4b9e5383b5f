"""One set, added to SQLite and to an empty PostgreSQL database, and searched in both.

python benchmarks/backends.py DATA/hotpotqa URL

Recall@5 is over all the questions. `vector` shows the HNSW index by itself, and `auto` what a user gets.
Last, one restricted document is added, so that a member's search has to list those that they may see.
"""

import argparse
import json
import statistics
import time
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from wellread import Library, User


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("url")
    options = parser.parse_args()
    with (
        TemporaryDirectory() as scratch,
        Library(Path(scratch, "a"), db="") as local,
        Library(Path(scratch, "b"), db=options.url) as shared,
    ):
        libraries = {"SQLite": local, "PostgreSQL": shared}
        for name, library in libraries.items():
            report = library.add(options.folder / "corpus.jsonl")
            print(f"{name}: {report.passages:,} passages in {report.seconds:.0f} s", flush=True)
        for mode in ("vector", "auto"):
            recalls, seconds = defaultdict(list), defaultdict(list)
            for question, relevant in questions(options.folder):
                for name, library in libraries.items():
                    started = time.perf_counter()
                    found = {hit.record_id for hit in library.search(question, k=5, mode=mode)}
                    seconds[name].append(time.perf_counter() - started)
                    recalls[name].append(len(found & relevant) / len(relevant))
            for name in libraries:
                recall, median = (
                    100 * statistics.fmean(recalls[name]),
                    1000 * statistics.median(seconds[name]),
                )
                print(
                    f"{mode}, {name}: recall@5 {recall:.1f} of {len(recalls[name])}, median {median:.0f} ms",
                    flush=True,
                )
        (restricted := Path(scratch, "restricted.md")).write_text("For one group alone.")
        for name, library in libraries.items():
            library.add(restricted, groups="one")
            started = time.perf_counter()
            library.search("first", mode="keyword", user=User("b"))
            each_us = 1e6 * (time.perf_counter() - started) / library.status().documents
            print(f"{name}: a member's first search takes {each_us:.0f} µs for each document")
            admin, member = (
                median_ms(library, options.folder, each) for each in (User("a", admin=True), User("b"))
            )
            print(f"vector, {name}: {member:.0f} ms for a member, {admin:.0f} ms for an admin")


def median_ms(library: Library, folder: Path, user: User) -> float:
    seconds = []
    for question, _ in questions(folder)[:50]:
        started = time.perf_counter()
        library.search(question, mode="vector", user=user)
        seconds.append(time.perf_counter() - started)
    return 1000 * statistics.median(seconds)


def questions(folder: Path) -> list[tuple[str, set[str]]]:
    relevant = defaultdict(set)
    for line in (folder / "qrels/test.tsv").read_text().splitlines()[1:]:
        question, document, grade = line.split("\t")
        relevant[question] |= {document} if int(grade) else set()
    rows = map(json.loads, filter(None, (folder / "queries.jsonl").read_text().split("\n")))
    return [(row["text"], relevant[row["_id"]]) for row in rows if relevant[row["_id"]]]


if __name__ == "__main__":
    main()
