"""The redact command."""

import sys
from typing import Annotated

import typer

from wellread.cli import batch as batches
from wellread.cli import output
from wellread.cli.options import AsJson, Batch, Db, Home, opened
from wellread.core.errors import UsageError
from wellread.core.privacy import Redaction


def redact(
    file: Annotated[
        str | None,
        typer.Argument(metavar="FILE", help="Text or Markdown, or - for stdin.", show_default=False),
    ] = None,
    batch: Batch = None,
    as_json: AsJson = False,
    home: Home = None,
    db: Db = None,
) -> None:
    """Replace the personal data in a text with placeholders, as a remote model would get it."""
    if (file is None) == (batch is None):
        raise UsageError("Give either a file to redact, - for stdin, or --batch FILE.")
    lines = batches.read_lines(batch) if batch is not None else ()
    text = batches.read_text(file) if file is not None else None
    with opened(home, db, check_embedder=False) as (library, display):

        def redacted(text: str) -> Redaction:
            display.waiting("Looking for personal data")
            try:
                return library.redact(text)
            finally:
                display.clear()

        if text is None:
            raise typer.Exit(0 if batches.run(lines, redacted) else 1)
        if as_json:
            output.print_json(redacted(text))
        else:
            _print(redacted(text).text)


def _print(text: str) -> None:
    """Into a file or a pipe, the rest of the text goes exactly as it came."""
    shown = output.printable(text) if sys.stdout.isatty() else text
    sys.stdout.buffer.write(shown.encode(errors="replace"))


COMMANDS = (redact,)
