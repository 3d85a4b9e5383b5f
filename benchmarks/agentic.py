"""The paper's comparison: the agent against plain RAG, with one model, on the Pydantic AI docs.

    python benchmarks/agentic.py DATA work/ [--half tune] [--model none] [--only auto]

The two take turns on each question. Answers go to a journal in work/, and a second run carries on from it.
"""

import argparse
import json
import re
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from wellread import Answer, Library
from wellread.core.answers import Strategy
from wellread.evaluate.journal import Journal
from wellread.metrics import bootstrap

MODEL = "local:HuggingFaceTB/SmolLM2-1.7B-Instruct"
STRATEGIES: tuple[Strategy, ...] = ("plain", "auto")
KINDS = ("factual", "analytical", "creative")
WARM_UP = "What is the name of the class that runs a model?"  # it loads every model

Row = dict[str, Any]


@dataclass(frozen=True)
class Question:
    kind: str
    text: str
    relevant: list[str]
    """The pages that answer it."""
    required: list[list[str]]
    """Facts, each in the spellings that count."""


@dataclass(frozen=True)
class Marks:
    page: float
    """A claim cites a page that answers the question."""
    facts: float
    """The share of the required ones that its claims have, borne out or not."""
    cited_facts: float
    """The same, in supported claims."""
    unsupported: float
    """It shows a claim that the judge does not accept."""
    declined: float
    claims: int
    supported: int
    words: int
    seconds: float


def mark(answer: Answer, question: Question, docs: Path, seconds: float) -> Marks:
    pages = {each.n: each.uri.partition("#")[0] for each in answer.citations}
    cited = {pages[n] for claim in answer.claims for n in claim.citations}
    checked = [each for each in answer.claims if each.verdict != "unchecked"]
    supported = [each for each in checked if each.verdict == "supported"]
    return Marks(
        page=any((docs / page).as_uri() in cited for page in question.relevant),
        facts=facts_in([each.text for each in answer.claims], question),
        cited_facts=facts_in([each.text for each in supported], question),
        unsupported=len(supported) < len(checked),
        declined=answer.status != "answered",
        claims=len(checked),
        supported=len(supported),
        words=len(answer.text.split()),
        seconds=seconds,
    )


def facts_in(texts: list[str], question: Question) -> float:
    def is_said(spelling: str) -> bool:
        return bool(re.search(rf"(?<!\w){re.escape(spelling)}(?!\w)", "\n".join(texts), re.IGNORECASE))

    return sum(any(map(is_said, fact)) for fact in question.required) / len(question.required)


def table(rows: list[Row], strategies: list[Strategy]) -> str:
    lines = [
        "| Questions | | Right page cited | Required facts | In supported claims | Claims supported "
        "| Declined | Words | Seconds |",
        "|---" * 9 + "|",
    ]
    for kind in (*KINDS, "all"):
        for strategy in strategies:
            own = [row for row in rows if row["strategy"] == strategy and kind in ("all", row["kind"])]
            mean = {name: sum(row[name] for row in own) / len(own) for name in Marks.__annotations__}
            shares = [mean["page"], mean["facts"], mean["cited_facts"]]
            shares += [mean["supported"] / (mean["claims"] or 1), mean["declined"]]
            cells = [*(f"{each:.0%}" for each in shares), f"{mean['words']:.0f}", f"{mean['seconds']:.1f}"]
            lines.append(f"| {len(own)} {kind} | `{strategy}` | {' | '.join(cells)} |")
    return "\n".join(lines)


def leads(rows: list[Row]) -> str:
    def column(strategy: Strategy, name: str) -> list[float]:
        return [row[name] for row in rows if row["strategy"] == strategy]

    lines = [
        f"{name}, auto less plain: {bootstrap(column('auto', name), less=column('plain', name))}"
        for name in ("page", "facts", "cited_facts", "unsupported")
    ]
    ratio = bootstrap(column("auto", "seconds"), over=column("plain", "seconds"))
    return "\n".join([*lines, f"seconds, auto over plain: {ratio}"])


def read_questions(half: str) -> list[Question]:
    lines = (Path(__file__).parent / "paper" / f"{half}.jsonl").read_text().splitlines()
    rows = map(json.loads, lines)
    return [Question(row["kind"], row["text"], row["relevant"], row["required"]) for row in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--half", choices=["tune", "report"], default="report")
    parser.add_argument("--model", default=MODEL)
    parser.add_argument("--only", choices=STRATEGIES)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    docs = (options.data / "pydantic-ai-docs" / "new").resolve()
    strategies = [options.only] if options.only else list(STRATEGIES)
    journal, rows = Journal(options.work / f"{options.half}.jsonl"), list[Any]()
    with Library(options.work / "library", model=options.model) as library:
        library.add(docs)
        library.ask(WARM_UP)
        for number, question in enumerate(read_questions(options.half)):
            for strategy in strategies[:: -1 if number % 2 else 1]:
                key = f"{options.model} {strategy} {question.text}"
                if not journal.recall(key):
                    started = time.perf_counter()
                    answer = library.ask(question.text, strategy=strategy)
                    marks = mark(answer, question, docs, time.perf_counter() - started)
                    about = {"strategy": strategy, "kind": question.kind, "id": answer.id}
                    journal.record(key, {**about, **asdict(marks), "answer": answer.text})
                rows.append(journal.recall(key))
    print(table(rows, strategies))
    if not options.only:
        print(leads(rows))


if __name__ == "__main__":
    main()
