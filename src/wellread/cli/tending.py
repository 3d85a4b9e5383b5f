"""The commands of upkeep, and those that show what it has found."""

from typing import Annotated

import typer

from wellread.cli import output
from wellread.cli.adding import reporting
from wellread.cli.options import AsJson, Cluster, Db, Home, Model, StrongModel, opened

Sources = Annotated[
    list[str] | None,
    typer.Argument(metavar="[SOURCE]...", help="Leave them out for all.", show_default=False),
]


def refresh(
    sources: Sources = None,
    cluster: Cluster = None,
    model: Model = None,
    as_json: AsJson = False,
    home: Home = None,
    db: Db = None,
) -> None:
    """Read sources again as they were added, whether or not they are due."""
    from wellread.cli import upkeep_view

    with reporting(as_json) as reports, opened(home, db, cluster=cluster, model=model) as (library, _):
        before = {each.id for each in library.stale()}
        reports.append(library.refresh(*sources or ()))
        upkeep_view.newly_stale(len({each.id for each in library.stale()} - before))


def tend(
    watch: Annotated[
        bool, typer.Option("--watch", help="Keep running, and follow changes to folders.")
    ] = False,
    max_pages: Annotated[int | None, typer.Option(min=1, metavar="N", help="Read at most N pages.")] = None,
    max_seconds: Annotated[
        float | None, typer.Option(metavar="S", help="Start nothing after S seconds.")
    ] = None,
    model: Model = None,
    strong_model: StrongModel = None,
    as_json: AsJson = False,
    home: Home = None,
    db: Db = None,
) -> None:
    """Do what is due: refresh sources, retry failures, learn from ratings and fill gaps."""
    from wellread.cli import upkeep_view

    with opened(home, db, model=model, strong_model=strong_model) as (library, display):
        if not library.status().sources:
            output.notice(f"The library in {library.home} has no sources; check --home, or add some.")
        if watch:
            output.notice("Watching. Ctrl-C stops it.", "dim")
            for goal in library.watch(max_pages=max_pages, max_seconds=max_seconds):
                display.clear()
                output.print_json(goal) if as_json else upkeep_view.goal(goal)
        done = library.tend(max_pages=max_pages, max_seconds=max_seconds)
        waiting = [each for each in library.goals(limit=1000) if each.status == "open" and each.set_by_agent]
    if as_json:
        output.print_json({"goals": done, "waiting": len(waiting)})
    else:
        upkeep_view.tended(done, waiting)
    raise typer.Exit(1 if any(each.state == "ERROR" or each.status == "failed" for each in done) else 0)


def goals(
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="Show N.")] = 20,
    as_json: AsJson = False,
    home: Home = None,
    db: Db = None,
) -> None:
    """List goals, each with its plan, outcome, reflection and time in each state."""
    from wellread.cli import upkeep_view

    with opened(home, db) as (library, _):
        found = library.goals(limit=limit)
    output.print_json({"goals": found}) if as_json else upkeep_view.goals(found)


def changes(
    sources: Sources = None,
    since: Annotated[str | None, typer.Option(metavar="DATE", help="Otherwise, the last 30 days.")] = None,
    as_json: AsJson = False,
    home: Home = None,
    db: Db = None,
) -> None:
    """Show what was added, removed and changed at the sources, by section."""
    from wellread.cli import upkeep_view

    with opened(home, db) as (library, _):
        found = library.changes(sources=sources or (), since=since)
    output.print_json({"changes": found}) if as_json else upkeep_view.changes(found, since)


def stale(as_json: AsJson = False, home: Home = None, db: Db = None) -> None:
    """List earlier answers that no longer hold, with the old text and the new."""
    from wellread.cli import upkeep_view

    with opened(home, db) as (library, _):
        found = library.stale()
    output.print_json({"answers": found}) if as_json else upkeep_view.stale(found)


def gaps(as_json: AsJson = False, home: Home = None, db: Db = None) -> None:
    """List the questions that were unanswered, unsupported or badly rated, by topic."""
    from wellread.cli import upkeep_view

    with opened(home, db) as (library, _):
        found = library.gaps()
    output.print_json({"gaps": found}) if as_json else upkeep_view.gaps(found)


COMMANDS = (refresh, tend, changes, stale, gaps, goals)
