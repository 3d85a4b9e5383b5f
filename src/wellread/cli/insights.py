"""The command that shows how the library is doing."""

from dataclasses import asdict
from typing import Annotated

import typer

from wellread.cli import output
from wellread.cli.options import AsJson, Db, Home, opened


def stats(
    days: Annotated[int, typer.Option(min=1, metavar="N", help="The last N days, with today.")] = 30,
    as_json: AsJson = False,
    home: Home = None,
    db: Db = None,
) -> None:
    """Show questions, latency, tokens, tools, ratings and goals, and any alerts."""
    from wellread.cli import insights_view

    with opened(home, db) as (library, _):
        found = library.stats(days=days)
        alerts = [each for each in library.alerts() if each.at.date().isoformat() >= found.series[0].day]
    output.print_json({**asdict(found), "alerts": alerts}) if as_json else insights_view.stats(found, alerts)


COMMANDS = (stats,)
