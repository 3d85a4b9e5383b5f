"""The search command."""

from typing import Annotated

import typer

from wellread.cli import batch as batches
from wellread.cli import output
from wellread.cli.options import AsJson, Batch, Db, Home, opened
from wellread.core.answers import Hit, SearchMode
from wellread.core.arguments import moment


def search(
    query: Annotated[str | None, typer.Argument(metavar="QUERY", show_default=False)] = None,
    k: Annotated[int, typer.Option("-k", min=1, metavar="N", help="How many passages.")] = 5,
    mode: Annotated[SearchMode, typer.Option(help="auto is hybrid with reranking and graph hops.")] = "auto",
    explain: Annotated[bool, typer.Option("--explain", help="Show why each passage was found.")] = False,
    source: Annotated[list[str] | None, typer.Option(metavar="SOURCE", help="Only in this source.")] = None,
    path: Annotated[
        list[str] | None, typer.Option(metavar="PATTERN", help="Only at such a path: api, 'guide/*.md'.")
    ] = None,
    types: Annotated[
        list[str] | None, typer.Option("--type", metavar="TYPE", help="Only of this type: pdf, html, md, …")
    ] = None,
    since: Annotated[str | None, typer.Option(metavar="DATE", help="Only from this day on.")] = None,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="Only up to and on this day.")] = None,
    fusion: Annotated[
        str | None, typer.Option(metavar="score|rank", help="How keyword and vector results are combined.")
    ] = None,
    hops: Annotated[int | None, typer.Option(metavar="N", help="The longest chain; 0 follows none.")] = None,
    recency_days: Annotated[
        float | None, typer.Option(metavar="N", help="Favour recent documents, by half as much every N days.")
    ] = None,
    batch: Batch = None,
    as_json: AsJson = False,
    home: Home = None,
    db: Db = None,
) -> None:
    """Find the passages that best match a query. Put a "phrase" in quotation marks."""
    from wellread.cli import hits_view

    batches.one_input("a query", query, batch)
    lines = batches.read_lines(batch) if batch else ()
    first, last = moment("--since", since), moment("--until", until, end=True)
    with opened(home, db, fusion=fusion, hops=hops, recency_days=recency_days) as (library, display):

        def hits(text: str) -> list[Hit]:
            found = library.search(
                text,
                k=k,
                mode=mode,
                sources=source or (),
                paths=path or (),
                types=types or (),
                since=first,
                until=last,
            )
            display.clear()
            return found

        if query is None:
            raise typer.Exit(0 if batches.run(lines, lambda text: {"hits": hits(text)}) else 1)
        if as_json:
            output.print_json({"hits": hits(query)})
        else:
            hits_view.show(hits(query), query, explain, filtered=any((source, path, types, since, until)))
