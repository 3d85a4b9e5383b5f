"""What has changed at the sources, by document and section."""

from collections.abc import Collection
from dataclasses import asdict
from datetime import datetime

from sqlalchemy import Connection, exists, func, insert, select

from wellread.core.changes import Change, Happening, SectionChange
from wellread.core.clock import now
from wellread.core.documents import Document
from wellread.core.users import User
from wellread.store.access import may_see, may_see_source
from wellread.store.schema import documents, holdings, revisions, sources, versions
from wellread.text.comparing import section_changes


def log(db: Connection, document_id: int, old_version: int | None, new: Document | None) -> None:
    old = version(db, old_version) if old_version else None
    if (either := new or old) is None:
        return
    kind: Happening = "changed" if old and new else "added" if new else "removed"
    sections = [asdict(each) for each in section_changes(old, new)]
    row = {"document_id": document_id, "kind": kind, "title": either.title, "sections": sections}
    db.execute(insert(revisions).values(at=now(), **row))


def version(db: Connection, version_id: int) -> Document | None:
    """Current or not, and without its tables."""
    row = db.execute(
        select(documents.c.uri, versions).join(versions).where(versions.c.id == version_id)
    ).first()
    return Document(row.uri, row.title, row.markdown, row.format) if row else None


def latest(db: Connection) -> int:
    return db.scalar(select(func.max(revisions.c.id))) or 0


def since(db: Connection, moment: datetime, source_ids: Collection[int], user: User) -> list[Change]:
    """The latest first. A document that has vanished is seen by whoever sees all the sources that held it."""
    held = holdings.c.document_id == documents.c.id
    shown = [revisions.c.at >= moment, may_see(user, documents.c.id)]
    if source_ids:
        shown.append(exists().where(held, holdings.c.source_id.in_(source_ids)))
    if not user.admin:
        forbidden = exists().where(held, holdings.c.source_id == sources.c.id, ~may_see_source(user))
        shown.append(documents.c.version_id.is_not(None) | ~forbidden)
    rows = db.execute(
        select(revisions, documents.c.uri).join(documents).where(*shown).order_by(revisions.c.id.desc())
    )
    return [
        Change(row.uri, row.title, row.kind, row.at, tuple(SectionChange(**each) for each in row.sections))
        for row in rows
    ]
