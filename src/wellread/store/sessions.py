"""A user's sessions, read back from their runs."""

from collections import defaultdict
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, and_, func, select

from wellread.core.events import Finished, Understood
from wellread.core.sessions import History, Session, Turn
from wellread.core.users import User
from wellread.store.runs import asked_by, readable, revived
from wellread.store.schema import events, runs, stale_answers

MOST_TURNS = 40
"""That are read at once. They are summarised long before there are so many."""


def history(db: Connection, session: str, user: User, before: str) -> History:
    """The user's finished turns before the run `before`, less any with text that they may no longer see."""
    earlier = and_(_finished_by(user), runs.c.session == session)
    if started_at := db.scalar(select(runs.c.started_at).where(runs.c.id == before)):
        earlier &= runs.c.started_at < started_at
    total = db.scalar(select(func.count()).where(earlier))
    if not total:
        return History()
    summary, summarised = _latest_summary(db, earlier & readable(user))
    # The count is too high once some of those turns have been erased, and must not hide the last turn.
    turns = _latest_turns(db, earlier & readable(user), min(max(total - summarised, 1), MOST_TURNS))
    return History(turns, summary, total - len(turns))


def answered(db: Connection, user: User, most: int) -> list[tuple[Turn, datetime]]:
    """The user's own latest answered turns that still hold, in any session, each with when it was asked."""
    among = and_(_finished_by(user), readable(user), runs.c.status == "answered")
    among &= runs.c.id.not_in(select(stale_answers.c.run_id))
    latest = select(runs.c.id, runs.c.started_at).where(among).order_by(runs.c.started_at.desc()).limit(most)
    asked_at = {run.id: run.started_at for run in db.execute(latest)}
    return [(turn, asked_at[turn.id]) for turn in _latest_turns(db, runs.c.id.in_(asked_at), most)]


def overview(db: Connection, user: User) -> list[Session]:
    """The user's own, the one last spoken in first."""
    finished = select(runs).where(_finished_by(user), readable(user)).order_by(runs.c.started_at.desc())
    turns = defaultdict(list)
    for run in db.execute(finished):
        turns[run.session].append(run)
    return [
        Session(session, asked[-1].question, tuple(run.id for run in reversed(asked)), asked[0].started_at)
        for session, asked in turns.items()
    ]


def turns(db: Connection, session: str, user: User, most: int) -> tuple[Turn, ...]:
    """The latest of the user's own, oldest first."""
    return _latest_turns(db, and_(_finished_by(user), readable(user), runs.c.session == session), most)


def asking(db: Connection, question: str, user: User, most: int) -> tuple[Turn, ...]:
    """The latest times that the user asked just this, oldest first."""
    return _latest_turns(db, and_(_finished_by(user), readable(user), runs.c.question == question), most)


def _finished_by(user: User) -> ColumnElement[bool]:
    return and_(asked_by(user), runs.c.status != "running")


def _latest_summary(db: Connection, among: ColumnElement[bool]) -> tuple[str, int]:
    summarising = and_(events.c.type == "understood", events.c.payload["summarised"].as_integer() > 0)
    latest = select(events.c.payload).join(runs).where(among, summarising).order_by(runs.c.started_at.desc())
    payload = db.scalar(latest.limit(1))
    return (payload["summary"], payload["summarised"]) if payload else ("", 0)


def _latest_turns(db: Connection, among: ColumnElement[bool], count: int) -> tuple[Turn, ...]:
    latest = select(runs.c.id, runs.c.question).where(among).order_by(runs.c.started_at.desc()).limit(count)
    typed = {run.id: run.question for run in db.execute(latest)}
    understood, answers = dict(typed), {}
    stored = select(events).where(events.c.run_id.in_(typed), events.c.type.in_(["understood", "finished"]))
    for row in db.execute(stored.order_by(events.c.position)):
        match revived(row.payload):
            case Understood(question):
                understood[row.run_id] = question
            case Finished(answer):
                answers[row.run_id] = answer
    return tuple(Turn(run, typed[run], understood[run], answers.get(run)) for run in reversed(typed))
