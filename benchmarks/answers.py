"""Asks the questions in questions.jsonl, and counts the answers that state the key fact.

The questions and facts are model-labelled, and were written before any answer was seen. One with no
facts is not answered by its documentation. Constants are tuned on one half; the other is reported.
A fact is matched as text, so read the answers too: --verbose prints them.
"""

import argparse
import json
import statistics
from collections import Counter
from pathlib import Path

from wellread import Answer, Library

QUESTIONS = Path(__file__).with_name("questions.jsonl")


def outcome(answer: Answer, facts: list[str]) -> str:
    if not facts:
        return "rightly declined" if answer.status == "unknown" else "answered the unanswerable"
    if answer.status == "unknown":
        return "wrongly declined"
    return "has the fact" if any(fact in answer.text for fact in facts) else "lacks the fact"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pydantic-ai", required=True, help="the Pydantic AI docs, as Markdown")
    parser.add_argument("--postgresql", required=True, help="the PostgreSQL 15 manual, as HTML")
    parser.add_argument("--home", required=True, help="a library to keep them in between runs")
    parser.add_argument("--half", choices=["tune", "report"], default="report")
    parser.add_argument("--strategy", choices=["auto", "plain"], default="auto")
    parser.add_argument("--model")
    parser.add_argument("--verbose", action="store_true")
    options = parser.parse_args()
    corpora = {"pydantic-ai": options.pydantic_ai, "postgresql": options.postgresql}

    outcomes: Counter[str] = Counter()
    seconds = []
    with Library(options.home, model=options.model) as library:
        library.add(*corpora.values())
        for question in map(json.loads, QUESTIONS.read_text().splitlines()):
            if question["half"] == options.half:
                answer = library.ask(
                    question["text"], sources=corpora[question["corpus"]], strategy=options.strategy
                )
                outcomes[result := outcome(answer, question["facts"])] += 1
                if question["facts"]:
                    seconds.append(answer.usage.seconds)
                if options.verbose:
                    print(f"## {question['text']} ({result})\n{answer.text}\n", flush=True)
    for result, count in sorted(outcomes.items()):
        print(f"{result}: {count}")
    print(f"median seconds for an answerable question: {statistics.median(seconds):.1f}")


if __name__ == "__main__":
    main()
