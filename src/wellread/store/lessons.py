"""What has been learnt from ratings. Each lesson is whole by itself, so any can be put back in force."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, delete, func, insert, select, update

from wellread.core.clock import now
from wellread.core.learning import Lesson, LessonStatus
from wellread.store.schema import adjustments, feedback, lessons

KEPT = 10  # adopted lessons that can be gone back to
_STORED = np.dtype("<f2")
_ADOPTED = select(lessons.c.id).where(lessons.c.status == "adopted").order_by(lessons.c.id.desc())
_IN_FORCE = _ADOPTED.add_columns(lessons.c.embedder, lessons.c.feedback_to).limit(1)

About = Literal["place", "model", "strategy"]


class Vote(NamedTuple):
    about: About
    target: str
    """A URI, `usual` or `strong`, or a strategy."""
    weight: float
    """Below 0 is against."""
    is_narrow: bool = False
    """It holds only for much the same question."""
    is_doubtful: bool = False
    """It counts a little for the very same question, and only breaks ties for any other."""


@dataclass(frozen=True, slots=True)
class Ballot:
    """What one rating says."""

    feedback_id: int
    user_name: str
    vector: NDArray[np.float32]
    """Of the question."""
    votes: tuple[Vote, ...]


def save(
    db: Connection,
    status: LessonStatus,
    ballots: Sequence[Ballot],
    embedder: str,
    feedback_to: int,
    replay: Mapping[str, int],
) -> None:
    row = {"status": status, "embedder": embedder, "feedback_to": feedback_to, "replay": replay, "at": now()}
    lesson_id = db.execute(insert(lessons).values(row).returning(lessons.c.id)).scalar_one()
    still_there = set(db.scalars(select(feedback.c.id)))
    rows = [
        {
            "feedback_id": each.feedback_id,
            "vector": each.vector.astype(_STORED).tobytes(),
            "votes": each.votes,
        }
        for each in ballots
        if each.feedback_id in still_there and status == "adopted"
    ]
    if rows:
        db.execute(insert(adjustments).values(lesson_id=lesson_id), rows)
    if oldest := db.scalar(_ADOPTED.offset(KEPT - 1).limit(1)):
        db.execute(delete(lessons).where(lessons.c.id < oldest))


def in_force(db: Connection, embedder: str) -> tuple[int, int] | None:
    """Its id, and how many ballots it still has. Another embedder's is of no use."""
    if (row := db.execute(_IN_FORCE).first()) is None or row.embedder != embedder:
        return None
    return row.id, db.execute(select(func.count()).where(adjustments.c.lesson_id == row.id)).scalar_one()


def ballots(db: Connection, lesson_id: int) -> list[Ballot]:
    found = (
        select(adjustments, feedback.c.user_name).join(feedback).where(adjustments.c.lesson_id == lesson_id)
    )
    return [
        Ballot(
            *(row.feedback_id, row.user_name, np.frombuffer(row.vector, _STORED).astype(np.float32)),
            tuple(Vote(*each) for each in row.votes),
        )
        for row in db.execute(found.order_by(feedback.c.id))
    ]


def learnt_to(db: Connection, embedder: str) -> int:
    """The last rating that has been met with this embedder."""
    last = db.execute(select(lessons).order_by(lessons.c.id.desc()).limit(1)).first()
    return int(last.feedback_to) if last and last.embedder == embedder else 0


def last_at(db: Connection) -> datetime | None:
    at: datetime | None = db.scalar(select(func.max(lessons.c.at)))
    return at


def roll_back(db: Connection) -> int | None:
    """Withdraw the lesson in force. The ratings that were new to it are never learnt from again."""
    current, earlier, *_ = *db.execute(_IN_FORCE.limit(2)), None, None
    if current is None:
        return None
    new = feedback.c.id.between(earlier.feedback_to + 1 if earlier else 0, current.feedback_to)
    db.execute(update(feedback).where(new).values(is_set_aside=True))
    db.execute(update(lessons).where(lessons.c.id == current.id).values(status="rolled back"))
    db.execute(delete(adjustments).where(adjustments.c.lesson_id == current.id))
    return int(current.id)


def listed(db: Connection) -> list[Lesson]:
    """The latest first."""
    rows = db.execute(select(lessons).order_by(lessons.c.id.desc()))
    return [Lesson(row.id, row.status, row.at, **row.replay) for row in rows]
