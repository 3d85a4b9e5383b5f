"""The results in Markdown and in JSON."""

import json
import math
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass

from .entrants import ENTRANTS
from .environments import named_packages
from .journal import Results
from .measures import Row
from .ratios import FEWEST_TO_RESAMPLE, Ratio
from .sample import Plan


@dataclass(frozen=True)
class Report:
    plan: Plan
    machine: str
    results: Results
    rows: list[Row]
    not_run: dict[str, str]


def as_markdown(report: Report) -> str:
    plan, names = report.plan, list(report.results)
    sections = [
        f"{plan.paragraphs:,} paragraphs and held-out questions of HotpotQA, 2Wiki and MuSiQue (seed "
        f"{plan.seed}), with {plan.model.rstrip('/').rpartition('/')[2]}, on {report.machine}. "
        "Downloading and converting models is in no figure.",
        "After a peer's figure comes how many times better wellread is, so below 1 it loses. In brackets is "
        f"the 95% interval over questions, or where n is under {FEWEST_TO_RESAMPLE}, the range.",
        "\n".join(_table(report.rows, names)),
        _listed("Where wellread loses", _findings(report.rows, lambda ratio: ratio.value < 1), "Nowhere."),
        _listed("Leads within the spread", _findings(report.rows, lambda r: r.value >= 1 and not r.is_clear)),
        _listed("Not from one run", _caveats(report.results)),
        _listed("Setups", (_setup(name, report.results) for name in names)),
        _listed("Not run", (f"**{label}**: {reason}" for label, reason in report.not_run.items())),
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def as_json(report: Report) -> str:
    """A ratio over zero is null. Answers are left out, since they quote the data."""
    measures = [
        {
            "measure": row.measure.label,
            "unit": row.measure.unit,
            "n": row.count,
            "values": {name: _rounded(value) for name, value in row.values.items()},
            "leads": {
                name: {key: _rounded(value) for key, value in asdict(ratio).items()}
                for name, ratio in row.leads.items()
            },
        }
        for row in report.rows
    ]
    whole = {
        "plan": asdict(report.plan),
        "machine": report.machine,
        "measures": measures,
        "versions": {name: _versions(name, report.results) for name in report.results},
        "caveats": list(_caveats(report.results)),
        "not_run": report.not_run,
    }
    return json.dumps(whole, indent=2, allow_nan=False) + "\n"


def figure(value: float) -> str:
    if math.isinf(value):
        return "∞"
    return f"{value:,.{0 if value >= 100 or not value else 1 if value >= 10 else 2}f}"


def _table(rows: list[Row], names: list[str]) -> Iterator[str]:
    yield f"| Measure | n | {' | '.join(ENTRANTS[name].label for name in names)} |"
    yield "|---" * (len(names) + 2) + "|"
    for row in rows:
        label = row.measure.label + (f" ({row.measure.unit})" if row.measure.unit else "")
        yield f"| {label} | {row.count} | {' | '.join(_cell(row, name) for name in names)} |"


def _cell(row: Row, name: str) -> str:
    if name not in row.values:
        return ""
    value, ratio = figure(row.values[name]), row.leads.get(name)
    return f"{value}, {_ratio(ratio)}" if ratio else value


def _ratio(ratio: Ratio) -> str:
    spread = "" if ratio.low == ratio.high else f" ({figure(ratio.low)} to {figure(ratio.high)})"
    return f"**{figure(ratio.value)}×**{spread}"


def _findings(rows: list[Row], wanted: Callable[[Ratio], bool]) -> Iterator[str]:
    for row in rows:
        if peers := [f"{ENTRANTS[name].label} {_ratio(r)}" for name, r in row.leads.items() if wanted(r)]:
            yield f"{row.measure.label}: {'; '.join(peers)}"


def _caveats(results: Results) -> Iterator[str]:
    for name, stages in results.items():
        install = stages["install"][""]
        if install["apart"]:
            yield f"{ENTRANTS[name].label} was measured after the others, and not in turns with them."
        if install["reused"]:
            yield f"{ENTRANTS[name].label}'s install was timed on an earlier run."


def _setup(name: str, results: Results) -> str:
    versions = ", ".join(f"{package} {version}" for package, version in _versions(name, results).items())
    return f"**{ENTRANTS[name].label}** ({versions}). {ENTRANTS[name].setup}"


def _versions(name: str, results: Results) -> dict[str, str]:
    installed = results[name]["install"][""]["versions"]
    return {package: installed[package] for package in named_packages(name) if package in installed}


def _listed(heading: str, items: Iterator[str], otherwise: str = "") -> str:
    body = "\n".join(f"- {item}" for item in items) or otherwise
    return body and f"### {heading}\n\n{body}"


def _rounded(value: float) -> float | None:
    return None if math.isinf(value) else round(value, 3)
