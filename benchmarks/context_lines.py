"""Compares search with and without context lines, on a folder in the BEIR layout.

The libraries are kept in WORK. Interrupt it freely: the next run carries on, and once every line is
written, a run only scores. Room for a line shortens the longest passages, so a third library has
the shorter passages and no lines.
"""

import argparse
import csv
import json
import sys
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from wellread import Library, Notice, Progress
from wellread.core.settings import Settings
from wellread.ingest.context_lines import TASK
from wellread.ingest.cutter import LINE_TOKENS

SETTINGS = {
    "without": {},
    "shorter": {"passage_tokens": Settings().passage_tokens - LINE_TOKENS},
    "with": {"context_lines": True},
}
MODES = ("keyword", "vector", "hybrid", "auto")
DEPTH = 50  # passages, to find ten documents among
RESAMPLES = 10_000


class Stopwatch:
    """Appends the seconds that each line took to a file, so that the total outlives an interruption."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._last = 0.0

    def __call__(self, report: Progress | Notice) -> None:
        if isinstance(report, Progress) and report.task == TASK:
            now = time.perf_counter()
            if report.done:
                with self.path.open("a") as file:
                    print(f"{now - self._last:.3f}", file=file)
            if report.done % 25 == 0:
                print(f"{TASK}: {report.done} of {report.total}", file=sys.stderr)
            self._last = now


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def questions(folder: Path, documents: set[str]) -> list[tuple[str, set[str]]]:
    """Those whose relevant documents are all among these."""
    relevant = defaultdict(set)
    for label in csv.DictReader((folder / "qrels/test.tsv").read_text().splitlines(), delimiter="\t"):
        relevant[label["query-id"]].add(label["corpus-id"])
    asked = [(row["text"], relevant[row["_id"]]) for row in rows(folder / "queries.jsonl")]
    return [(text, wanted) for text, wanted in asked if wanted and wanted <= documents]


def score(library: Library, mode: str, question: str, relevant: set[str]) -> tuple[float, float]:
    """nDCG@10 and recall@5, by document."""
    hits = library.search(question, k=DEPTH, mode=mode)
    found = np.array([record in relevant for record in dict.fromkeys(hit.record_id for hit in hits)])[:10]
    discounts = 1 / np.log2(np.arange(2, 12))
    return found @ discounts[: len(found)] / discounts[: len(relevant)].sum(), found[:5].sum() / len(relevant)


def interval(differences: np.ndarray) -> str:
    """The mean with its 95% interval, by a bootstrap over the questions."""
    means = np.random.default_rng(0).choice(differences, (RESAMPLES, len(differences))).mean(axis=1)
    low, high = np.percentile(means, [2.5, 97.5])
    return f"{differences.mean():+.3f} ({low:+.3f} to {high:+.3f})"


def compare(folder: Path, work: Path, longest: int | None, model: str | None) -> None:
    work.mkdir(parents=True, exist_ok=True)
    kept = [row for row in rows(folder / "corpus.jsonl") if longest is None or len(row["text"]) <= longest]
    corpus, text = work / "corpus.jsonl", "".join(json.dumps(row) + "\n" for row in kept)
    if corpus.exists() and not set(corpus.read_text().splitlines()) <= set(text.splitlines()):
        sys.exit(f"This would drop documents from {work}, with their lines; raise --longest or change WORK.")
    corpus.write_text(text)
    asked, stopwatch = questions(folder, {row["_id"] for row in kept}), Stopwatch(work / "seconds.txt")

    scores = {}
    for name, settings in reversed(SETTINGS.items()):
        with Library(work / name, on_progress=stopwatch, model=model, **settings) as library:
            library.add(corpus)
            print(f"{name}: {len(kept)} documents, {library.status().passages} passages", flush=True)
            for mode in MODES:
                scores[name, mode] = np.array([score(library, mode, *question) for question in asked])

    seconds = np.loadtxt(stopwatch.path, ndmin=1)
    print(f"{len(seconds)} lines in {seconds.sum():.0f} s, median {np.median(seconds):.1f} s")
    for column, metric in enumerate(["nDCG@10", "Recall@5"]):
        print(f"\n| {metric}, {len(asked)} questions | {' | '.join(SETTINGS)} | with - without |")
        print("|---" * (len(SETTINGS) + 2) + "|")
        for mode in MODES:
            means = " | ".join(f"{scores[name, mode][:, column].mean():.3f}" for name in SETTINGS)
            gains = (scores["with", mode] - scores["without", mode])[:, column]
            print(f"| {mode} | {means} | {interval(gains)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("work", type=Path, metavar="WORK")
    parser.add_argument("--model", help="the chat model, if not the default")
    parser.add_argument(
        "--longest", type=int, help="leave out documents of more characters, and the questions about them"
    )
    try:
        compare(**vars(parser.parse_args()))
    except KeyboardInterrupt:
        sys.exit("Interrupted; the same command carries on.")
