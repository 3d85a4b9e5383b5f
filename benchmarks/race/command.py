"""Races wellread against other RAG stacks, each in its own environment, on the same data and models."""

import argparse
import hashlib
import platform
import re
import sys
from dataclasses import fields
from pathlib import Path

from .chart import as_svg
from .entering import enter
from .entrants import ENTRANTS, NOT_RUN, WELLREAD
from .environments import Failed
from .journal import Journal
from .measures import rows
from .racing import Race
from .report import Report, as_json, as_markdown
from .sample import Plan, Sample, draw
from .terms import THREADS


def main() -> None:
    options = _parser().parse_args()
    if sys.platform != "linux":
        sys.exit("The race reads memory from /proc; run it on Linux.")
    plan = Plan(**{each.name: getattr(options, each.name) for each in fields(Plan)})
    try:
        sample = draw(options.data, plan)
    except (OSError, ValueError) as error:
        sys.exit(f"Cannot draw the sample: {error}")
    work = options.work.absolute()
    try:
        report = _race(plan, sample, work, options.without, options.again)
    except Failed as failure:
        sys.exit(str(failure))
    except KeyboardInterrupt:
        sys.exit("Interrupted. The same command, without --again, goes on from here.")
    markdown = as_markdown(report)
    for kind, text in (("md", markdown), ("json", as_json(report)), ("svg", as_svg(report.rows))):
        (work / f"race.{kind}").write_text(text, encoding="utf-8")
    print(markdown)


def _race(plan: Plan, sample: Sample, work: Path, without: list[str], again: str | None) -> Report:
    (work / "journals").mkdir(parents=True, exist_ok=True)
    digest = hashlib.sha256(repr((plan, sample.paragraphs)).encode()).hexdigest()[:12]
    journal = Journal(work / "journals" / f"{digest}.json")
    if again:
        journal.forget(ENTRANTS if again == "all" else [again])
    names = [name for name in ENTRANTS if name not in without]
    absent = enter(names, work, journal, afresh=bool(again))
    names = [name for name in names if name not in absent]
    with Race(names, work, plan, sample, journal) as race:
        race.run()
    results = {name: journal.results[name] for name in names}
    absent |= dict.fromkeys(without, "Left out on request.")
    not_run = {ENTRANTS[name].label: reason for name, reason in absent.items()} | NOT_RUN
    return Report(plan, _machine(), results, rows(results, len(sample.paragraphs)), not_run)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python benchmarks/race", description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="the folder of public evaluation data")
    add("work", type=Path, help="for the environments, the journals, and race.md, race.json and race.svg")
    add("--model", default="HuggingFaceTB/SmolLM2-1.7B-Instruct", help="what would follow wellread's local:")
    for flag, default, meaning in (
        ("--paragraphs", 1000, "in the corpus"),
        ("--rounds", 3, "of starting, ingesting and giving a first answer"),
        ("--searches", 90, "questions for recall and latency"),
        ("--answers", 15, "questions to answer briefly, for F1"),
        ("--full-answers", 3, "questions to answer in the ordinary way"),
    ):
        add(flag, type=_count, default=default, metavar="N", help=f"{meaning} ({default})")
    add("--seed", type=int, default=0)
    peers = [name for name in ENTRANTS if name != WELLREAD]
    add("--without", action="append", default=[], choices=peers, help="leave out a peer")
    add("--again", choices=["all", *ENTRANTS], help="forget its results, then install and measure it anew")
    return parser


def _count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError("make it 1 or more")
    return int(text)


def _machine() -> str:
    named = re.search(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return f"{THREADS} cores of {named[1] if named else platform.machine()}"
