"""Erases what people have asked and told. A run takes its trace, ratings, gap, skill and goal with it."""

from datetime import datetime

from sqlalchemy import ColumnElement, Connection, delete, select, update

from wellread.core.users import Erased
from wellread.store import tokens
from wellread.store.catalog import Catalog
from wellread.store.schema import events, feedback, memories, runs

NOBODY = "an erased user"
_RUNS_PER_COMMIT = 200


def erase_user(catalog: Catalog, name: str, *, with_tokens: bool) -> Erased:
    with catalog.write() as db:  # first, so that they can begin nothing new meanwhile
        revoked = tokens.disown(db, name) if with_tokens else 0
        forgotten = db.execute(delete(memories).where(memories.c.user_name == name)).rowcount
        ratings = db.execute(delete(feedback).where(feedback.c.user_name == name)).rowcount
        _unsign_reviews(db, name)
    answers = _erase_runs(catalog, runs.c.user_name == name)
    catalog.scrub()
    return Erased(answers, ratings, forgotten, revoked)


def erase_before(catalog: Catalog, moment: datetime) -> None:
    if _erase_runs(catalog, runs.c.started_at < moment):
        catalog.scrub()


def _erase_runs(catalog: Catalog, wanted: ColumnElement[bool]) -> int:
    some, erased = select(runs.c.id).where(wanted).limit(_RUNS_PER_COMMIT), 0
    while True:
        with catalog.write() as db:
            if not (count := db.execute(delete(runs).where(runs.c.id.in_(some))).rowcount):
                return erased
        erased += count


def _unsign_reviews(db: Connection, name: str) -> None:
    """An admin's name is in the traces of the calls that they approved for others."""
    signed = select(events).where(events.c.type == "reviewed", events.c.payload["by"].as_string() == name)
    for row in db.execute(signed).all():
        this = update(events).where(events.c.run_id == row.run_id, events.c.position == row.position)
        db.execute(this.values(payload=row.payload | {"by": NOBODY}))
