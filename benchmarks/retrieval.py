"""The ablation table: what each stage of search gains, on every evaluation set.

Weights and constants were tuned on one half of each set. The documentation's reported half, and its labels,
were written before any tuning, and are model-labelled.
"""

import argparse
import random
import re
import time
import zlib
from statistics import fmean, median

from retrieval_sets import DOCUMENTATION, PUBLIC, Asked, add_arguments, label, open_set, questions

from wellread import Library, metrics

STAGES = {
    "keyword": ("keyword", {}),
    "vector": ("vector", {}),
    "fused": ("hybrid", {}),
    "fused by rank": ("hybrid", {"fusion": "rank"}),
    "hops, no reranker": ("auto", {"reranker": "none"}),
    "reranked": ("auto", {"hops": 0}),
    "hops": ("auto", {}),
}
IDENTIFIERS = 1000
ENTRY = re.compile(r"(\S+) ((?:py|c):\w+|std:envvar) -?\d+ (\S+) ")


def score(library: Library, mode: str, asked: Asked) -> float:
    """Success@5 on documentation, nDCG@10 by document on scifact and docs-qa, and otherwise recall@5."""
    graded = asked.set in ("scifact", "docs-qa")
    found = [label(hit, asked) for hit in library.search(asked.text, k=50 if graded else 5, mode=mode)]
    ranked = dict.fromkeys(found) if graded else found
    ranking = metrics.Ranking([asked.relevant & {each} for each in ranked], dict.fromkeys(asked.relevant, 1))
    if graded:
        return metrics.ndcg(ranking, 10)
    return (metrics.success if asked.any_will_do else metrics.recall)(ranking, 5)


def ablation(name: str, options: argparse.Namespace) -> None:
    halves = {half: questions(name, half, options) for half in ("tune", "report")}
    for stage in options.stages:
        mode, settings = STAGES[stage]
        scores: dict[str, list[float]] = {half: [] for half in halves}
        seconds = []
        with open_set(name, options, **settings) as library:
            for half, each in ((half, each) for half, asked in halves.items() for each in asked):
                started = time.perf_counter()
                scores[half].append(score(library, mode, each))
                seconds.append(time.perf_counter() - started)
        print(
            f"{name:<12}{stage:<18} all {fmean(scores['tune'] + scores['report']):.3f}",
            *(f" {half} {fmean(its):.3f} of {len(its)}" for half, its in scores.items()),
            f" {median(seconds) * 1e3:.0f} ms",
            flush=True,
        )


def identifiers(options: argparse.Namespace) -> None:
    """Sphinx's inventory gives the labels, and is never read into the library."""
    inventory = zlib.decompress((options.python / "objects.inv").read_bytes().split(b"\n", 4)[4]).decode()
    defined: dict[str, set[str]] = {}
    for entry in filter(None, map(ENTRY.match, inventory.splitlines())):
        if entry[2] != "c:functionParam":  # which has no section of its own
            defined.setdefault(entry[1], set()).add(entry[3].replace("$", entry[1]))
    names = random.Random(0).sample(sorted(defined), IDENTIFIERS)
    with open_set("python", options) as library:
        first = [library.search(name, k=1)[0].uri.split("/", 3)[3] in defined[name] for name in names]
    print(
        f"identifiers: the very anchor is first for {fmean(first):.1%} of {len(names)}, from {len(defined):,}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    sets = [*PUBLIC, *DOCUMENTATION, "identifiers"]
    parser.add_argument("--sets", nargs="+", choices=sets, default=sets)
    parser.add_argument("--stages", nargs="+", choices=STAGES, default=list(STAGES))
    options = parser.parse_args()
    for name in options.sets:
        identifiers(options) if name == "identifiers" else ablation(name, options)


if __name__ == "__main__":
    main()
