"""The add command, and the adding that other commands do on the way."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from wellread.cli import output
from wellread.cli.options import (
    AsJson,
    Cluster,
    ContextLines,
    Db,
    Embedder,
    Home,
    Model,
    OverlapTokens,
    PassageTokens,
    opened,
)
from wellread.core.errors import WellreadError
from wellread.core.reports import AddReport, NothingAdded
from wellread.core.sources import Render

if TYPE_CHECKING:
    from wellread.cli.progress import Display
    from wellread.library import Library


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
    with (
        reporting(as_json) as reports,
        opened(
            home,
            db,
            cluster=cluster,
            passage_tokens=passage_tokens,
            overlap_tokens=overlap_tokens,
            embedder=embedder,
            context_lines=context_lines,
            model=model,
        ) as (library, _),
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
    from wellread.cli import library_view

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
        library_view.failures(report, output.console(stderr=True))
    else:
        library_view.add_report(report, output.console())
    raise typer.Exit(1 if report.failed else 0)


def add_absent(library: "Library", display: "Display", sources: Sequence[str]) -> AddReport:
    """For `--from`. The report goes to stderr, since the command's own result is still to come."""
    from wellread.cli import library_view

    if not (sources and (report := library.ensure(*sources)).seconds):
        return AddReport()
    display.clear()
    library_view.add_report(report, output.console(stderr=True))
    return report


def require_read(sources: Sequence[str], report: AddReport, otherwise: str) -> None:
    """Some files or pages of a source may have failed, but not the source itself."""
    from wellread.crawl import source_uri

    if report.failed and (unread := set(map(source_uri, sources)) & {each.uri for each in report.failed}):
        raise WellreadError(f"{otherwise}, since {min(unread)} could not be read.")
