"""Concepts and their connections as the terminal shows them."""

from collections.abc import Sequence

from rich.style import Style
from rich.table import Table
from rich.text import Text

from wellread.cli import formatting, output
from wellread.cli.formatting import counted
from wellread.cli.output import printable
from wellread.core.graphs import Concept, Connection, Topic

MOST_DEFINITIONS = 5


def topics(found: Sequence[Topic]) -> None:
    if not found:
        output.console().print("The library has no concepts. `wellread status` shows what has been read.")
        return
    table = Table(box=None, pad_edge=False)
    table.add_column("Documents", justify="right")
    table.add_column("Topic", overflow="fold")
    for topic in found:
        first, *rest = map(printable, topic.concepts)
        table.add_row(f"{topic.documents:,}", Text(" · ").join([Text(first, "bold"), *map(Text, rest)]))
    output.console().print(table)


def neighbours(concept: Concept, around: Sequence[Connection]) -> None:
    console = output.console()
    also = f" (also {', '.join(concept.aliases)})" if concept.aliases else ""
    mentions = f"{printable(also)}, mentioned in {counted(concept.passages, 'passage')}"
    console.print(Text.assemble((printable(concept.name), "bold"), mentions))
    for uri in concept.defined_in[:MOST_DEFINITIONS]:
        console.print(Text.assemble("defined in ", (formatting.short(uri), "cyan")), soft_wrap=True)
    table = Table(box=None, pad_edge=False, show_header=False)
    for style in ("dim", "bold", "cyan"):
        table.add_column(style=style, overflow="fold")
    for connection in around:
        table.add_row(connection.relation, printable(connection.target), _last_part(connection.uri))
    console.print("", table if around else "It is connected to no other concept.")


def path(steps: Sequence[Connection], start: str, end: str) -> None:
    console = output.console()
    if not steps:
        both = f"Both are {start}." if start == end else f"Nothing connects {start} with {end}."
        console.print(printable(both))
    for step in steps:
        source, target = (printable(step.source), "bold"), (printable(step.target), "bold")
        console.print(Text.assemble(source, f" {step.relation} ", target))
        console.print(f"  {formatting.short(step.uri)}", style="cyan", soft_wrap=True)


def _last_part(uri: str) -> Text:
    page, mark, fragment = formatting.short(uri).partition("#")
    return Text(page.rstrip("/").rpartition("/")[2] + mark + fragment, Style(link=printable(uri)))
