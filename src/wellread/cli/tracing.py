"""The trace command."""

from typing import Annotated

import typer

from wellread.cli import output
from wellread.cli.options import AsJson, Db, Home, opened


def trace(
    answer_id: Annotated[
        str | None,
        typer.Argument(metavar="[ANSWER_ID]", help="Or its first few characters. Otherwise the latest."),
    ] = None,
    as_json: AsJson = False,
    home: Home = None,
    db: Db = None,
) -> None:
    """Show how an answer came about: each decision, search and model call."""
    from wellread.cli import trace_view

    with opened(home, db, check_embedder=False) as (library, _):
        events = library.trace(answer_id)
    if as_json:
        output.print_json({"events": events})
    else:
        trace_view.show(events)
