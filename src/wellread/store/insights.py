"""Counts over a span of days, as far as one user may see."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time
from typing import Any

from sqlalchemy import ColumnElement, Connection, Date, Row, cast, func, select, true

from wellread.core.clock import DAY
from wellread.core.users import User
from wellread.store import questions
from wellread.store.access import is_visible, may_see_source
from wellread.store.columns import INTEGER
from wellread.store.runs import readable
from wellread.store.schema import (
    changes,
    citations,
    documents,
    feedback,
    goals,
    passages,
    revisions,
    runs,
    sources,
    transitions,
    versions,
)

Rows = Sequence[Row[*tuple[Any, ...]]]


def statuses(db: Connection, user: User, since: datetime) -> Rows:
    """How many runs have each, by day and by whether the agent asked, and when the last of them began."""
    each = select(_day(runs.c.started_at), runs.c.by_agent, questions.STATUS, runs.c.started_at)
    begun = each.where(runs.c.started_at >= since, readable(user)).subquery()
    alike = begun.c.day, begun.c.by_agent, begun.c.status
    found = select(*alike, func.count().label("times"), func.max(begun.c.started_at))
    return db.execute(found.group_by(*alike).order_by(*alike)).all()


def answers(db: Connection, user: User, day: date) -> Rows:
    """The figures of each run of that day that has come to an answer."""
    wanted = questions.figures(
        *(runs.c.by_agent, questions.KIND, runs.c.status, questions.MODEL, questions.SECONDS),
        *(questions.IS_UNSUPPORTED, questions.PROMPT_TOKENS, questions.COMPLETION_TOKENS),
    )
    return db.execute(wanted.where(_begun_on(day), runs.c.status != "running", readable(user))).all()


def arrivals(db: Connection, user: User) -> Rows:
    """The present documents and their passages, counted by the day on which they were first stored."""
    first = select(changes.c.document_id, func.min(changes.c.at).label("at")).where(
        changes.c.kind == "stored"
    )
    stored = first.group_by(changes.c.document_id).subquery()
    size = select(func.count()).where(passages.c.document_id == documents.c.id).scalar_subquery()
    each = select(_day(stored.c.at), size.label("size")).join_from(
        documents, stored, stored.c.document_id == documents.c.id
    )
    held = each.where(is_visible(user)).subquery()
    counts = func.count().label("documents"), _total(held.c.size).label("passages")
    return db.execute(select(held.c.day, *counts).group_by(held.c.day)).all()


def changed(db: Connection, user: User, since: datetime) -> dict[date, int]:
    day = _day(revisions.c.at)
    found = select(day, func.count()).join_from(revisions, documents)
    found = found.where(revisions.c.at >= since, revisions.c.kind == "changed", is_visible(user))
    return {row[0]: row[1] for row in db.execute(found.group_by(day))}


def ratings(db: Connection, user: User, since: datetime) -> Rows:
    """How many of each were given on each day."""
    day = _day(feedback.c.at)
    given = select(day, feedback.c.rating, func.count().label("times")).join_from(feedback, runs)
    given = given.where(feedback.c.at >= since, readable(user))
    return db.execute(given.group_by(day, feedback.c.rating)).all()


def cited(db: Connection, user: User, day: date) -> Rows:
    """How many of that day's citations are of text from each day. Undated text is as old as its copy."""
    made = select(citations.c.version_id, func.count().label("times")).join_from(runs, citations)
    made = made.where(_begun_on(day), ~runs.c.by_agent, readable(user))
    of = made.group_by(citations.c.version_id).subquery()
    written = _day(func.coalesce(versions.c.dated, versions.c.fetched_at))
    dated = select(written, _total(of.c.times)).join_from(of, versions, versions.c.id == of.c.version_id)
    return db.execute(dated.group_by(written)).all()


def goals_set(db: Connection, user: User, since: datetime) -> Rows:
    """How many goals of each kind have been worked on, and who set them."""
    moved = select(goals.c.kind, goals.c.set_by_agent, func.count().label("times"))
    moved = moved.where(goals.c.moved_at >= since, _is_among(goals.c.id, user))
    return db.execute(moved.group_by(goals.c.kind, goals.c.set_by_agent)).all()


def stays(db: Connection, user: User, since: datetime) -> Rows:
    """The visits to each state that have ended, and their time."""
    totals = func.sum(transitions.c.seconds).label("seconds"), func.count().label("visits")
    ended = select(transitions.c.state, *totals).where(
        transitions.c.at >= since, transitions.c.seconds.is_not(None), _is_among(transitions.c.goal_id, user)
    )
    return db.execute(ended.group_by(transitions.c.state)).all()


def midnight(day: date) -> datetime:
    return datetime.combine(day, time.min, UTC)


def _begun_on(day: date) -> ColumnElement[bool]:
    return (runs.c.started_at >= midnight(day)) & (runs.c.started_at < midnight(day + DAY))


def _is_among(goal_id: ColumnElement[str], user: User) -> ColumnElement[bool]:
    """The goals that are about the user's own runs, or about sources that they may see."""
    if user.admin:
        return true()
    about_runs = select(goals.c.id).join(runs).where(readable(user))
    about_sources = select(goals.c.id).join(sources).where(may_see_source(user))
    return goal_id.in_(about_runs.correlate(None).union_all(about_sources.correlate(None)))


def _total(counts: ColumnElement[int]) -> ColumnElement[int]:
    return cast(func.sum(counts), INTEGER)  # PostgreSQL would give a decimal


def _day(moment: ColumnElement[datetime]) -> ColumnElement[date]:
    return func.date(moment, type_=Date).label("day")
