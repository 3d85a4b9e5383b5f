"""Rate the answers to one half of a set's questions from its labels, and rank for the other half.

python benchmarks/learning.py DATA WORK_FOLDER [--sets squad2 scifact] [--split 1]

An answer gets 5 if the first source that it cites is relevant, and 1 otherwise. With `prefer`, a poor rating
also names the relevant source. A wrong rating is the opposite one, and prefers a source that is not relevant.
Scores are nDCG@10 of the unseen questions, apart for those that share a relevant source with a rated one.
"""

import argparse
import hashlib
import json
import math
import random
import shutil
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any

from wellread import Answer, Library
from wellread.core.answers import Evidence
from wellread.search.searcher import Searcher

DRAWS = 3  # of which ratings are wrong


@dataclass(frozen=True)
class Asked:
    text: str
    relevant: frozenset[str]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path, help="where the libraries are kept between runs")
    parser.add_argument("--sets", nargs="+", default=["squad2", "scifact"])
    parser.add_argument("--split", type=int, default=1, help="the seed by which the questions are halved")
    parser.add_argument("--alone", action="store_true", help="leave out the runs with preferences")
    options = parser.parse_args()
    search_once()
    for name in options.sets:
        rated, unseen = halves(options.data / name, options.split)
        sources = {each for asked in rated for each in asked.relevant}
        groups = [[e for e in unseen if bool(e.relevant & sources) == shares] for shares in (True, False)]
        home = answered(options.data / name, options.work, rated, options.split)
        with Library(home, model="none") as library:
            before = [score(library, each) for each in groups]
        print(
            f"{name}: sharing {before[0]:.1f} ({len(groups[0])}), others {before[1]:.1f} ({len(groups[1])})"
        )
        for prefers, wrong in product([False] if options.alone else [False, True], [0, 0.2]):
            gains = []
            for draw in range(1, 1 + (DRAWS if wrong else 1)):
                shutil.rmtree(copy := options.work / "rated", ignore_errors=True)
                with Library(shutil.copytree(home, copy), model="none") as library:
                    rate(library, rated, prefers, wrong, random.Random(draw))
                    library.tend(max_pages=1)
                    gains.append(
                        [score(library, each) - was for each, was in zip(groups, before, strict=True)]
                    )
            shared, others = zip(*gains, strict=True)
            print(
                f"  {'ratings and preferences' if prefers else 'ratings alone':24} {wrong:4.0%} wrong: "
                f"sharing {fmean(shared):+.2f} (worst {min(shared):+.2f}), "
                f"others {fmean(others):+.2f} (worst {min(others):+.2f})",
                flush=True,
            )


def search_once() -> None:
    """What search finds before any lesson is the same in every copy of a library, and is most of the cost."""
    search, known = Searcher._unlearned, dict[object, list[Evidence]]()

    def remembered(searcher: Searcher, *asked: Any) -> list[Evidence]:
        if (key := (searcher.filters, *asked)) not in known:
            known[key] = search(searcher, *asked)
        return list(known[key])

    Searcher._unlearned = remembered


def halves(folder: Path, split: int) -> tuple[list[Asked], list[Asked]]:
    relevant = defaultdict(set)
    for line in (folder / "qrels/test.tsv").read_text().splitlines()[1:]:
        question, document, grade = line.split("\t")
        relevant[question] |= {document} if int(grade) else set()
    both: tuple[list[Asked], list[Asked]] = [], []
    for row in map(json.loads, filter(None, (folder / "queries.jsonl").read_text().split("\n"))):
        if relevant[row["_id"]] and row.get("metadata", {}).get("type") != "unanswerable":
            half = hashlib.sha256(f"{split} {row['_id']}".encode()).digest()[0] % 2
            both[half].append(Asked(row["text"], frozenset(relevant[row["_id"]])))
    return both


def answered(folder: Path, work: Path, rated: Sequence[Asked], split: int) -> Path:
    """A library that has been asked the questions."""
    if not (home := work / f"{folder.name}-{split}").exists():
        with Library(work / folder.name, model="none") as library:
            library.ensure(folder / "corpus.jsonl")
        shutil.rmtree(asking := work / "asking", ignore_errors=True)
        with Library(shutil.copytree(work / folder.name, asking), model="none") as library:
            for each in rated:
                library.ask(each.text)
        asking.rename(home)
    return home


def rate(
    library: Library, rated: Sequence[Asked], prefers: bool, wrong: float, chance: random.Random
) -> None:
    answers = {each.question: library.resume(each.answers[0]) for each in library.sessions()}
    for asked in rated:
        answer, is_wrong = answers[asked.text.strip()], chance.random() < wrong
        if is_good(answer, asked) != is_wrong:
            library.feedback(answer.id, rating=5)
        elif prefers:
            others = (
                hit.record_id
                for hit in library.search(asked.text, k=10)
                if hit.record_id not in asked.relevant
            )
            library.feedback(answer.id, rating=1, prefer=next(others) if is_wrong else min(asked.relevant))
        else:
            library.feedback(answer.id, rating=1)


def is_good(answer: Answer, asked: Asked) -> bool:
    return answer.status == "answered" and any(
        each.record_id in asked.relevant for each in answer.citations[:1]
    )


def score(library: Library, questions: Sequence[Asked]) -> float:
    def ndcg(asked: Asked) -> float:
        found = list(dict.fromkeys(hit.record_id for hit in library.search(asked.text, k=20)))[:10]
        gain = sum(1 / math.log2(rank) for rank, each in enumerate(found, 2) if each in asked.relevant)
        return gain / sum(1 / math.log2(rank) for rank in range(2, 2 + min(10, len(asked.relevant))))

    return 100 * fmean(map(ndcg, questions))


if __name__ == "__main__":
    main()
