"""Who may see what.

A document has the groups of every source that holds it or that it lies beneath, so reading it by way
of some other source never opens it up. A document with no group is everyone's.
"""

from sqlalchemy import ColumnElement, Connection, Text, and_, exists, func, literal, select, true

from wellread.core.users import User
from wellread.store.filters import Filters
from wellread.store.schema import documents, holdings, source_groups, sources

Scope = frozenset[int] | None
"""The documents that a search may rank. `None` is all of them."""


def may_see(user: User, document_id: ColumnElement[int]) -> ColumnElement[bool]:
    if user.admin:
        return true()
    document, source, held = documents.alias(), sources.alias(), holdings.alias()
    holds = exists().where(
        held.c.document_id == document.c.id, held.c.source_id == source.c.id, held.c.resource_id.is_not(None)
    )
    grouped = exists().where(
        document.c.id == document_id,
        source_groups.c.source_id == source.c.id,
        _beneath(document.c.uri, source.c.uri) | holds.correlate(document, source),
    )
    return ~grouped | grouped.where(source_groups.c.name.in_(user.groups))


def may_see_source(user: User) -> ColumnElement[bool]:
    if user.admin:
        return true()
    grouped = exists().where(source_groups.c.source_id == sources.c.id)
    return ~grouped | grouped.where(source_groups.c.name.in_(user.groups))


def groups_above(db: Connection, uri: str) -> list[str]:
    """The groups of the sources that `uri` lies beneath."""
    above = select(source_groups.c.name).join(sources).where(_beneath(literal(uri), sources.c.uri))
    return list(db.scalars(above.distinct()))


def scope(db: Connection, user: User, filters: Filters) -> Scope:
    """The documents that `user` may see, and that pass the filters."""
    conditions = filters.conditions()
    if user.admin and not conditions:
        return None
    allowed = and_(may_see(user, documents.c.id), *conditions)
    current = select(documents.c.id).where(documents.c.version_id.is_not(None))
    if db.scalar(current.where(~allowed).limit(1)) is None:
        return None
    return frozenset(db.scalars(current.where(allowed)))


def _beneath(uri: ColumnElement[str], source_uri: ColumnElement[str]) -> ColumnElement[bool]:
    folder = func.rtrim(source_uri, "/", type_=Text) + "/"
    return func.substr(uri, 1, func.length(folder)) == folder
