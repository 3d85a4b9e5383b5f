"""The evaluation sets, each in a library of its own and split into a tuning and a reported half."""

import argparse
import hashlib
import json
import threading
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from wellread import Hit, Library
from wellread.core.answers import Evidence

PUBLIC = ["hotpotqa", "2wiki", "musique", "scifact", "docs-qa"]
DOCUMENTATION = ["python", "pydantic-ai"]
QUESTIONS = Path(__file__).with_name("documentation")


@dataclass(frozen=True)
class Asked:
    set: str
    text: str
    relevant: frozenset[str]

    @property
    def any_will_do(self) -> bool:
        """Whether the labels are alternatives, or all needed."""
        return self.set in DOCUMENTATION


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, help="the folder of public evaluation data")
    parser.add_argument("libraries", type=Path, help="where the libraries are kept between runs")
    parser.add_argument("--python", type=Path, default="/usr/share/doc/python3.11/html")


def questions(name: str, half: str, options: argparse.Namespace) -> list[Asked]:
    """The answerable ones of the `tune` or the `report` half."""
    if name in DOCUMENTATION:
        rows = [row for path in sorted(QUESTIONS.glob(f"{half}*.jsonl")) for row in _rows(path)]
        return [
            Asked(name, row["text"], frozenset(row["relevant"]))
            for row in rows
            if row["corpus"] == name and row["relevant"]
        ]
    relevant: dict[str, set[str]] = {}
    for line in (options.data / name / "qrels/test.tsv").read_text().splitlines()[1:]:
        question, document, grade = line.split("\t")
        if int(grade):
            relevant.setdefault(question, set()).add(document)
    return [
        Asked(name, row["text"], frozenset(relevant[row["_id"]]))
        for row in _rows(options.data / name / "queries.jsonl")
        if row["_id"] in relevant
        and ("tune", "report")[hashlib.sha256(row["_id"].encode()).digest()[0] % 2] == half
    ]


def label(found: Hit | Evidence, asked: Asked) -> str:
    """A record's id, or a section as the labels spell it."""
    if asked.set == "python":
        return found.uri.split("/", 3)[3]
    return found.record_id or found.uri.rpartition("/pydantic-ai-docs/new/")[2]


def open_set(name: str, options: argparse.Namespace, **settings: object) -> Library:
    library = Library(options.libraries / name, **settings)
    if name != "python":
        library.ensure(
            options.data / ("pydantic-ai-docs/new" if name == "pydantic-ai" else f"{name}/corpus.jsonl")
        )
    elif not any(source.finished for source in library.status().sources):
        with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=options.python)) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            library.add(f"http://127.0.0.1:{server.server_port}/")
            server.shutdown()
    return library


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def _rows(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text().split("\n") if line]
