"""Each question's run: its events in order, from which it can be shown again or resumed."""

from functools import cache

from pydantic import TypeAdapter
from sqlalchemy import Connection, delete, exists, func, insert, select, update

from wellread.core.answers import Answer, Evidence
from wellread.core.events import Event, Finished, Started, ToolFinished
from wellread.core.users import User
from wellread.store.access import may_see
from wellread.store.schema import citations, events, now, run_documents, runs, versions


def record(db: Connection, run_id: str, user: User, event: Event) -> None:
    if isinstance(event, Started):
        row = {"session": event.session, "user_name": user.name, "question": event.question}
        db.execute(insert(runs).values(id=run_id, status="running", started_at=now(), **row))
    elif db.scalar(select(runs.c.status).where(runs.c.id == run_id)) != "running":
        return  # its source was removed meanwhile, and nothing of that may be written back
    elif isinstance(event, ToolFinished) and not _note_documents(db, run_id, event.evidence):
        db.execute(delete(runs).where(runs.c.id == run_id))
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


def trace(db: Connection, run_id: str, user: User) -> list[Event]:
    """Empty if it is another user's, or holds text that this user may no longer see."""
    forbidden = exists().where(run_documents.c.run_id == run_id, ~may_see(user, run_documents.c.document_id))
    stored = select(events.c.payload).join(runs).where(runs.c.id == run_id, ~forbidden)
    if not user.admin:
        stored = stored.where(runs.c.user_name == user.name)
    return [_events().validate_python(payload) for payload in db.scalars(stored.order_by(events.c.position))]


def _note_documents(db: Connection, run_id: str, evidence: tuple[Evidence, ...]) -> bool:
    """False if some of the evidence has been erased since it was found."""
    pinned = {item.pin.version for item in evidence if item.pin}
    owners = list(db.scalars(select(versions.c.document_id).where(versions.c.id.in_(pinned))))
    noted = db.scalars(select(run_documents.c.document_id).where(run_documents.c.run_id == run_id))
    if rows := [{"run_id": run_id, "document_id": document_id} for document_id in set(owners) - set(noted)]:
        db.execute(insert(run_documents), rows)
    return len(owners) == len(pinned)


def _finish(db: Connection, answer: Answer) -> None:
    db.execute(update(runs).where(runs.c.id == answer.id).values(status=answer.status))
    for citation in answer.citations:
        row = insert(citations).values(run_id=answer.id, n=citation.n, kind=citation.kind, uri=citation.uri)
        if pin := citation.pin:
            still_kept = select(versions.c.id).where(versions.c.id == pin.version).scalar_subquery()
            row = row.values(version_id=still_kept, span_start=pin.start, span_end=pin.end)
        db.execute(row)


@cache
def _events() -> TypeAdapter[Event]:
    return TypeAdapter(Event)
