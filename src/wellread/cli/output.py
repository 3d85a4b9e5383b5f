"""Results go to stdout; progress, notices and errors go to stderr."""

import errno
import json
import re
import sys
from dataclasses import asdict, is_dataclass
from datetime import datetime
from functools import cache
from typing import TYPE_CHECKING

from wellread.core.errors import WellreadError

if TYPE_CHECKING:
    from rich.console import Console

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


@cache
def console(stderr: bool = False) -> "Console":
    """Without markup or emoji codes: most of what it prints is somebody else's text."""
    from rich.console import Console

    stream = sys.stderr if stderr else sys.stdout
    if hasattr(stream, "reconfigure"):
        stream.reconfigure(errors="replace")
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def printable(text: str) -> str:
    """A file's name or a model's reply must not be able to drive the terminal."""
    return _CONTROLS.sub("?", text)


def print_json(value: object) -> None:
    print(json.dumps(value, default=_jsonable), flush=True)


def notice(text: str, style: str = "yellow") -> None:
    console(stderr=True).print(printable(" ".join(text.splitlines())), style=style, soft_wrap=True)


def error(text: str, as_json: bool = False) -> None:
    notice(text, "red")
    if as_json:
        print_json({"error": text})


def explained(error: BaseException) -> str:
    if isinstance(error, WellreadError):
        return str(error)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "The disk is full; free some space and run the command again."
    return f"Unexpected {type(error).__name__}: {error}. Set WELLREAD_DEBUG=1 for a traceback to report."


def _jsonable(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    raise TypeError(f"{type(value).__name__} has no JSON form")
