"""Whose text is in each run, so that the run is hidden and erased along with those documents."""

from collections.abc import Iterable

from sqlalchemy import Connection, exists, func, insert, select

from wellread.core.events import Event, Finished, ModelFinished, ToolFinished, Understood
from wellread.store.schema import changes, documents, run_documents, runs, versions
from wellread.text.terms import key_terms, terms

_MADE_FROM_EARLIER_TURNS = ("follow_up", "summary", "rework")
_OWN_QUESTIONS = 50  # how far back a word is sought among those that the user typed


def note_event(db: Connection, run_id: str, event: Event) -> bool:
    """Note whose text the event may hold. False if some of that has been erased since it was read."""
    match event:
        case ToolFinished(evidence=evidence, origins=origins):
            return note_versions(db, run_id, {*origins, *(each.pin.version for each in evidence if each.pin)})
        case Finished(answer):  # a reworked answer cites without searching
            note_versions(db, run_id, {each.pin.version for each in answer.citations if each.pin})
            if not any(step.tool_name for step in answer.steps) and not all(c.pin for c in answer.citations):
                return _note_borrowed(db, run_id, answer.text)
        case Understood(question, summary):
            return _note_borrowed(db, run_id, f"{question}\n{summary}")
        case ModelFinished(reply=reply) if event.purpose in _MADE_FROM_EARLIER_TURNS:
            return _note_borrowed(db, run_id, reply)
    return True


def note_versions(db: Connection, run_id: str, pinned: set[int]) -> bool:
    owners = db.scalars(select(versions.c.document_id).where(versions.c.id.in_(pinned))).all()
    _note(db, run_id, owners)
    return len(owners) == len(pinned)


def of(db: Connection, run_ids: Iterable[str]) -> list[int]:
    """A version of each document whose text may be in these runs."""
    behind = select(run_documents.c.document_id).where(run_documents.c.run_id.in_(list(run_ids)))
    latest = select(func.max(versions.c.id)).where(versions.c.document_id.in_(behind))
    return list(db.scalars(latest.group_by(versions.c.document_id)))


def _note_borrowed(db: Connection, run_id: str, text: str) -> bool:
    """A word that the user never typed may come from any document behind the session's earlier turns."""
    run = db.execute(select(runs).where(runs.c.id == run_id)).one()
    in_session = (runs.c.session == run.session) & (runs.c.user_name == run.user_name)
    typed = select(runs.c.question).where(in_session).order_by(runs.c.started_at.desc()).limit(_OWN_QUESTIONS)
    if set(key_terms(text)) <= set(terms("\n".join(db.scalars(typed)))):
        return True
    behind = select(run_documents.c.document_id).join(runs).where(in_session).distinct()
    _note(db, run_id, db.scalars(behind).all())
    erased = ~exists().where(documents.c.id == changes.c.document_id)
    return not db.scalar(select(exists().where(changes.c.at >= run.started_at, erased)))


def _note(db: Connection, run_id: str, document_ids: Iterable[int]) -> None:
    noted = set(db.scalars(select(run_documents.c.document_id).where(run_documents.c.run_id == run_id)))
    if rows := [{"run_id": run_id, "document_id": document_id} for document_id in set(document_ids) - noted]:
        db.execute(insert(run_documents), rows)
