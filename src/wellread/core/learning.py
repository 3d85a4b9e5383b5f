"""What the agent keeps from its work: gaps, memories, lessons and skills."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from wellread.core.plans import Plan

Shortfall = Literal["unanswered", "unsupported", "badly rated"]
MemoryKind = Literal["fact", "preference", "correction"]
LessonStatus = Literal["adopted", "rejected", "rolled back"]

POOR, GOOD = 2, 4
"""The highest rating that is poor, and the lowest that is good."""


@dataclass(frozen=True, slots=True)
class GapQuestion:
    id: str
    """Of the answer that fell short."""
    question: str
    reason: Shortfall
    asked_at: datetime
    tries: int
    closed_by: str | None
    """The id of the answer that closed it."""


@dataclass(frozen=True, slots=True)
class Gap:
    topic: str
    closed: bool
    questions: tuple[GapQuestion, ...]


@dataclass(frozen=True, slots=True)
class Memory:
    id: int
    kind: MemoryKind
    text: str
    about: str
    """The question whose answer it corrects, if any."""
    at: datetime


@dataclass(frozen=True, slots=True)
class Lesson:
    """All that the ratings up to some moment teach. The latest that is adopted is the one in force."""

    id: int
    status: LessonStatus
    at: datetime
    ratings: int
    adjustments: int
    withheld: int
    """Adjustments that were narrowed or left out, since they did harm in the replay."""
    helped: int
    harmed: int
    """Rated answers that would have gone better, and worse, by what the other ratings teach."""


@dataclass(frozen=True, slots=True)
class Skill:
    id: int
    question: str
    plan: Plan
    uses: int
    at: datetime
