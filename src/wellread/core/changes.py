"""What has changed in the sources, and which answers that has undone."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from wellread.core.answers import Verdict

Happening = Literal["added", "changed", "removed"]


@dataclass(frozen=True, slots=True)
class SectionChange:
    heading: str
    """Empty for what comes before the first heading."""
    kind: Happening


@dataclass(frozen=True, slots=True)
class Change:
    uri: str
    title: str
    kind: Happening
    at: datetime
    sections: tuple[SectionChange, ...]


@dataclass(frozen=True, slots=True)
class StaleClaim:
    text: str
    verdict: Verdict
    uri: str
    old: str
    new: str
    """What stands in its place. Empty if nothing does."""


@dataclass(frozen=True, slots=True)
class StaleAnswer:
    id: str
    question: str
    asked_at: datetime
    claims: tuple[StaleClaim, ...]
    """Those that no longer hold."""
