"""What is compared, and how it is read from the journal."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean, median

from .entrants import WELLREAD
from .journal import Entry, Results
from .ratios import Ratio, Summary, lead


@dataclass(frozen=True)
class Measure:
    label: str
    unit: str
    stage: str
    read: Callable[[Entry], float]
    summary: Summary = median
    more_is_better: bool = False
    is_charted: bool = True
    is_compared: bool = True
    """If not, it only explains the others."""


@dataclass(frozen=True)
class Row:
    measure: Measure
    count: int
    values: dict[str, float]
    leads: dict[str, Ratio]


def _of(field: str, times: float = 1) -> Callable[[Entry], float]:
    return lambda entry: entry[field] * times


def _usage(stage: str, kind: str) -> list[Measure]:
    fields = {
        "model calls": "model_calls",
        "tokens read": "prompt_tokens",
        "tokens written": "completion_tokens",
    }
    return [
        Measure(f"{kind} answer, {label}", "", stage, _of(field), fmean, is_compared=False)
        for label, field in fields.items()
    ] + [Measure(f"{kind} answers declined", "%", stage, _of("declined", 100), fmean, is_compared=False)]


MEASURES = [
    Measure("Install size", "MB", "install", _of("megabytes")),
    Measure("Install time", "s", "install", _of("seconds"), is_charted=False),
    Measure("Nothing to first answer", "s", "cold", lambda entry: entry["install"] + entry["until_answered"]),
    Measure("The same, once installed", "s", "cold", _of("until_answered"), is_charted=False),
    Measure("Start and ingest", "s", "cold", _of("until_ingested"), is_charted=False),
    Measure("Ingest rate", "a second", "cold", _of("rate"), more_is_better=True),
    Measure("Peak memory", "MB", "memory", _of("peak_mb")),
    Measure("Cold search, against only importing", "s", "one_off", _of("seconds"), is_charted=False),
    Measure("Search latency", "ms", "search", _of("seconds", 1000)),
    Measure("Multi-hop recall@5", "%", "search", _of("recall", 100), fmean, more_is_better=True),
    Measure("Answer F1", "%", "brief", _of("f1", 100), fmean, more_is_better=True),
    Measure("Brief answer holds the right words", "%", "brief", _of("holds", 100), fmean, True, False),
    Measure("Brief answer time", "s", "brief", _of("seconds"), fmean),
    Measure("Full answer time", "s", "full", _of("seconds"), fmean),
    *_usage("cold", "First"),
    *_usage("brief", "Brief"),
    *_usage("full", "Full"),
]


def rows(results: Results, paragraphs: int) -> list[Row]:
    derived = {name: _with_derived(stages, paragraphs) for name, stages in results.items()}
    return [_row(measure, derived) for measure in MEASURES if measure.stage in derived[WELLREAD]]


def _with_derived(stages: dict[str, dict[str, Entry]], paragraphs: int) -> dict[str, dict[str, Entry]]:
    install = stages["install"][""]["seconds"]
    cold = {
        item: entry | {"install": install, "rate": paragraphs / entry["ingest"]}
        for item, entry in stages["cold"].items()
    }
    peak = max(entry.get("peak_mb", 0) for entries in stages.values() for entry in entries.values())
    return stages | {"cold": cold, "memory": {"": {"peak_mb": peak}}}


def _row(measure: Measure, results: Results) -> Row:
    items = list(results[WELLREAD][measure.stage])
    figures = {
        name: [measure.read(stages[measure.stage][item]) for item in items]
        for name, stages in results.items()
        if measure.stage in stages
    }
    leads = {
        name: lead(figures[WELLREAD], own, measure.summary, more_is_better=measure.more_is_better)
        for name, own in figures.items()
        if name != WELLREAD and measure.is_compared
    }
    return Row(measure, len(items), {name: measure.summary(own) for name, own in figures.items()}, leads)
