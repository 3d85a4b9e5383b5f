"""Sessions: questions that follow on from one another."""

from dataclasses import dataclass
from datetime import datetime

from wellread.core.answers import Answer


@dataclass(frozen=True, slots=True)
class Turn:
    id: str
    question: str
    """As it was typed."""
    understood: str
    """As it would be asked by itself."""
    answer: Answer | None = None


@dataclass(frozen=True, slots=True)
class History:
    """What came before a question in its session."""

    turns: tuple[Turn, ...] = ()
    """The latest, oldest first."""
    summary: str = ""
    """Of the turns before those."""
    summarised: int = 0
    """How many came before those."""


@dataclass(frozen=True, slots=True)
class Session:
    id: str
    question: str
    """Its first."""
    answers: tuple[str, ...]
    """Their ids, oldest first."""
    last_asked_at: datetime
