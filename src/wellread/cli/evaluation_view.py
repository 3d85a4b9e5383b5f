"""An evaluation as the terminal shows it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from rich.table import Table
from rich.text import Text

from wellread.cli import formatting, output
from wellread.cli.formatting import counted
from wellread.evaluate.drafting import Drafted
from wellread.evaluate.replies import MISSTEPS
from wellread.evaluate.report import LATENCIES, Count, Miss, Report, Result
from wellread.metrics import Estimate

_MOST_TALLIED = 20
_HITS_OF_A_MISS = 3
_QUESTION_CHARACTERS = 300
_ITEMS = {"checking": "text", "rewriting": "turn"}
_AMOUNTS = {*LATENCIES, "prompt_tokens", "completion_tokens"}
_FINE_AMOUNTS = {"seconds", "seconds_p50", "time_ratio", "model_calls", "steps", "tool_calls", *MISSTEPS}


def report(found: Report) -> None:
    console = output.console()
    first, *others = found.configurations
    labelled = f" ({found.model_labelled:,} model-labelled)" if found.model_labelled else ""
    fate = "left out" if found.measured == "search" else "among them"
    unanswerable = f"; {found.unanswerable:,} unanswerable {fate}" if found.unanswerable else ""
    items = counted(found.questions, _ITEMS.get(found.measured, "question"))
    console.print(f"{items}{labelled}{unanswerable}. Brackets hold 95% intervals.\n")
    console.print(_table(found.configurations, signed=False))
    if others:
        console.print(f"\nDifference from {output.printable(first.name)}; * where the interval excludes 0.\n")
        console.print(_table(others, signed=True))
    for heading, tallies in {
        "Calls to each tool": [each.tool_use for each in found.configurations],
        "Transitions": [each.transitions for each in found.configurations],
    }.items():
        if any(tallies):
            console.print(f"\n{heading}\n")
            console.print(_tally(found.configurations, tallies))
    for result in found.configurations:
        if result.misses:
            console.print(f"\nWorst misses of {output.printable(result.name)}", style="bold")
        for miss in result.misses:
            _miss(miss)


def problems(found: Report) -> None:
    for warning in found.warnings:
        output.notice(warning)
    for short in found.below_floor:
        output.error(
            f"{short.metric} is {short.value:.4f} with {short.configuration}, below {short.floor:g}."
        )


def drafted(found: Drafted, file: Path) -> None:
    console = output.console()
    questions = counted(found.written, "model-labelled question")
    line = f"Wrote {questions} to {file}. Read them before you rely on them."
    console.print(output.printable(line), soft_wrap=True)
    for reason, count in found.discarded.items():
        console.print(f"  Discarded {count:,}: {reason}", style="dim")


def _headed(results: Sequence[Result]) -> Table:
    table = Table(box=None, pad_edge=False)
    table.add_column(no_wrap=True)
    for result in results:
        table.add_column(output.printable(result.name), overflow="fold")
    return table


def _tally(results: Sequence[Result], tallies: Sequence[Mapping[str, int]]) -> Table:
    table = _headed(results)
    for name, _ in sum(map(Counter, tallies), Counter[str]()).most_common(_MOST_TALLIED):
        table.add_row(output.printable(name), *(str(each.get(name, 0)) for each in tallies))
    return table


def _table(results: Sequence[Result], signed: bool) -> Table:
    table = _headed(results)
    for metric in results[0].differences if signed else results[0].metrics:
        if signed:
            cells = [_cell(metric, each.differences[metric], None, signed) for each in results]
        else:
            cells = [_cell(metric, each.metrics[metric], each.counts.get(metric), signed) for each in results]
        table.add_row(metric, *cells)
    return table


def _cell(metric: str, estimate: Estimate, count: Count | None, signed: bool) -> Text:
    """Its spaces let a narrow terminal put the interval below the value."""

    def spelt(value: float, places: int) -> str:
        sign, small = "+" if signed else "", abs(estimate.value) < 10
        if metric in _AMOUNTS | _FINE_AMOUNTS:
            return f"{value:{sign}z.{small + (metric in _FINE_AMOUNTS)}f}"
        share = f"{value:{sign}z.{places}f}".replace("0.", ".")
        return share.replace("1.00", "1") if places == 2 else share

    clear = signed and (estimate.low > 0 or estimate.high < 0) and float(spelt(estimate.value, 3)) != 0
    return Text.assemble(
        (spelt(estimate.value, 3) + "*" * clear, "bold" if clear else ""),
        (f" [{spelt(estimate.low, 2)},{spelt(estimate.high, 2)}]", "dim"),
        f" {count.count}/{count.of}" if count else "",
    )


def _miss(miss: Miss) -> None:
    console = output.console()
    console.print(f"\n{formatting.clipped(miss.text, _QUESTION_CHARACTERS)}")
    for label, rank in miss.ranks.items():
        standing = f"at {rank}" if rank else "not found"
        console.print(f"  wanted {output.printable(label)} ({standing})", style="yellow", soft_wrap=True)
    for rank, found in enumerate(miss.found[:_HITS_OF_A_MISS], 1):
        place = formatting.short(found) if found.startswith("file:") else output.printable(found)
        console.print(f"  {rank}. {place}", style="dim", soft_wrap=True)
