"""The commands that inspect and maintain the library."""

from typing import Annotated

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


def show(
    uri: Annotated[str, typer.Argument(metavar="URI", help="A document's URI or path.")],
    as_json: AsJson = False,
    home: Home = None,
    db: Db = None,
) -> None:
    """Print a document as it was read."""
    from wellread.cli import library_view

    with opened(home, db) as (library, _):
        document = library.show(uri)
    (output.print_json if as_json else library_view.document)(document)


def status(as_json: AsJson = False, home: Home = None, db: Db = None) -> None:
    """List the sources, and count what the library holds."""
    from wellread.cli import library_view

    with opened(home, db) as (library, _):
        found = library.status()
    (output.print_json if as_json else library_view.status)(found)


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
    from wellread.cli.formatting import counted

    with opened(home, db) as (library, _):
        removed = library.remove(source, lift_groups=lift_groups)
    if as_json:
        output.print_json({"removed": removed})
    else:
        output.console().print(f"Removed {counted(removed, 'document')}.")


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
    from wellread.cli.formatting import counted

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
        passages = counted(report.passages, "passage")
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
    from wellread.cli import library_view

    with opened(home, db, check_embedder=False, model=model) as (library, _):
        checks = library.doctor(retry_models=retry_models, rebuild=rebuild)
    ok = all(check.ok for check in checks)
    if as_json:
        output.print_json({"ok": ok, "checks": checks})
    else:
        library_view.checks(checks)
    raise typer.Exit(0 if ok else 1)


COMMANDS = (show, status, remove, reindex, doctor)
