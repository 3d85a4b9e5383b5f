"""How the race talks to a contender: a line of JSON in, and a line out."""

import json
import os
import sys
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, is_dataclass
from pathlib import Path
from typing import Protocol


@dataclass(frozen=True)
class Setup:
    home: str
    """An empty folder for its index."""
    model: str
    chat_url: str
    encoders_url: str
    key: str


@dataclass(frozen=True)
class Reply:
    text: str
    model_calls: int
    prompt_tokens: int
    completion_tokens: int
    declined: bool = False


@dataclass(frozen=True)
class Paragraph:
    id: str
    title: str
    text: str


class Contender(Protocol):
    def ingest(self, corpus: str) -> None:
        """Returns once the JSON Lines file is searchable, and its index is on disk."""

    def search(self, question: str) -> list[str]:
        """The id of the paragraph behind each of its best results."""

    def answer(self, question: str, brief: bool) -> Reply: ...


def read_paragraphs(corpus: str) -> list[Paragraph]:
    with Path(corpus).open(encoding="utf-8") as file:
        return [Paragraph(row["_id"], row["title"], row["text"]) for row in map(json.loads, file)]


def serve(make: Callable[[Setup], Contender]) -> None:
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # what a library prints goes to the log
    contender = make(Setup(**json.loads(sys.stdin.readline())))
    print("{}", file=replies)
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        started = time.perf_counter()
        result = getattr(contender, method)(*arguments)
        seconds = time.perf_counter() - started
        fields = asdict(result) if is_dataclass(result) else {"result": result}
        print(json.dumps({"seconds": seconds, **fields}), file=replies)
