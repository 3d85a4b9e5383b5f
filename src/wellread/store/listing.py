"""Leafing through the documents that a user may see."""

from sqlalchemy import Connection, func, select

from wellread.core.reports import ListedDocument
from wellread.core.users import User
from wellread.store.access import may_see
from wellread.store.filters import Filters
from wellread.store.schema import documents, passages, versions


def page(
    db: Connection, user: User, filters: Filters, limit: int, offset: int
) -> tuple[list[ListedDocument], int]:
    """By URI, and how many there are in all."""
    listed = (
        select(documents.c.uri, versions.c.title, versions.c.format, versions.c.fetched_at)
        .join(versions, versions.c.id == documents.c.version_id)
        .where(may_see(user, documents.c.id), *filters.conditions())
    )
    total = db.execute(select(func.count()).select_from(listed.subquery())).scalar_one()
    rows = db.execute(listed.order_by(documents.c.uri).limit(limit).offset(offset))
    return [ListedDocument(*row) for row in rows], total


def start_of(db: Connection, uri: str, anchor: str, user: User) -> int:
    """Of a section's text in its document, or 0 if there is no such section."""
    its_own = select(func.min(passages.c.span_start)).join(documents).where(passages.c.anchor == anchor)
    return db.scalar(its_own.where(documents.c.uri == uri, may_see(user, documents.c.id))) or 0
