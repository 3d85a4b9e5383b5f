"""What a file or folder can measure, told from what is in it."""

from pathlib import Path

from wellread.core.errors import UsageError
from wellread.core.progress import Observer
from wellread.evaluate import answering, checking, replies, rewriting, searching
from wellread.evaluate.beir import read_beir
from wellread.evaluate.lines import read_lines
from wellread.evaluate.plan import Plan
from wellread.evaluate.questions import read_questions
from wellread.evaluate.report import Measured, Report
from wellread.metrics import MEASURES

WITH_FLOORS: dict[Measured, tuple[str, ...]] = {
    "search": tuple(MEASURES),
    "answers": replies.GOOD,
    "checking": checking.GOOD,
    "rewriting": rewriting.GOOD,
}


def kind_of(path: Path, answers: bool) -> Measured:
    """`answers` says whether questions are to be answered, and not only searched for."""
    first = None if path.is_dir() else next(read_lines(path), None)
    keys = set(first.fields if first else ())
    if {"evidence", "label"} <= keys:
        return "checking"
    if {"question", "rewrite"} <= keys:
        return "rewriting"
    return "answers" if answers else "search"


def measure(
    kind: Measured, path: Path, split: str | None, plan: Plan, observer: Observer, **given: object
) -> Report:
    if split and not path.is_dir():
        raise UsageError(f"--split is for a BEIR folder, which {path} is not; leave it out.")
    for each in plan.configurations:
        if each.mode != "auto" and kind != "search":
            raise UsageError(f"Only search has a mode to compare; leave it out of {each.name}.")
        if each.strategy != "auto" and kind != "answers":
            raise UsageError(f"Only answers have a strategy; add --answers, or leave it out of {each.name}.")
    if kind == "checking":
        return checking.evaluate(checking.read_cases(path), plan, observer, **given)
    if kind == "rewriting":
        return rewriting.evaluate(rewriting.read_follow_ups(path), plan, observer, **given)
    asked = read_beir(path, split or "test") if path.is_dir() else read_questions(path)
    return (answering.evaluate if kind == "answers" else searching.evaluate)(asked, plan, observer, **given)
