"""Runs as rows of figures, for counting and listing."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, case, func, or_, select

from wellread.core.answers import NOT_BORNE_OUT
from wellread.core.insights import Run
from wellread.core.users import OWNER, User
from wellread.store.batches import batches
from wellread.store.goals import STOPPED
from wellread.store.runs import readable
from wellread.store.schema import events, feedback, goals, runs

_last = events.alias("last")
_end = select(func.max(events.c.position)).where(events.c.run_id == runs.c.id).correlate(runs)
_ends_it = (_last.c.run_id == runs.c.id) & (_last.c.position == _end.scalar_subquery())
_RUNS = runs.outerjoin(_last, _ends_it & (_last.c.type == "finished"))
_ITS_GOAL = goals.c.id == runs.c.id
_cut_short = case((goals.c.outcome == STOPPED, "stopped"), else_="failed")
_how_it_failed = select(_cut_short).where(_ITS_GOAL, goals.c.status == "failed").scalar_subquery()


def _answer(*path: str) -> Any:
    return _last.c.payload["answer", *path]


STATUS = case(
    (runs.c.status == "running", func.coalesce(_how_it_failed, "running")), else_=runs.c.status
).label("status")
KIND = func.coalesce(select(goals.c.kind).where(_ITS_GOAL).scalar_subquery(), "answer").label("kind")
MODEL = _answer("model").as_string().label("model")
SECONDS = _answer("usage", "seconds").as_float().label("seconds")
PROMPT_TOKENS = _answer("usage", "prompt_tokens").as_integer().label("prompt_tokens")
COMPLETION_TOKENS = _answer("usage", "completion_tokens").as_integer().label("completion_tokens")
STEPS = func.json_array_length(_answer("steps")).label("steps")
# A quotation mark in a claim's text is escaped, so no text can pass for a verdict.
IS_UNSUPPORTED = or_(
    *(_answer("claims").as_string().contains(f'"verdict":"{v}"') for v in NOT_BORNE_OUT)
).label("is_unsupported")


@dataclass(frozen=True, slots=True)
class Call:
    """To a tool."""

    run_id: str
    name: str
    latency_ms: int
    has_failed: bool


def figures(*columns: Any) -> Select[*tuple[Any, ...]]:
    """Of runs, and of those above. What only an answer can tell is NULL until there is one."""
    return select(*columns).select_from(_RUNS)


def asked(user: User, since: datetime) -> ColumnElement[bool]:
    """The questions that people have asked."""
    return (runs.c.started_at >= since) & ~runs.c.by_agent & readable(user)


def listed(db: Connection, user: User, most: int) -> list[Run]:
    """The latest first."""
    own = (feedback.c.run_id == runs.c.id) & (feedback.c.user_name == runs.c.user_name)
    rating = select(func.max(feedback.c.rating)).where(own).scalar_subquery()
    lines = figures(
        *(runs.c.id, runs.c.session, runs.c.user_name, KIND, runs.c.by_agent, runs.c.question, STATUS),
        *(runs.c.started_at, SECONDS, MODEL, STEPS, PROMPT_TOKENS, COMPLETION_TOKENS, runs.c.risk, rating),
    )
    latest = lines.where(readable(user)).order_by(runs.c.started_at.desc()).limit(most)
    return [Run(*row) for row in db.execute(latest)]


def latest(db: Connection, user: User, since: datetime, most: int) -> list[str]:
    found = select(runs.c.id).where(asked(user, since)).order_by(runs.c.started_at.desc())
    return list(db.scalars(found.limit(most)))


def at_work(db: Connection, user: User, since: datetime) -> list[str]:
    """The questions that are not known to have ended."""
    found = select(runs.c.id).where(runs.c.status == "running", STATUS == "running", asked(user, since))
    return list(db.scalars(found))


def calls(db: Connection, run_ids: Sequence[str]) -> list[Call]:
    """A name that a model made up could be any text, so it is not given."""
    event = events.c.payload
    name = case(
        (event["fault"].as_string() == "unknown tool", "unknown"), else_=event["tool_name"].as_string()
    )
    made = select(
        events.c.run_id, name, event["latency_ms"].as_integer(), event["error"].as_string().is_not(None)
    ).where(events.c.type == "tool_finished")
    return [
        Call(*row) for batch in batches(run_ids) for row in db.execute(made.where(events.c.run_id.in_(batch)))
    ]


def model_choices(db: Connection, run_ids: Sequence[str]) -> list[tuple[str, str, str]]:
    """Each run's, in order: the run, the model, and the reason."""
    event = events.c.payload
    made = select(events.c.run_id, event["choice"].as_string(), event["reason"].as_string())
    made = made.where(events.c.type == "decided", event["about"].as_string() == "model")
    made = made.order_by(events.c.run_id, events.c.position)
    return [
        (run_id, model, reason)
        for batch in batches(run_ids)
        for run_id, model, reason in db.execute(made.where(events.c.run_id.in_(batch)))
    ]


def glance(db: Connection, since: datetime, most: int) -> list[tuple[str, str]]:
    """Something cheap to read, which changes when one of the latest questions begins or is answered."""
    found = select(runs.c.id, runs.c.status).where(asked(OWNER, since)).order_by(runs.c.started_at.desc())
    return [(row.id, row.status) for row in db.execute(found.limit(most))]


def ended(db: Connection, most: int) -> Sequence[Row[*tuple[Any, ...]]]:
    """The figures of everyone's latest questions, oldest first. Pieces are left out."""
    found = figures(
        runs.c.id, runs.c.started_at, STATUS, SECONDS, STEPS, PROMPT_TOKENS, COMPLETION_TOKENS, IS_UNSUPPORTED
    ).where(~runs.c.by_agent, KIND == "answer", STATUS != "running")
    return db.execute(found.order_by(runs.c.started_at.desc()).limit(most)).all()[::-1]
