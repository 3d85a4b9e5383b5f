"""The stages of the race. In each the contenders take turns, and who goes first rotates."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

from .entering import fetch_models
from .entrants import PAPER, WELLREAD
from .environments import python_of
from .journal import Entry, Journal
from .processes import seconds_of
from .runner import Runner
from .sample import Plan, Question, Sample
from .scoring import f1, holds_answer, recall

_PAPER_IMPORTS = "import chromadb, sentence_transformers"


def rotated(names: Sequence[str], turn: int) -> list[str]:
    at = turn % len(names)
    return [*names[at:], *names[:at]]


class Race(ExitStack):
    def __init__(
        self, names: Sequence[str], work: Path, plan: Plan, sample: Sample, journal: Journal
    ) -> None:
        super().__init__()
        self._names, self._work, self._plan, self._sample, self._journal = names, work, plan, sample, journal
        self._corpus = work / "corpus.jsonl"
        self._runners: dict[str, Runner] = {}

    def run(self) -> None:
        sample, put = self._sample, self._journal.put
        self._corpus.write_text("".join(json.dumps(row) + "\n" for row in sample.paragraphs))
        for name, question in self._turns("cold", sample.first, self._names):
            put(name, "cold", question.id, self._from_cold(name, question))
        one_off = [name for name in self._names if name in (WELLREAD, PAPER)]
        for name, question in self._turns("one_off", sample.first, one_off):
            put(name, "one_off", question.id, {"seconds": self._one_off(name, question)})
        for name, question in self._turns("search", sample.searched, self._names):
            found = self._runner(name).call("search", question.text)
            put(name, "search", question.id, found | {"recall": recall(found["result"], question.relevant)})
        for stage, questions in (("full", sample.answered_fully), ("brief", sample.answered)):
            for name, question in self._turns(stage, questions, self._names):
                put(name, stage, question.id, self._answer(name, question, brief=stage == "brief"))

    def _turns(
        self, stage: str, questions: Sequence[Question], names: Sequence[str]
    ) -> Iterator[tuple[str, Question]]:
        """Those still to be taken."""
        for turn, question in enumerate(questions):
            due = [name for name in rotated(names, turn) if not self._journal.get(name, stage, question.id)]
            if due:
                print(f"{stage}: {turn + 1} of {len(questions)}", file=sys.stderr)
            yield from ((name, question) for name in due)

    @cached_property
    def _weights(self) -> str:
        return fetch_models(self._names, self._work, self._plan.model)

    def _from_cold(self, name: str, question: Question) -> Entry:
        weights = self._weights
        if name in self._runners:
            self._runners[name].close()
        # wellread asks nothing of the hub once it has its models, and a missing one should not be hidden.
        runner = self._runners[name] = self.enter_context(Runner(name, self._work, offline=name != WELLREAD))
        return runner.race_from_cold(self._plan.model, weights, self._corpus, question.text)

    def _runner(self, name: str) -> Runner:
        """As the last round left it, which after an interruption takes that round again."""
        if name not in self._runners:
            self._from_cold(name, self._sample.first[-1])
        return self._runners[name]

    def _one_off(self, name: str, question: Question) -> float:
        python, home = python_of(name, self._work), self._runner(name).home
        if name == PAPER:
            return seconds_of(python, "-c", _PAPER_IMPORTS)
        return seconds_of(python.with_name("wellread"), "search", "--home", home, "--", question.text)

    def _answer(self, name: str, question: Question, brief: bool) -> Entry:
        reply = self._runner(name).call("answer", question.text, brief)
        said = "" if reply["declined"] else reply["text"]
        return reply | {"f1": f1(said, question.answers), "holds": holds_answer(said, question.answers)}
