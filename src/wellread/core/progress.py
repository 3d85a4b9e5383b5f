"""What long work reports while it runs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Progress:
    """How far a task has come. Reports with the same `task` update one progress bar."""

    task: str
    done: int
    total: int | None
    unit: Literal["bytes", "items"] = "items"


@dataclass(frozen=True, slots=True)
class Notice:
    """One line that the user should see, such as a step down to another model."""

    text: str


Observer = Callable[[Progress | Notice], None]
"""Receives reports, possibly from a worker thread."""


def ignore(report: Progress | Notice) -> None:
    """The observer for callers who want no reports."""
