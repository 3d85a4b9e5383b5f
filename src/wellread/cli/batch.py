"""`--batch`: one JSON line out for each line in, in order. A bad line gets an error, and the rest go on."""

import json
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from wellread.cli import output
from wellread.core.errors import Unreadable, UsageError, WellreadError

Row = dict[str, Any]
"""A line's JSON object. Its "text" is a string."""


def read_text(file: str) -> str:
    from wellread.convert.decoding import decode

    try:
        return decode(sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes())
    except OSError as error:
        raise WellreadError(f"Cannot read {file} ({error.strerror}); check the path.") from None
    except Unreadable as error:
        raise WellreadError(f"Cannot read {file}: {error}.") from None


def read_lines(file: str) -> Iterable[str]:
    if file == "-":  # line by line, so that a program can hold a conversation with us
        return (line.decode("utf-8-sig", errors="replace") for line in sys.stdin.buffer)
    return read_text(file).split("\n")


def run(lines: Iterable[str], handle: Callable[[str], object]) -> bool:
    """Whether every line's text was handled."""
    return run_rows(lines, lambda row: handle(row["text"]), '{"text": "…"}')


def run_rows(lines: Iterable[str], handle: Callable[[Row], object], example: str) -> bool:
    """For lines that have more than a text, as `example` does."""
    handled = True
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                output.print_json(handle(_row(line, example)))
            except WellreadError as error:
                output.error(f"Line {number}: {error}", as_json=True)
                handled = False
    return handled


def _row(line: str, example: str) -> Row:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        row = None
    if not isinstance(row, dict) or not isinstance(row.get("text"), str):
        raise UsageError(f'Not a JSON object with a "text" string; write each line as {example}.')
    return row


def one_input(what: str, text: str | None, batch: str | None) -> None:
    if (text is None) == (batch is None):
        raise UsageError(f"Give either {what}, in quotes, or --batch FILE.")
