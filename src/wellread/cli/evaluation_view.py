"""An evaluation as the terminal shows it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from rich.table import Table
from rich.text import Text

from wellread.cli import formatting, output
from wellread.cli.views import counted
from wellread.evaluate.drafting import Drafted
from wellread.evaluate.report import LATENCIES, Miss, Report
from wellread.metrics import Estimate

_HITS_OF_A_MISS = 3
_QUESTION_CHARACTERS = 300


def report(found: Report) -> None:
    console = output.console()
    first, *others = found.configurations
    labelled = f" ({found.model_labelled:,} model-labelled)" if found.model_labelled else ""
    left_out = f"; {found.unanswerable:,} unanswerable left out" if found.unanswerable else ""
    console.print(
        f"{counted(found.questions, 'question')}{labelled}{left_out}. Brackets hold 95% intervals.\n"
    )
    console.print(_table([(each.name, each.metrics) for each in found.configurations], signed=False))
    if others:
        console.print(f"\nDifference from {output.printable(first.name)}; * where the interval excludes 0.\n")
        console.print(_table([(each.name, each.differences) for each in others], signed=True))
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


def _table(columns: Sequence[tuple[str, Mapping[str, Estimate]]], signed: bool) -> Table:
    table = Table(box=None, pad_edge=False)
    table.add_column(no_wrap=True)
    for name, _ in columns:
        table.add_column(output.printable(name), overflow="fold")
    for metric in columns[0][1]:
        table.add_row(metric, *(_cell(metric, estimates[metric], signed) for _, estimates in columns))
    return table


def _cell(metric: str, estimate: Estimate, signed: bool) -> Text:
    """Its only space lets a narrow terminal put the interval below the value."""

    def spelt(value: float, places: int) -> str:
        sign = "+" if signed else ""
        if metric in LATENCIES:
            return f"{value:{sign}z.{int(abs(estimate.value) < 10)}f}"
        return f"{value:{sign}z.{places}f}".replace("0.", ".")

    clear = signed and (estimate.low > 0 or estimate.high < 0)
    return Text.assemble(
        (spelt(estimate.value, 3) + "*" * clear, "bold" if clear else ""),
        (f" [{spelt(estimate.low, 2)},{spelt(estimate.high, 2)}]".replace("1.00", "1"), "dim"),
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
