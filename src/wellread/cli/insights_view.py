"""A library's figures as the terminal shows them."""

from collections.abc import Iterator, Sequence
from math import ceil

from rich.table import Table

from wellread.cli import formatting, output
from wellread.cli.formatting import counted
from wellread.core.insights import Alert, Count, Stats

MOST_ALERTS = 10
_BARS = "▁▂▃▄▅▆▇█"
_MOST_BARS = 45


def stats(found: Stats, alerts: Sequence[Alert]) -> None:
    console = output.console()
    console.print("Today" if found.days == 1 else f"The last {found.days:,} days", style="bold")
    facts = Table(box=None, show_header=False, pad_edge=False)
    facts.add_column(style="dim", no_wrap=True)
    facts.add_column(overflow="fold")
    for name, fact in (*_of_library(found), *_of_questions(found), *_of_goals(found)):
        if fact:
            facts.add_row(name, output.printable(fact))
    console.print(facts)
    if found.tools:
        console.print()
        console.print(_tools(found))
    if (found.tools or found.escalations) and found.traced < found.questions:
        console.print(f"Tools and escalations are of the latest {found.traced:,} questions.", style="dim")
    if alerts:
        console.print("\nAlerts", style="bold")
    for alert in alerts[:MOST_ALERTS]:
        console.print(f"{formatting.when(alert.at)}  {alert.text}", style="yellow")
    if len(alerts) > MOST_ALERTS:
        console.print(f"And {len(alerts) - MOST_ALERTS} earlier, which --json lists.", style="dim")


def _of_library(found: Stats) -> Iterator[tuple[str, str]]:
    size = f"{counted(found.documents, 'document')}, {counted(found.passages, 'passage')}"
    changed = sum(day.changed for day in found.series)
    yield "Library", size + f", {counted(changed, 'change')}" * bool(changed)


def _of_questions(found: Stats) -> Iterator[tuple[str, str]]:
    yield "Questions", f"{found.questions:,}: {_listed(found.statuses)}" if found.questions else "none"
    if found.questions and found.days > 1:
        yield "", _sparkline([day.questions for day in found.series])
    if found.unsupported_share is not None:
        yield "Unsupported", f"{found.unsupported_share:.1%} of answers"
    if found.median_seconds is not None:
        yield "Time", f"median {found.median_seconds:.2f} s, 95th percentile {found.p95_seconds:.2f} s"
    if found.prompt_tokens or found.completion_tokens:
        yield "Tokens", f"{found.prompt_tokens:,} read, {found.completion_tokens:,} written"
    yield "Written by", _listed(found.models)
    yield "Escalated", _listed(found.escalations, "\n")
    yield "Evidence", _listed(found.evidence_ages)
    if found.mean_rating is not None:
        given = counted(sum(each.count for each in found.ratings), "rating")
        yield "Rated", f"{found.mean_rating:.1f} of 5, from {given}"


def _of_goals(found: Stats) -> Iterator[tuple[str, str]]:
    if found.agent_share is not None:
        span = f", in {found.goal_days} days" * (found.goal_days < found.days)
        yield "Goals", f"{_listed(found.goals)}; {found.agent_share:.0%} set by the agent{span}"
    yield "States", ", ".join(f"{each.state} {each.seconds:,.1f} s" for each in found.states if each.visits)


def _tools(found: Stats) -> Table:
    table = Table(box=None, pad_edge=False)
    table.add_column("Tool", overflow="fold")
    for heading in ("Calls", "Failed", "Median ms", "95th ms"):
        table.add_column(heading, justify="right")
    for use in found.tools:
        figures = use.calls, use.failures, use.median_ms, use.p95_ms
        table.add_row(output.printable(use.name), *(f"{figure:,.0f}" for figure in figures))
    return table


def _listed(counts: Sequence[Count], gap: str = ", ") -> str:
    return gap.join(f"{each.name} ({each.count:,})" for each in counts if each.count)


def _sparkline(daily: Sequence[int]) -> str:
    """A bar stands for several days where there are many, counted back from today."""
    width = ceil(len(daily) / _MOST_BARS)
    sums = [sum(daily[max(0, end - width) : end]) for end in range(len(daily), 0, -width)][::-1]
    return "".join(_BARS[ceil(each / max(sums) * (len(_BARS) - 1))] for each in sums)
