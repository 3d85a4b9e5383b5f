"""The commands about tools: which there are, and whether one that writes may run."""

from typing import Annotated

import typer

from wellread.cli import output
from wellread.cli.options import AsJson, Db, Home, Model, StrongModel, opened


def tools(as_json: AsJson = False, home: Home = None, db: Db = None) -> None:
    """List the tools that a question can use."""
    from wellread.cli import tools_view

    with opened(home, db) as (library, _):
        found = library.tools()
    output.print_json({"tools": found}) if as_json else tools_view.tools(found)


def approve(
    answer_id: Annotated[
        str | None, typer.Argument(metavar="ID", help="Leave it out to list what waits.", show_default=False)
    ] = None,
    deny: Annotated[bool, typer.Option("--deny", help="End the run without making the call.")] = False,
    model: Model = None,
    strong_model: StrongModel = None,
    as_json: AsJson = False,
    home: Home = None,
    db: Db = None,
) -> None:
    """Let a tool that writes make the call that an answer waits on, and finish that answer."""
    from wellread.cli import answer_view, tools_view

    with opened(home, db, model=model, strong_model=strong_model) as (library, display):
        if answer_id is None and not deny:
            waiting = library.approvals()
            output.print_json({"approvals": waiting}) if as_json else tools_view.approvals(waiting)
            return
        display.waiting("Going on")
        answer = (library.deny if deny else library.approve)(answer_id or "")
        display.clear()
    output.print_json(answer) if as_json else answer_view.show(answer, display)
    if not as_json:
        tools_view.how_to_approve(answer)
