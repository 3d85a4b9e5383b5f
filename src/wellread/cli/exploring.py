"""The graph command."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from wellread.cli import output
from wellread.cli.options import AsJson, Db, Home, opened
from wellread.core.errors import UsageError


def graph(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[CONCEPT [CONCEPT]]", show_default=False)
    ] = None,
    k: Annotated[int, typer.Option("-k", min=1, metavar="N", help="How many topics or neighbours.")] = 15,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write it all as GraphML, or as NetworkX's .json.")
    ] = None,
    as_json: AsJson = False,
    home: Home = None,
    db: Db = None,
) -> None:
    """Show the main topics, a concept's neighbours, or the path between two concepts."""
    from wellread.cli import graph_view

    given: Sequence[str] = names or ()
    if len(given) > 2:
        raise UsageError("Name one concept or two, and put a name of several words in quotes.")
    if given and export:
        raise UsageError("--export writes the whole graph; name no concept with it.")
    with opened(home, db) as (library, _):
        known = library.graph()
    if export:
        known.export(export)
        if as_json:
            output.print_json({"exported": str(export)})
        else:
            output.notice(f"Wrote {export}.", "green")
    elif len(given) == 2:
        path = known.path(*given)
        ends = [known.concept(name).name for name in given]
        output.print_json({"path": path}) if as_json else graph_view.path(path, *ends)
    elif given:
        concept, around = known.concept(given[0]), known.neighbours(given[0], k=k)
        if as_json:
            output.print_json({"concept": concept, "neighbours": around})
        else:
            graph_view.neighbours(concept, around)
    else:
        topics = known.topics(k=k)
        output.print_json({"topics": topics}) if as_json else graph_view.topics(topics)
