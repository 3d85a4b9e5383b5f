"""Checks on what callers pass in, so that a mistake is named where it is made."""

import os
from collections.abc import Iterable
from datetime import UTC, date, datetime, time
from typing import get_args

from wellread.core.errors import UsageError

Location = str | os.PathLike[str]
"""A source: a path or a URL."""

LONGEST_QUERY = 10_000  # characters


def one_of(name: str, value: str, choices: object) -> None:
    """`choices` is a `Literal` type."""
    if value not in get_args(choices):
        raise UsageError(f"There is no {name} {value!r}; choose from {', '.join(get_args(choices))}.")


def at_least(name: str, value: int | None, least: int) -> None:
    if value is not None and value < least:
        raise UsageError(f"{name} is {value}; make it {least} or more.")


def strings(name: str, values: Location | Iterable[Location] | None) -> tuple[str, ...]:
    """One value may stand for a list of one, and is never taken letter by letter."""
    listed = [values] if isinstance(values, str | os.PathLike) else values or ()
    spelled = tuple(dict.fromkeys(os.fspath(value) for value in listed))
    if not all(value.strip() for value in spelled):
        raise UsageError(f"A {name} is empty; name one or leave it out.")
    return spelled


def moment(name: str, value: date | str | None, *, end: bool = False) -> datetime | None:
    """A day stands for its first moment in UTC, or with `end` for its last."""
    if value is None:
        return None
    try:
        if isinstance(value, str):
            value = (datetime if "T" in value.upper() or ":" in value else date).fromisoformat(value.strip())
        if isinstance(value, datetime):
            return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)
        return datetime.combine(value, time.max if end else time.min, UTC)
    except (ValueError, TypeError, OverflowError):
        raise UsageError(f"{name} is {value!r}; give a date such as 2025-03-31.") from None


def query_text(text: str) -> str:
    """Without what no database or tokenizer takes: NUL, and the surrogates of a wrongly encoded argument."""
    if len(text) > LONGEST_QUERY:
        raise UsageError(f"The text has {len(text):,} characters; shorten it to {LONGEST_QUERY:,}.")
    return text.encode(errors="replace").decode().replace("\0", " ").strip()
