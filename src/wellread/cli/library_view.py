"""Reports and documents as the terminal shows them."""

from collections.abc import Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from wellread.cli import formatting, output
from wellread.cli.formatting import counted
from wellread.core.clock import now
from wellread.core.reports import AddReport, Check, Status, StoredDocument

MOST_NOTES = 12


def add_report(report: AddReport, console: Console) -> None:
    outcomes = {
        "added": report.added,
        "updated": report.updated,
        "unchanged": report.unchanged,
        "removed": report.removed,
    }
    documents = (
        ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.items() if count) or "none added"
    )
    line = (
        f"Documents: {documents}. Embedded {counted(report.embedded, 'passage')} in {report.seconds:.1f} s."
    )
    console.print(Text.assemble(("! ", "yellow") if report.failed else ("✓ ", "green"), line), soft_wrap=True)
    lines = [f"Skipped {count:,}: {reason}" for reason, count in report.skipped.items()] + [
        *report.notes[:MOST_NOTES]
    ]
    if len(report.notes) > MOST_NOTES:
        lines.append(f"… and {len(report.notes) - MOST_NOTES:,} more notes, which --json lists.")
    for line in lines:
        console.print(f"  {output.printable(line)}", style="dim", soft_wrap=True)
    failures(report, console)


def failures(report: AddReport, console: Console) -> None:
    for failure in report.failed:
        line = f"✗ {formatting.short(failure.uri)}: {output.printable(failure.reason)}"
        console.print(line, style="red", soft_wrap=True)


def document(stored: StoredDocument) -> None:
    console = output.console()
    if not console.is_terminal:
        print(stored.markdown.removesuffix("\n"))  # Rich would turn its tabs into spaces
        return
    console.print(stored.title, style="bold")
    console.print(
        f"{formatting.short(stored.uri)} · read {formatting.when(stored.fetched_at)}\n",
        style="dim",
    )
    console.print(formatting.markdown(stored.markdown))


def status(found: Status) -> None:
    console = output.console()
    if not found.sources:
        console.print("The library is empty. Fill it with `wellread add FOLDER` or `wellread add URL`.")
        return
    table = Table(box=None, pad_edge=False)
    table.add_column("Source", overflow="fold")
    table.add_column("Kind")
    table.add_column("Documents", justify="right")
    table.add_column("Groups")
    table.add_column("Read", no_wrap=True)
    table.add_column("Due", no_wrap=True)
    for source in found.sources:
        read = formatting.when(source.read_at) if source.finished and source.read_at else "unfinished"
        groups = output.printable(", ".join(source.groups)) or "everyone"
        due = "now" if source.due_at <= now() else f"{source.due_at.astimezone():%Y-%m-%d}"
        table.add_row(formatting.short(source.uri), source.kind, f"{source.documents:,}", groups, read, due)
    console.print(table)
    console.print(f"\n{counted(found.documents, 'document')}, {counted(found.passages, 'passage')}.")
    if failed := sum(len(source.failed) for source in found.sources):
        console.print(f"Could not be read last time: {failed:,}; --json says why.", style="yellow")
    if found.state != "IDLE":
        console.print(f"The agent's state is {found.state}; `wellread goals` says more.", style="yellow")
    if found.unembedded:
        console.print(
            f"{found.unembedded:,} are not embedded yet; the next `wellread add` finishes them.",
            style="yellow",
        )


def checks(found: Sequence[Check]) -> None:
    table = Table(box=None, show_header=False, pad_edge=False)
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for check in found:
        mark = ("✓ ", "green") if check.ok else ("✗ ", "red")
        table.add_row(Text.assemble(mark, (check.name, "bold")), output.printable(check.detail))
    output.console().print(table)
