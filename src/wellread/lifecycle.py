"""The state machine: IDLE, PLANNING, EXECUTING, REFLECTING and IDLE again, or ERROR.

Each goal has a run of its own. Whoever works on one holds its lock, which the system frees if they are
killed. So a goal that is at work and not locked has been abandoned, and may be taken up.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import Connection

from wellread.core.clock import now
from wellread.core.errors import StorageError, WellreadError
from wellread.core.goals import State
from wellread.core.users import User
from wellread.store import goals
from wellread.store.catalog import Catalog
from wellread.store.goals import AT_WORK, STOPPED, Aim

FIRST_WAIT, LONGEST_WAIT = timedelta(minutes=5), timedelta(days=1)
_PAST_A_GLANCE = 0.1  # seconds; `is_held` may take the lock for a moment

Write = Callable[[Connection], None]


@dataclass(slots=True)
class Course:
    """One goal's way through the machine. `save` makes a write, at once or with the next."""

    goal_id: str
    save: Callable[[Write], None]
    state: State = "IDLE"

    def set_by_user(self, aim: Aim) -> None:
        at = now()
        self.save(lambda db: goals.set_goal(db, self.goal_id, aim, False, at))

    def plan(self) -> None:
        self._enter("PLANNING")

    def execute(self, plan: Sequence[str]) -> None:
        self._enter("EXECUTING", plan=list(plan))

    def reflect(self, outcome: str) -> None:
        self._enter("REFLECTING", outcome=outcome)

    def rest(self, reflection: str, *, is_done: bool = True) -> None:
        self._enter("IDLE", reflection=reflection, status="done" if is_done else "open")

    def fail(self, error: BaseException, wait: timedelta | None) -> None:
        """It stays in ERROR until `wait` has passed. Without one, it is given up."""
        cause = cause_of(error)
        self._enter("ERROR", cause, outcome=cause, reflection="", due_at=now() + (wait or timedelta()))
        if wait is None:
            self._enter("IDLE", status="failed")

    def _enter(self, state: State, cause: str | None = None, **learnt: Any) -> None:
        self.state, at = state, now()
        self.save(lambda db: goals.move(db, self.goal_id, state, at, cause, **learnt))


def backoff(failures: int) -> timedelta:
    """After so many earlier ones."""
    return min(FIRST_WAIT * 4.0 ** min(failures, 9), LONGEST_WAIT)


def cause_of(error: BaseException) -> str:
    if isinstance(error, WellreadError):
        return str(error)
    return f"Unexpected {type(error).__name__}: {error}" if isinstance(error, Exception) else STOPPED


@contextmanager
def claim(catalog: Catalog, goal_id: str, patience: float = _PAST_A_GLANCE) -> Iterator[bool]:
    """Whether nobody else is working on the goal, or will until the block is left."""
    with ExitStack() as held:
        try:
            is_mine = held.enter_context(catalog.database.lock(f"goal-{goal_id}", patience))
        except StorageError:  # a question is still answered on a full disk
            is_mine = False
        yield is_mine


def discard_lock(catalog: Catalog, goal_id: str) -> None:
    """Only once the goal is closed."""
    catalog.database.discard_lock(f"goal-{goal_id}")


def is_held(catalog: Catalog, goal_id: str) -> bool:
    return catalog.database.is_locked(f"goal-{goal_id}")


def state_of(catalog: Catalog, user: User) -> State:
    """That of the goal which is furthest into its work. ERROR if none is at work, and one has gone wrong."""
    with catalog.read() as db:
        begun = [goal for goal in goals.still_open(db, user) if goal.state != "IDLE"]
    live = {goal.state for goal in begun if goal.state in AT_WORK and is_held(catalog, goal.id)}
    is_troubled = any(goal.set_by_agent for goal in begun)
    return next((state for state in AT_WORK if state in live), "ERROR" if is_troubled else "IDLE")
