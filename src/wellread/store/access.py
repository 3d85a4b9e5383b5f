"""Who may see what.

A document has the groups of all the sources that hold it, so adding a folder with no group never
opens up a restricted folder inside it. A document with no group is everyone's.
"""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, exists, select, true

from wellread.core.users import User
from wellread.store.schema import documents, holdings, source_groups, sources

Scope = frozenset[int] | None
"""The documents that a search may rank. `None` is all of them."""


def may_see(user: User, document_id: ColumnElement[int]) -> ColumnElement[bool]:
    if user.admin:
        return true()
    held = holdings.alias()
    grouped = exists().where(
        held.c.document_id == document_id,
        held.c.resource_id.is_not(None),
        source_groups.c.source_id == held.c.source_id,
    )
    return ~grouped | grouped.where(source_groups.c.name.in_(user.groups))


def may_see_source(user: User) -> ColumnElement[bool]:
    if user.admin:
        return true()
    grouped = exists().where(source_groups.c.source_id == sources.c.id)
    return ~grouped | grouped.where(source_groups.c.name.in_(user.groups))


def scope(db: Connection, user: User, source_uris: Sequence[str] = ()) -> Scope:
    """What `user` may see, of the named sources if any are named."""
    allowed = may_see(user, documents.c.id)
    if source_uris:
        allowed &= exists().where(
            holdings.c.document_id == documents.c.id,
            holdings.c.resource_id.is_not(None),
            holdings.c.source_id == sources.c.id,
            sources.c.uri.in_(source_uris),
        )
    elif user.admin:
        return None
    current = select(documents.c.id).where(documents.c.version_id.is_not(None))
    if db.scalar(current.where(~allowed).limit(1)) is None:
        return None
    return frozenset(db.scalars(current.where(allowed)))
