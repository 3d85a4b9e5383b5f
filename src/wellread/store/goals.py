"""Goals, and the states that each has been through."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, delete, exists, insert, select, true, update

from wellread.core.clock import now
from wellread.core.goals import Goal, GoalKind, State, Transition
from wellread.core.users import User
from wellread.store.access import may_see_source
from wellread.store.batches import batches
from wellread.store.runs import readable
from wellread.store.schema import goals, runs, sources, transitions

UNTOLD = "It did not get to its end; an admin can see why."
STOPPED = "It was stopped."  # the outcome of a goal whose asker left; stored goals are counted by it
AT_WORK: tuple[State, ...] = ("EXECUTING", "REFLECTING", "PLANNING")
_NEXT: dict[State, tuple[State, ...]] = {
    "IDLE": ("PLANNING",),
    "PLANNING": ("EXECUTING", "ERROR"),
    "EXECUTING": ("REFLECTING", "ERROR"),
    "REFLECTING": ("IDLE", "ERROR"),
    "ERROR": ("IDLE",),
}
_OPEN = goals.c.status == "open"


@dataclass(frozen=True, slots=True)
class Aim:
    """What a goal is for. It is erased with the source or the run that it is about."""

    kind: GoalKind
    subject: str
    priority: int
    source_id: int | None = None
    run_id: str | None = None

    @property
    def key(self) -> str:
        return f"{self.kind} {self.source_id or self.run_id or ''}"


@dataclass(frozen=True, slots=True)
class Open:
    id: str
    aim: Aim
    set_by_agent: bool
    state: State
    failures: int
    due_at: datetime


def set_goal(db: Connection, goal_id: str, aim: Aim, by_agent: bool, at: datetime) -> None:
    """One that has been set before is opened again. One whose run or source has gone is not set."""
    if db.execute(update(goals).where(goals.c.id == goal_id).values(status="open")).rowcount:
        return
    for table, key in ((runs, aim.run_id), (sources, aim.source_id)):
        if key is not None and not db.scalar(select(exists().where(table.c.id == key))):
            return
    row = {"id": goal_id, "key": aim.key if by_agent else None, "set_by_agent": by_agent, **asdict(aim)}
    blank = {"status": "open", "state": "IDLE", "failures": 0, "plan": [], "outcome": "", "reflection": ""}
    db.execute(insert(goals), {"due_at": at, "moved_at": at, **row, **blank})
    db.execute(insert(transitions), {"goal_id": goal_id, "state": "IDLE", "at": at})


def move(
    db: Connection, goal_id: str, state: State, at: datetime, cause: str | None = None, **learnt: Any
) -> None:
    """`learnt` are columns of the goal. Whoever takes up one that was left at work finds that an error."""
    if (row := db.execute(select(goals).where(goals.c.id == goal_id)).first()) is None:
        return  # it was erased meanwhile
    if state == "PLANNING" and row.state != "IDLE":
        if row.state != "ERROR":
            note_kill(db, goal_id, at)
        move(db, goal_id, "IDLE", at)
        move(db, goal_id, state, at, cause, **learnt)
        return
    if state not in _NEXT[row.state]:
        return  # two have taken up one answer, and the other is ahead
    last = select(transitions.c.id).where(transitions.c.goal_id == goal_id).order_by(transitions.c.id.desc())
    stay = update(transitions).where(transitions.c.id == last.limit(1).scalar_subquery())
    db.execute(stay.values(seconds=max(0.0, (at - row.moved_at).total_seconds())))
    _enter(db, goal_id, state, at, cause, learnt)


def note_kill(db: Connection, goal_id: str, at: datetime, **learnt: Any) -> None:
    """How long it had been in its last state is not known."""
    cause = "The process that was working on it was killed."
    _enter(db, goal_id, "ERROR", at, cause, {"outcome": cause, **learnt})


def _enter(
    db: Connection, goal_id: str, state: State, at: datetime, cause: str | None, learnt: dict[str, Any]
) -> None:
    if state == "ERROR":
        learnt = {"failures": goals.c.failures + 1, **learnt}
    if learnt.get("status", "open") != "open":
        learnt = {"key": None, **learnt}
    db.execute(update(goals).where(goals.c.id == goal_id).values(state=state, moved_at=at, **learnt))
    db.execute(insert(transitions), {"goal_id": goal_id, "state": state, "at": at, "cause": cause})


def still_open(db: Connection, user: User, goal_id: str | None = None) -> list[Open]:
    """In the order in which they are to be done."""
    wanted = select(goals).where(_OPEN, _visible(user), goals.c.id == goal_id if goal_id else true())
    return [
        Open(row.id, _aim(row), row.set_by_agent, row.state, row.failures, row.due_at)
        for row in db.execute(wanted.order_by(goals.c.priority.desc(), goals.c.due_at))
    ]


def withdraw(db: Connection, goal: Open) -> None:
    """For one that waits, and is no longer needed."""
    if goal.state == "ERROR":
        move(db, goal.id, "IDLE", now(), status="done", reflection="It is no longer needed.")
    else:
        db.execute(delete(goals).where(goals.c.id == goal.id))


def forget_before(db: Connection, moment: datetime) -> None:
    """Those of an answer stay as long as the answer does."""
    db.execute(
        delete(goals).where(~_OPEN, goals.c.moved_at < moment, goals.c.kind.not_in(["answer", "write"]))
    )


def latest(db: Connection, user: User, most: int) -> list[Goal]:
    """Those that are open, and then the latest of the rest."""
    listed = select(goals).where(_visible(user)).order_by(_OPEN.desc(), goals.c.moved_at.desc())
    found = _whole(db, db.execute(listed.limit(most)).all())
    return found if user.admin else list(map(_without_causes, found))


def by_id(db: Connection, goal_ids: Collection[str]) -> list[Goal]:
    rows = [
        row for batch in batches(goal_ids) for row in db.execute(select(goals).where(goals.c.id.in_(batch)))
    ]
    return _whole(db, sorted(rows, key=lambda row: row.moved_at))


def _without_causes(goal: Goal) -> Goal:
    """An error may name a restricted file inside an open source, or the server's own files and hosts."""
    is_a_cause = goal.outcome in {each.cause for each in goal.transitions}
    moves = tuple(replace(each, cause=each.cause and UNTOLD) for each in goal.transitions)
    return replace(goal, outcome=UNTOLD if is_a_cause else goal.outcome, transitions=moves)


def _visible(user: User) -> ColumnElement[bool]:
    if user.admin:
        return true()
    own = exists().where(runs.c.id == goals.c.run_id, readable(user))
    return own | exists().where(sources.c.id == goals.c.source_id, may_see_source(user))


def _aim(row: Row[*tuple[Any, ...]]) -> Aim:
    return Aim(row.kind, row.subject, row.priority, row.source_id, row.run_id)


def _whole(db: Connection, rows: Sequence[Row[*tuple[Any, ...]]]) -> list[Goal]:
    moves = defaultdict(list)
    for batch in batches([row.id for row in rows]):
        its = select(transitions).where(transitions.c.goal_id.in_(batch)).order_by(transitions.c.id)
        for each in db.execute(its):
            moves[each.goal_id].append(Transition(each.state, each.at, each.seconds, each.cause))
    return [
        Goal(
            *(row.id, row.kind, row.subject, row.set_by_agent, row.priority, row.status, row.state),
            *(row.failures, row.due_at, tuple(row.plan), row.outcome, row.reflection, tuple(moves[row.id])),
        )
        for row in rows
    ]
