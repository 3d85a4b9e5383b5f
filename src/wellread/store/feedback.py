"""Ratings, and what each is a rating of."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Connection, delete, func, insert, select

from wellread.core.clock import now
from wellread.core.users import User
from wellread.store.schema import feedback

MOST_FOR_EACH_USER, MOST = 500, 5000  # the latest


@dataclass(frozen=True, slots=True)
class Rating:
    id: int
    run_id: str
    user_name: str
    rating: int
    comment: str | None
    preferred_uri: str | None


def give(
    db: Connection, run_id: str, user: User, rating: int, comment: str, preferred_uri: str | None
) -> None:
    """It takes the place of the user's earlier rating of that answer."""
    db.execute(delete(feedback).where(feedback.c.run_id == run_id, feedback.c.user_name == user.name))
    row = {"rating": rating, "comment": comment or None, "preferred_uri": preferred_uri}
    db.execute(insert(feedback).values(run_id=run_id, user_name=user.name, at=now(), **row))


def given(db: Connection, run_ids: Collection[str], user: User) -> dict[str, int]:
    own = select(feedback).where(feedback.c.user_name == user.name, feedback.c.run_id.in_(run_ids))
    return {row.run_id: row.rating for row in db.execute(own)}


def last(db: Connection) -> int:
    return db.scalar(select(func.max(feedback.c.id))) or 0


def to_learn_from(db: Connection) -> list[Rating]:
    """Oldest first."""
    place = func.row_number().over(partition_by=feedback.c.user_name, order_by=feedback.c.id.desc())
    ranked = select(feedback, place.label("place")).where(~feedback.c.is_set_aside).subquery()
    latest = select(ranked).where(ranked.c.place <= MOST_FOR_EACH_USER).order_by(ranked.c.id.desc())
    return [
        Rating(row.id, row.run_id, row.user_name, row.rating, row.comment, row.preferred_uri)
        for row in reversed(db.execute(latest.limit(MOST)).all())
    ]
