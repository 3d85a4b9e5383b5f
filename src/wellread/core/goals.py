"""What the agent has set out to do, and how that went. `--json` prints these field for field."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

State = Literal["IDLE", "PLANNING", "EXECUTING", "REFLECTING", "ERROR"]
GoalKind = Literal["answer", "write", "refresh", "retry", "learn", "fill"]
GoalStatus = Literal["open", "done", "failed"]

PRIORITIES: dict[GoalKind, int] = {
    "answer": 50,
    "write": 50,
    "refresh": 40,
    "retry": 30,
    "learn": 20,
    "fill": 0,
}
"""The highest goes first."""


@dataclass(frozen=True, slots=True)
class Transition:
    state: State
    at: datetime
    seconds: float | None
    """How long it stayed there. None if it is still there, or was killed there."""
    cause: str | None
    """Of an error."""


@dataclass(frozen=True, slots=True)
class Goal:
    id: str
    """For an answer or a piece, the answer's."""
    kind: GoalKind
    subject: str
    set_by_agent: bool
    priority: int
    status: GoalStatus
    state: State
    failures: int
    due_at: datetime
    """When it was set, or will be tried again."""
    plan: tuple[str, ...]
    outcome: str
    reflection: str
    transitions: tuple[Transition, ...]
