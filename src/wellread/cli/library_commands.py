"""The commands that fill, inspect and maintain the library."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from wellread.cli import output
from wellread.cli.options import AsJson, Cluster, Db, Home, Model, OverlapTokens, PassageTokens, opened
from wellread.core.reports import AddReport, NothingAdded
from wellread.core.sources import Render

ContextLines = Annotated[
    bool | None,
    typer.Option(
        "--context-lines/--no-context-lines",
        help="Have the chat model write a line about each passage, for search. Slow.",
    ),
]
Embedder = Annotated[str | None, typer.Option(metavar="SPEC", help="The embedding model.")]


def add(
    sources: Annotated[
        list[str], typer.Argument(metavar="SOURCE...", help="Files, folders, sites or git repositories.")
    ],
    groups: Annotated[
        list[str] | None, typer.Option("--group", metavar="G", help="Only this group may see it.")
    ] = None,
    include: Annotated[
        list[str] | None, typer.Option(metavar="GLOB", help="Read only paths that match.")
    ] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="GLOB", help="Leave out paths that match.")
    ] = None,
    max_pages: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Keep a site's best N pages.")
    ] = None,
    max_depth: Annotated[int | None, typer.Option(min=0, metavar="N", help="Follow links N deep.")] = None,
    topic: Annotated[str | None, typer.Option(metavar="TEXT", help="Prefer pages about this.")] = None,
    render: Annotated[Render, typer.Option(help="When to run a page's JavaScript.")] = "auto",
    cluster: Cluster = None,
    passage_tokens: PassageTokens = None,
    overlap_tokens: OverlapTokens = None,
    embedder: Embedder = None,
    context_lines: ContextLines = None,
    model: Model = None,
    as_json: AsJson = False,
    home: Home = None,
    db: Db = None,
) -> None:
    """Read sources into the library, or bring them up to date."""
    indexing = {"passage_tokens": passage_tokens, "overlap_tokens": overlap_tokens, "embedder": embedder}
    with (
        reporting(as_json) as reports,
        opened(
            home,
            db,
            check_embedder=True,
            cluster=cluster,
            context_lines=context_lines,
            model=model,
            **indexing,
        ) as (
            library,
            _,
        ),
    ):
        report = library.add(
            *sources,
            groups=groups or None,
            include=include or (),
            exclude=exclude or (),
            max_pages=max_pages,
            max_depth=max_depth,
            topic=topic,
            render=render,
        )
        reports.append(report)


@contextmanager
def reporting(as_json: bool) -> Iterator[list[AddReport]]:
    """Prints the report that the block puts in the list, or why there is none, and ends the command."""
    from wellread.cli import views

    reports: list[AddReport] = []
    try:
        yield reports
    except NothingAdded as error:
        for failure in error.report.failed:
            output.error(failure.reason)
        if as_json:
            output.print_json(error.report)
        raise typer.Exit(1) from None
    [report] = reports
    if as_json:
        output.print_json(report)
        views.failures(report, output.console(stderr=True))
    else:
        views.add_report(report, output.console())
    raise typer.Exit(1 if report.failed else 0)


def show(
    uri: Annotated[str, typer.Argument(metavar="URI", help="A document's URI or path.")],
    as_json: AsJson = False,
    home: Home = None,
    db: Db = None,
) -> None:
    """Print a document as it was read."""
    from wellread.cli import views

    with opened(home, db) as (library, _):
        document = library.show(uri)
    (output.print_json if as_json else views.document)(document)


def status(as_json: AsJson = False, home: Home = None, db: Db = None) -> None:
    """List the sources, and count what the library holds."""
    from wellread.cli import views

    with opened(home, db) as (library, _):
        found = library.status()
    (output.print_json if as_json else views.status)(found)


def remove(
    source: Annotated[str, typer.Argument(metavar="SOURCE")],
    lift_groups: Annotated[
        bool, typer.Option("--lift-groups", help="Even if that opens documents to more users.")
    ] = False,
    as_json: AsJson = False,
    home: Home = None,
    db: Db = None,
) -> None:
    """Erase a source, its documents, and the stored answers that quote them."""
    from wellread.cli import views

    with opened(home, db) as (library, _):
        removed = library.remove(source, lift_groups=lift_groups)
    if as_json:
        output.print_json({"removed": removed})
    else:
        output.console().print(f"Removed {views.counted(removed, 'document')}.")


def reindex(
    cluster: Cluster = None,
    passage_tokens: PassageTokens = None,
    overlap_tokens: OverlapTokens = None,
    embedder: Embedder = None,
    context_lines: ContextLines = None,
    model: Model = None,
    as_json: AsJson = False,
    home: Home = None,
    db: Db = None,
) -> None:
    """Rebuild the indexes from the stored text, for the present embedder and passage size."""
    from wellread.cli import views

    with opened(
        home,
        db,
        check_embedder=False,
        cluster=cluster,
        passage_tokens=passage_tokens,
        overlap_tokens=overlap_tokens,
        embedder=embedder,
        context_lines=context_lines,
        model=model,
    ) as (library, _):
        report = library.reindex()
    if as_json:
        output.print_json(report)
    else:
        passages = views.counted(report.passages, "passage")
        output.console().print(
            f"Reindexed {passages} and embedded {report.embedded:,}, in {report.seconds:.1f} s."
        )


def doctor(
    retry_models: Annotated[
        bool,
        typer.Option("--retry-models", help="Forget any step down, so that the best model is tried again."),
    ] = False,
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Rebuild the indexes, even sound ones.")] = False,
    model: Model = None,
    as_json: AsJson = False,
    home: Home = None,
    db: Db = None,
) -> None:
    """Verify the library, rebuild any damaged index, and check the models and optional parts."""
    from wellread.cli import views

    with opened(home, db, check_embedder=False, model=model) as (library, _):
        checks = library.doctor(retry_models=retry_models, rebuild=rebuild)
    ok = all(check.ok for check in checks)
    if as_json:
        output.print_json({"ok": ok, "checks": checks})
    else:
        views.checks(checks)
    raise typer.Exit(0 if ok else 1)


OTHERS = (show, status, remove, reindex, doctor)
