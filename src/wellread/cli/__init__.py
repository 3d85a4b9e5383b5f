"""The command line: it parses, calls the library, and shows what comes back."""

import errno
import os
import sys

import typer

from wellread.cli import asking, library_commands, output
from wellread.core.errors import UsageError, WellreadError


def build_app() -> typer.Typer:
    app = typer.Typer(
        name="wellread",
        help="Reads your documentation and answers with cited, checked sentences.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for command in (library_commands.add, asking.ask, asking.search, *library_commands.OTHERS):
        app.command()(command)
    return app


def main() -> None:
    try:
        build_app()(prog_name="wellread")
    except Exception as error:
        if os.environ.get("WELLREAD_DEBUG"):
            raise
        output.error(_explained(error), as_json="--json" in sys.argv)
        sys.exit(2 if isinstance(error, UsageError) else 1)


def _explained(error: Exception) -> str:
    if isinstance(error, WellreadError):
        return str(error)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "The disk is full; free some space and run the command again."
    return f"Unexpected {type(error).__name__}: {error}. Set WELLREAD_DEBUG=1 for a traceback to report."
