"""How the library has been doing. `--json` and the HTTP API give these field for field."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from wellread.core.goals import State

RunKind = Literal["answer", "write"]
RunStatus = Literal["answered", "unknown", "clarify", "needs_approval", "running", "failed", "stopped"]
AlertKind = Literal["steps", "tokens", "latency", "tool_failures", "unsupported"]


@dataclass(frozen=True, slots=True)
class Count:
    """One bar of a chart."""

    name: str
    count: int


@dataclass(frozen=True, slots=True)
class Day:
    """One point of each series. A figure is None on a day with nothing to work it out from."""

    day: str
    """As 2025-03-31, in UTC."""
    documents: int
    """How many of those that the library holds now it had by the end of the day."""
    passages: int
    """How many passages those documents have now."""
    changed: int
    """How many times one of them was found to have changed."""
    questions: int
    unsupported: int
    """Answers with a claim that is unsupported or contradicted."""
    median_seconds: float | None
    p95_seconds: float | None
    prompt_tokens: int
    completion_tokens: int
    ratings: int
    mean_rating: float | None


@dataclass(frozen=True, slots=True)
class StateTime:
    state: State
    seconds: float
    """Summed over goals. IDLE is the time that they waited to be begun, and ERROR to be tried again."""
    visits: int


@dataclass(frozen=True, slots=True)
class ToolUse:
    name: str
    """Or "unknown", for the calls to tools that a model made up."""
    calls: int
    failures: int
    median_ms: float
    p95_ms: float


@dataclass(frozen=True, slots=True)
class Stats:
    """The last `days` days, of which today is one, as far as one user may see them."""

    days: int
    documents: int
    passages: int
    questions: int
    """What people asked for, pieces included. What the agent asks itself counts only towards tokens."""
    statuses: tuple[Count, ...]
    """The questions by `RunStatus`, most first."""
    unsupported_share: float | None
    """Of the answers with the status `answered`, those with an unsupported or contradicted claim."""
    median_seconds: float | None
    """To answer a question. Pieces, which take minutes, are left out."""
    p95_seconds: float | None
    prompt_tokens: int
    completion_tokens: int
    ratings: tuple[Count, ...]
    """From "1" to "5"."""
    mean_rating: float | None
    evidence_ages: tuple[Count, ...]
    """Cited passages by how old their text was when it was cited, youngest first."""
    models: tuple[Count, ...]
    """The answers by the model that wrote them, most first. "none" stands for quotes and tools' results."""
    traced: int
    """How many of the latest questions `escalations` and `tools` are taken from."""
    escalations: tuple[Count, ...]
    """Questions that were handed to the other model, by the first reason for that, most first."""
    tools: tuple[ToolUse, ...]
    """The most used first."""
    goal_days: int
    """The days that `goals`, `agent_share` and `states` cover. Goals are forgotten after 90."""
    goals: tuple[Count, ...]
    """By `GoalKind`, most first."""
    agent_share: float | None
    """Of the goals, those that the agent set itself."""
    states: tuple[StateTime, ...]
    """All five, in the order of the lifecycle."""
    series: tuple[Day, ...]
    """Every day, oldest first."""


@dataclass(frozen=True, slots=True)
class Run:
    """A line in the list of traces. What only an answer can tell is None until there is one."""

    id: str
    """The answer's."""
    session: str
    user: str
    kind: RunKind
    by_agent: bool
    """The agent asked it again, in the user's name, to see whether a gap has closed."""
    question: str
    status: RunStatus
    asked_at: datetime
    seconds: float | None
    model: str | None
    steps: int | None
    prompt_tokens: int | None
    completion_tokens: int | None
    risk: float | None
    rating: int | None
    """The asker's."""


@dataclass(frozen=True, slots=True)
class Alert:
    """The latest questions were out of line with the library's earlier ones."""

    id: int
    kind: AlertKind
    at: datetime
    value: float
    """Steps, tokens or seconds for a question; or the share of tool calls, or of answers, that went wrong."""
    usual: float
    is_sent: bool
    """The webhook has taken it."""
    text: str
    """A sentence for people."""
