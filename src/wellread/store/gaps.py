"""Questions that were not answered, or not well."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, delete, insert, literal, select, update

from wellread.core.clock import now
from wellread.core.learning import GapQuestion, Shortfall
from wellread.core.users import User
from wellread.store.runs import readable
from wellread.store.schema import gaps, runs


@dataclass(frozen=True, slots=True)
class Lack:
    asked: GapQuestion
    user_name: str
    tried_at: datetime | None
    """When the sources were last searched for it."""
    asked_at: datetime
    """Last, by anyone."""


def note(db: Connection, run_id: str, question: str, reason: Shortfall) -> None:
    """A run that already has one keeps it."""
    row = select(runs.c.id, *map(literal, (question, reason, 0)), runs.c.started_at)
    row = row.where(runs.c.id == run_id, ~runs.c.by_agent, runs.c.id.not_in(select(gaps.c.run_id)))
    db.execute(insert(gaps).from_select(["run_id", "question", "reason", "tries", "asked_at"], row))


def reopen(db: Connection, closed_by: str) -> None:
    """The answer that closed them was no good."""
    db.execute(update(gaps).where(gaps.c.closed_by == closed_by).values(closed_by=None, reason="badly rated"))


def withdraw(db: Connection, run_id: str, reason: Shortfall) -> None:
    db.execute(delete(gaps).where(gaps.c.run_id == run_id, gaps.c.reason == reason))


def listed(db: Connection, user: User, since: datetime) -> list[Lack]:
    """Oldest first."""
    found = select(gaps, runs.c.user_name, runs.c.started_at).join(runs, runs.c.id == gaps.c.run_id)
    return [
        Lack(
            GapQuestion(row.run_id, row.question, row.reason, row.started_at, row.tries, row.closed_by),
            *(row.user_name, row.tried_at, row.asked_at),
        )
        for row in db.execute(
            found.where(readable(user), runs.c.started_at >= since).order_by(runs.c.started_at)
        )
    ]


def note_try(db: Connection, run_ids: Collection[str], has_searched: bool, closed_by: str | None) -> None:
    """`closed_by` may have been erased since it was answered."""
    searched = {"tries": gaps.c.tries + 1, "tried_at": now()} if has_searched else {}
    closer = select(runs.c.id).where(runs.c.id == closed_by).scalar_subquery()
    db.execute(
        update(gaps).where(gaps.c.run_id.in_(run_ids)).values(asked_at=now(), closed_by=closer, **searched)
    )
