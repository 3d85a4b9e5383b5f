"""The chat command."""

from typing import Annotated

import typer

from wellread.cli.adding import add_absent
from wellread.cli.options import (
    AnswerFrom,
    Db,
    Home,
    HowToAnswer,
    Model,
    StrongModel,
    Tools,
    check_models,
    opened,
)


def chat(
    session: Annotated[
        str | None, typer.Option(metavar="ID", help="Take up this session, or start one with this name.")
    ] = None,
    sources: AnswerFrom = None,
    strategy: HowToAnswer = "auto",
    tools: Tools = None,
    model: Model = None,
    strong_model: StrongModel = None,
    home: Home = None,
    db: Db = None,
) -> None:
    """Ask questions that follow on from one another. Sessions are saved."""
    from wellread.cli.chat_loop import Chat

    check_models(model, strong_model)
    with opened(home, db, model=model, strong_model=strong_model) as (library, display):
        add_absent(library, display, sources or ())
        whole = Chat(library, display, sources or (), strategy, tools or ()).run(session)
    raise typer.Exit(0 if whole else 1)
