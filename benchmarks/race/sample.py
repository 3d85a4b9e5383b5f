"""A seeded sample of the held-out half of the multi-hop sets, and one corpus for it."""

import csv
import hashlib
import json
from collections import defaultdict
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

SETS = ("hotpotqa", "2wiki", "musique")


@dataclass(frozen=True)
class Plan:
    model: str
    paragraphs: int
    rounds: int
    searches: int
    answers: int
    full_answers: int
    seed: int


@dataclass(frozen=True)
class Question:
    id: str
    set: str
    text: str
    answers: tuple[str, ...]
    relevant: frozenset[str]


@dataclass(frozen=True)
class Sample:
    """No question has two uses, so that nothing is found in a cache."""

    searched: list[Question]
    answered: list[Question]
    answered_fully: list[Question]
    first: list[Question]
    """One for each round."""
    paragraphs: list[dict[str, str]]


def draw(data: Path, plan: Plan) -> Sample:
    """The sets take turns. The corpus has what the questions need, and is filled up at random."""
    shuffled = [sorted(_held_out(data / name), key=lambda each: _lot(plan.seed, each.id)) for name in SETS]
    waiting = filter(None, chain.from_iterable(zip_longest(*shuffled)))
    counts = plan.searches, plan.answers, plan.full_answers, plan.rounds
    uses = [list(islice(waiting, count)) for count in counts]
    if (found := sum(map(len, uses))) < sum(counts):
        raise ValueError(
            f"{data} has {found} held-out questions, and {sum(counts)} are needed; ask for fewer."
        )
    every = {row["_id"]: row for name in SETS for row in _rows(data / name / "corpus.jsonl")}
    needed = {each for question in chain(*uses) for each in question.relevant}
    if len(needed) > plan.paragraphs:
        raise ValueError(f"These questions need {len(needed)} paragraphs; raise --paragraphs.")
    # Another set's copy of a needed paragraph would be right, and scored as wrong.
    titles = {every[each]["title"] for each in needed}
    spare = [each for each, row in every.items() if row["title"] not in titles]
    spare.sort(key=lambda each: _lot(plan.seed, each))
    chosen = sorted([*needed, *spare[: plan.paragraphs - len(needed)]])
    return Sample(*uses, [{key: every[each][key] for key in ("_id", "title", "text")} for each in chosen])


def is_held_out(question_id: str) -> bool:
    """As `wellread eval --half report` has it."""
    return hashlib.sha256(question_id.encode()).digest()[0] % 2 == 1


def _held_out(folder: Path) -> list[Question]:
    relevant = defaultdict(set)
    with (folder / "qrels" / "test.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            if float(row["score"]) > 0:
                relevant[row["query-id"]].add(row["corpus-id"])
    return [
        Question(
            row["_id"],
            folder.name,
            row["text"],
            (row["metadata"]["answer"], *row["metadata"].get("aliases", ())),
            frozenset(relevant[row["_id"]]),
        )
        for row in _rows(folder / "queries.jsonl")
        if row["_id"] in relevant and is_held_out(row["_id"])
    ]


def _rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file if line.strip()]


def _lot(seed: int, name: str) -> bytes:
    return hashlib.sha256(f"{seed} {name}".encode()).digest()
