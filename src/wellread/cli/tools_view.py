"""Tools, and calls that wait for approval, as the terminal shows them."""

import json
from collections.abc import Sequence

from rich.table import Column, Table

from wellread.cli import output
from wellread.core.answers import Answer
from wellread.core.tools import ToolInfo

_ID_CHARACTERS = 12


def tools(found: Sequence[ToolInfo]) -> None:
    table = Table(
        Column(style="dim"),
        Column(style="bold", no_wrap=True),
        "",
        box=None,
        show_header=False,
        pad_edge=False,
    )
    for each in found:
        said = each.description + " Needs approval." * each.writes
        table.add_row(*map(output.printable, (each.group, each.name, said)))
    output.console().print(table)


def approvals(waiting: Sequence[Answer]) -> None:
    for answer in waiting:
        if call := answer.pending:
            line = f"{answer.id[:_ID_CHARACTERS]}  {call.tool_name} {json.dumps(call.arguments)}"
            output.console().print(output.printable(line), soft_wrap=True)
    if not waiting:
        output.notice("Nothing waits for approval.", "dim")


def how_to_approve(answer: Answer) -> None:
    if answer.pending:
        output.notice(f"To let it run: wellread approve {answer.id[:_ID_CHARACTERS]} (or add --deny)")
