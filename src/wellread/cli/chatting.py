"""The chat command."""

from typing import Annotated

import typer

from wellread.cli import output
from wellread.cli.options import Db, Home, HowToAnswer, Model, StrongModel, Tools, opened


def chat(
    session: Annotated[
        str | None, typer.Option(metavar="ID", help="Take up this session, or start one with this name.")
    ] = None,
    sources: Annotated[
        list[str] | None,
        typer.Option("--from", metavar="SOURCE", help="Answer from this alone, adding it if it is absent."),
    ] = None,
    strategy: HowToAnswer = "auto",
    tools: Tools = None,
    model: Model = None,
    strong_model: StrongModel = None,
    home: Home = None,
    db: Db = None,
) -> None:
    """Ask questions that follow on from one another. Sessions are saved."""
    from wellread.cli import views
    from wellread.cli.chat_loop import Chat
    from wellread.llm import check_model_spec

    for spec in filter(None, (model, strong_model)):
        check_model_spec(spec)  # before a long crawl, not after it
    with opened(home, db, model=model, strong_model=strong_model) as (library, display):
        if sources and (report := library.ensure(*sources)).seconds:
            display.clear()
            views.add_report(report, output.console(stderr=True))
        whole = Chat(library, display, sources or (), strategy, tools or ()).run(session)
    raise typer.Exit(0 if whole else 1)
