"""Puts the commands together, and turns any failure into one line and an exit status."""

import os
import sys
from contextlib import suppress
from typing import Annotated

import typer

from wellread.cli import (
    adding,
    approving,
    archiving,
    asking,
    chatting,
    checking,
    evaluating,
    exploring,
    insights,
    interrupts,
    learning,
    library_commands,
    output,
    redacting,
    searching,
    serving,
    sharing,
    tending,
    tracing,
    writing,
)
from wellread.core.errors import UsageError

WRONG_USAGE = 2
_OUTLIVE_CTRL_C = {"chat"}  # there it stops only the answer in hand


def build_app() -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_wellread)
    for command in (
        adding.add,
        asking.ask,
        chatting.chat,
        writing.write,
        approving.approve,
        approving.tools,
        tracing.trace,
        searching.search,
        checking.check,
        exploring.graph,
        *library_commands.COMMANDS,
        *tending.COMMANDS,
        *learning.COMMANDS,
        *insights.COMMANDS,
        *redacting.COMMANDS,
        *serving.COMMANDS,
        sharing.erase,
    ):
        app.command()(command)
    app.command("export")(archiving.export)
    app.command("import")(archiving.import_archive)
    app.add_typer(sharing.token, name="token")
    app.command("eval")(evaluating.evaluate)
    return app


def run() -> None:
    as_json = "--json" in sys.argv
    try:
        build_app()(prog_name="wellread")
    except SystemExit as leaving:
        if leaving.code == WRONG_USAGE and as_json:  # Typer has explained it on stderr
            output.print_json({"error": "Wrong usage; stderr says how."})
        raise
    except Exception as error:
        if interrupts.caused(error) or os.environ.get("WELLREAD_DEBUG"):
            raise
        with suppress(OSError):  # the failure may be that there is nowhere to write
            output.error(output.explained(error), as_json)
        sys.exit(WRONG_USAGE if isinstance(error, UsageError) else 1)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"wellread {version('wellread')}")
        raise typer.Exit


def _wellread(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """Reads your documentation and answers with cited, checked sentences."""
    if context.invoked_subcommand in _OUTLIVE_CTRL_C:
        interrupts.hand_over()
