"""Execution accuracy on Spider: `Library.ask`, against one prompt that holds the whole schema.

    python benchmarks/spider.py DATA/spider RESULTS.jsonl [--only baseline|wellread] [--half tune|report]

Results are appended as they come, and a second run carries on from them.
"""

import argparse
import json
import re
import sqlite3
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import permutations
from pathlib import Path

from wellread import Library
from wellread.core.settings import load_settings
from wellread.llm import Message, open_chat_model
from wellread.metrics import bootstrap

MODEL = "local:HuggingFaceTB/SmolLM2-1.7B-Instruct"
TUNING = {"battle_death", "car_1", "network_1", "orchestra", "singer"}
"""Spider's questions come in pairs that say the same thing, so the halves are by database."""
PROMPT = (
    "{schema}\n\nWrite one SQLite query that answers the question. Reply with only the SQL."
    "\n\nQuestion: {question}"
)
_FENCED = re.compile(r"```(?:sql\w*)?\s*(.*?)(?:```|$)", re.DOTALL | re.IGNORECASE)

Writer = Callable[[Path, str], str]


@contextmanager
def baseline(model: str) -> Iterator[Writer]:
    chat = open_chat_model(model, load_settings())
    assert chat

    def write(database: Path, question: str) -> str:
        tables = rows(database, "SELECT sql FROM sqlite_master WHERE type = 'table'") or []
        schema = "\n".join(" ".join(str(sql).split()) + ";" for (sql,) in tables)
        stream = chat.stream([Message("user", PROMPT.format(schema=schema, question=question))], 200)
        reply = "".join(piece for piece in stream if isinstance(piece, str))
        return (fenced[1] if (fenced := _FENCED.search(reply)) else reply).partition(";")[0]

    with closing(chat):
        yield write


@contextmanager
def wellread(model: str) -> Iterator[Writer]:
    """The query is the one that the answer cites, so a question that is routed elsewhere counts as wrong."""
    with tempfile.TemporaryDirectory() as home, Library(home, model=model) as library:

        def write(database: Path, question: str) -> str:
            cited = [
                each for each in library.ask(question, sources=database).citations if each.kind == "rows"
            ]
            return fenced[1] if cited and (fenced := _FENCED.search(cited[-1].quote)) else ""

        yield write


def rows(database: Path, query: str) -> list[tuple[object, ...]] | None:
    deadline = time.monotonic() + 20
    with closing(sqlite3.connect(f"{database.absolute().as_uri()}?mode=ro", uri=True)) as db:
        db.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
        try:
            return db.execute(query).fetchall()
        except sqlite3.Error:
            return None


def is_right(database: Path, query: str, gold: str) -> bool:
    """The same rows, with their columns in any order. Their own order counts if the gold query sets one."""
    found, wanted = rows(database, query), rows(database, gold)
    if not found or not wanted or (len(found), len(found[0])) != (len(wanted), len(wanted[0])):
        return False
    shape = list if "order by" in gold.lower() else Counter
    orders = permutations(range(len(found[0]))) if len(found[0]) <= 6 else [tuple(range(len(found[0])))]
    return any(shape(tuple(row[at] for at in order) for row in found) == shape(wanted) for order in orders)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("results", type=Path)
    parser.add_argument("--only", choices=["baseline", "wellread"])
    parser.add_argument("--half", choices=["tune", "report"])
    parser.add_argument("--model", default=MODEL)
    given = parser.parse_args()
    questions = [json.loads(line) for line in (given.folder / "questions.jsonl").read_text().splitlines()]
    questions = [each for each in questions if given.half in (None, _half(each["db_id"]))]
    given.results.touch()
    done = {
        (row["system"], row["id"]): row for row in map(json.loads, given.results.read_text().splitlines())
    }
    systems = [each for each in (baseline, wellread) if given.only in (None, each.__name__)]
    for system in systems:
        with system(given.model) as write, given.results.open("a") as file:
            for each in (each for each in questions if (system.__name__, each["id"]) not in done):
                database, started = (
                    given.folder / "databases" / f"{each['db_id']}.sqlite",
                    time.perf_counter(),
                )
                query = write(database, each["question"])
                row = {"system": system.__name__, **each, "query": query}
                row |= {
                    "seconds": time.perf_counter() - started,
                    "right": is_right(database, query, each["sql"]),
                }
                done[system.__name__, each["id"]] = row
                print(json.dumps(row), file=file, flush=True)
    for half in [given.half] if given.half else ["tune", "report", "all"]:
        ids = [each["id"] for each in questions if half in ("all", _half(each["db_id"]))]
        scores = [[float(done[system.__name__, one]["right"]) for one in ids] for system in systems]
        for system, own in zip(systems, scores, strict=True):
            seconds = sum(done[system.__name__, one]["seconds"] for one in ids) / len(ids)
            print(
                f"{half:7}{system.__name__:9}{sum(own):4.0f}/{len(own)}",
                f"{sum(own) / len(own):6.1%} {seconds:5.1f} s",
            )
        if len(scores) == 2:
            lead = bootstrap(scores[1], less=scores[0], seed=0)
            print(f"{half:7}lead     {lead.value:+.1%} [{lead.low:+.1%}, {lead.high:+.1%}]")


def _half(database: str) -> str:
    return "tune" if database in TUNING else "report"


if __name__ == "__main__":
    main()
