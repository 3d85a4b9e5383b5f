"""Each question's run: its events in order, from which it can be shown again or resumed."""

from functools import cache

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Connection, delete, exists, func, insert, select, true, update

from wellread.core.answers import Answer
from wellread.core.clock import now
from wellread.core.errors import NotFound, UsageError
from wellread.core.events import Event, Finished, Started
from wellread.core.users import User
from wellread.store import origins, revisions
from wellread.store.access import may_see
from wellread.store.schema import citations, events, run_documents, runs, versions


def record(db: Connection, run_id: str, user: User, event: Event) -> None:
    if isinstance(event, Started):
        row = {"session": event.session, "user_name": user.name, "question": event.question}
        since = {"started_at": now(), "checked_to": revisions.latest(db)}
        db.execute(insert(runs).values(id=run_id, status="running", by_agent=event.by_agent, **row, **since))
    elif db.scalar(select(runs.c.status).where(runs.c.id == run_id)) != "running":
        return  # its source was removed meanwhile, and nothing of that may be written back
    elif not origins.note_event(db, run_id, event):
        erase(db, run_id)
        return
    elif isinstance(event, Finished):
        _finish(db, event.answer)
    following = select(func.coalesce(func.max(events.c.position), -1) + 1).where(events.c.run_id == run_id)
    payload = _events().dump_python(event, mode="json")
    db.execute(
        insert(events).values(
            run_id=run_id, position=following.scalar_subquery(), type=event.type, at=now(), payload=payload
        )
    )


def reopen(db: Connection, run_id: str, waiting: Finished) -> bool:
    """Take up a run that waits for approval of this very call. Of several who try at once, one succeeds."""
    last = select(events.c.payload).where(events.c.run_id == run_id).order_by(events.c.position.desc())
    if (payload := db.scalar(last.limit(1))) is None or revived(payload) != waiting:
        return False
    still_waiting = update(runs).where(runs.c.id == run_id, runs.c.status == "needs_approval")
    return bool(db.execute(still_waiting.values(status="running")).rowcount)


def waiting(db: Connection, user: User) -> list[str]:
    """The runs that wait for approval, oldest first."""
    found = select(runs.c.id).where(runs.c.status == "needs_approval", readable(user))
    return list(db.scalars(found.order_by(runs.c.started_at)))


def count(db: Connection) -> int:
    return db.execute(select(func.count()).select_from(runs)).scalar_one()


def unfinished(db: Connection, question: str, user: User) -> list[str]:
    """The user's own, the latest first."""
    own = select(runs.c.id).where(runs.c.user_name == user.name, readable(user))
    found = own.where(runs.c.status == "running", runs.c.question == question)
    return list(db.scalars(found.order_by(runs.c.started_at.desc())))


def trace(db: Connection, run_id: str, user: User) -> list[Event]:
    """Empty if it is another user's, or holds text that this user may no longer see."""
    stored = select(events.c.payload).join(runs).where(runs.c.id == run_id, readable(user))
    return [revived(payload) for payload in db.scalars(stored.order_by(events.c.position))]


def find(db: Connection, prefix: str | None, user: User) -> str:
    """The id of the one run that begins so, or without a prefix of the user's own latest."""
    wanted = runs.c.id.startswith(prefix, autoescape=True) if prefix else asked_by(user)
    latest = select(runs.c.id).where(wanted, readable(user)).order_by(runs.c.started_at.desc())
    found = db.scalars(latest.limit(2)).all()
    if not found and prefix:
        raise NotFound(f"There is no answer {prefix!r}; `wellread trace` shows the latest, with its id.")
    if not found:
        raise NotFound("There is no answer to trace yet; ask a question first.")
    if prefix and len(found) > 1:
        raise UsageError(f"Several answers begin with {prefix!r}; give more of the id.")
    return str(found[0])


def asked_by(user: User) -> ColumnElement[bool]:
    """And not by the agent in their name."""
    return (runs.c.user_name == user.name) & ~runs.c.by_agent


def erase(db: Connection, run_id: str) -> None:
    db.execute(delete(runs).where(runs.c.id == run_id))


def readable(user: User) -> ColumnElement[bool]:
    """The user's own runs, less those with text that they may no longer see. An admin reads all."""
    if user.admin:
        return true()
    forbidden = exists().where(
        run_documents.c.run_id == runs.c.id, ~may_see(user, run_documents.c.document_id)
    )
    return (runs.c.user_name == user.name) & ~forbidden


def revived(payload: object) -> Event:
    return _events().validate_python(payload)


def _finish(db: Connection, answer: Answer) -> None:
    db.execute(update(runs).where(runs.c.id == answer.id).values(status=answer.status, risk=answer.risk))
    db.execute(delete(citations).where(citations.c.run_id == answer.id))  # from when it waited for approval
    for citation in answer.citations:
        row = insert(citations).values(run_id=answer.id, n=citation.n, kind=citation.kind, uri=citation.uri)
        if pin := citation.pin:
            still_kept = select(versions.c.id).where(versions.c.id == pin.version).scalar_subquery()
            row = row.values(version_id=still_kept, span_start=pin.start, span_end=pin.end)
        db.execute(row)


@cache
def _events() -> TypeAdapter[Event]:
    return TypeAdapter(Event)
