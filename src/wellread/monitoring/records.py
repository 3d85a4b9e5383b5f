"""What is logged and measured. No field may hold text that a user, a document or a model has chosen."""

import traceback
from dataclasses import dataclass
from typing import ClassVar, Self

from wellread.core.goals import Goal, GoalKind, GoalStatus, State
from wellread.core.insights import AlertKind, RunKind, RunStatus

_MOST_CAUSES = 5


@dataclass(frozen=True, slots=True)
class OfRun:
    """`user` and `session` are the exception to the rule: the log gives pseudonyms, and metrics neither."""

    run: str
    user: str
    session: str


@dataclass(frozen=True, slots=True)
class RunStarted(OfRun):
    event: ClassVar[str] = "started"
    kind: RunKind
    strategy: str
    by_agent: bool
    resumed: bool


@dataclass(frozen=True, slots=True)
class StepTaken(OfRun):
    """Numbered as in `Answer.steps`."""

    event: ClassVar[str] = "step"
    step: int
    action: str
    tool_name: str | None
    model: str | None
    latency_ms: int
    prompt_tokens: int
    completion_tokens: int
    fault: str | None


@dataclass(frozen=True, slots=True)
class RunEnded(OfRun):
    event: ClassVar[str] = "finished"
    kind: RunKind
    by_agent: bool
    status: RunStatus
    steps: int
    latency_ms: int
    prompt_tokens: int
    completion_tokens: int
    risk: float | None = None
    unsupported: bool = False
    truncated: bool = False
    error: str | None = None
    """Its type."""


@dataclass(frozen=True, slots=True)
class Request:
    event: ClassVar[str] = "request"
    method: str
    route: str
    status: int
    latency_ms: float
    user: str | None


@dataclass(frozen=True, slots=True)
class GoalWorked:
    event: ClassVar[str] = "goal"
    goal: str
    kind: GoalKind
    status: GoalStatus
    state: State
    by_agent: bool
    failures: int
    seconds: dict[State, float]
    """In each state, on this attempt."""

    @classmethod
    def of(cls, goal: Goal) -> Self:
        begun = max((at for at, each in enumerate(goal.transitions) if each.state == "PLANNING"), default=0)
        seconds = {e.state: round(e.seconds, 3) for e in goal.transitions[begun:] if e.seconds is not None}
        return cls(goal.id, goal.kind, goal.status, goal.state, goal.set_by_agent, goal.failures, seconds)


@dataclass(frozen=True, slots=True)
class AlertRaised:
    event: ClassVar[str] = "alert"
    kind: AlertKind
    value: float
    usual: float


@dataclass(frozen=True, slots=True)
class WebhookFailed:
    event: ClassVar[str] = "webhook_failed"
    status: int | None
    """None if there was no reply."""


@dataclass(frozen=True, slots=True)
class Fault:
    """A message may quote anything, and a file's path may name a person, so it has neither."""

    event: ClassVar[str] = "fault"
    error: str
    frames: tuple[str, ...]
    """Outermost first, as module:function:line."""
    causes: tuple["Fault", ...]

    @classmethod
    def of(cls, error: BaseException, depth: int = _MOST_CAUSES) -> Self:
        frames = tuple(
            f"{frame.f_globals.get('__name__')}:{frame.f_code.co_qualname}:{line}"
            for frame, line in traceback.walk_tb(error.__traceback__)
        )
        if isinstance(error, BaseExceptionGroup):
            causes = list(error.exceptions[:_MOST_CAUSES])
        else:
            causes = [cause] if (cause := error.__cause__ or error.__context__) is not None else []
        return cls(type(error).__name__, frames, tuple(cls.of(each, depth - 1) for each in causes if depth))


@dataclass(frozen=True, slots=True)
class Dropped:
    """The log could not keep up, or could not be written."""

    event: ClassVar[str] = "dropped"
    lines: int


Record = (
    RunStarted | StepTaken | RunEnded | Request | GoalWorked | AlertRaised | WebhookFailed | Fault | Dropped
)
