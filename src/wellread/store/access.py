"""Who may see what.

A document has the groups of every source that holds it or that it lies beneath, so reading it by way
of some other source never opens it up. Where one restricted source lies inside another, only the inner one
counts. A document with no group is everyone's.
"""

from sqlalchemy import ColumnElement, Connection, FromClause, Text, exists, func, literal, select, true

from wellread.core.users import User
from wellread.store.filters import Filters
from wellread.store.schema import documents, holdings, source_groups, sources

Scope = frozenset[int] | None
"""The documents that a search may rank. `None` is all of them."""


def may_see(user: User, document_id: ColumnElement[int]) -> ColumnElement[bool]:
    if user.admin:
        return true()
    document, its_groups = documents.alias(), source_groups.alias()
    source, inner = sources.alias(), sources.alias()
    grouped = exists().where(
        document.c.id == document_id, source_groups.c.source_id == source.c.id, _covers(source, document)
    )
    is_narrowed = exists().where(
        its_groups.c.source_id == inner.c.id,
        inner.c.id != source.c.id,
        _beneath(inner.c.uri, source.c.uri),
        _covers(inner, document),
    )
    admitted = grouped.where(source_groups.c.name.in_(user.groups), ~is_narrowed.correlate(document, source))
    return ~grouped | admitted if user.groups else ~grouped


def is_visible(user: User) -> ColumnElement[bool]:
    """On `documents`: it has not vanished, and the user may see it."""
    return documents.c.version_id.is_not(None) & may_see(user, documents.c.id)


def may_see_source(user: User) -> ColumnElement[bool]:
    if user.admin:
        return true()
    grouped = exists().where(source_groups.c.source_id == sources.c.id)
    return ~grouped | grouped.where(source_groups.c.name.in_(user.groups))


def groups_above(db: Connection, uri: str) -> list[str]:
    """Those of the nearest restricted source that `uri` lies beneath."""
    above = (
        select(source_groups.c.name, sources.c.uri).join(sources).where(_beneath(literal(uri), sources.c.uri))
    )
    found = db.execute(above).all()
    return [row.name for row in found if len(row.uri) == max(len(each.uri) for each in found)]


def scope(db: Connection, user: User, filters: Filters) -> Scope:
    """The documents that `user` may see, and that pass the filters."""
    current = select(documents.c.id).where(documents.c.version_id.is_not(None))
    allowed = frozenset(db.scalars(current.where(may_see(user, documents.c.id), *filters.conditions())))
    return None if len(allowed) == db.scalar(current.with_only_columns(func.count())) else allowed


def outsiders(db: Connection, source_id: int) -> list[User]:
    """One of each kind that a source's groups keep out."""
    own = select(source_groups.c.name).where(source_groups.c.source_id == source_id)
    others = db.scalars(select(source_groups.c.name).where(source_groups.c.name.not_in(own)).distinct())
    return [User(""), *(User("", (name,)) for name in others)] if db.scalar(own.limit(1)) else []


def visible(db: Connection, user: User) -> set[int]:
    return set(db.scalars(select(documents.c.id).where(is_visible(user))))


def _covers(source: FromClause, document: FromClause) -> ColumnElement[bool]:
    held = holdings.alias()
    holds = exists().where(
        held.c.document_id == document.c.id, held.c.source_id == source.c.id, held.c.resource_id.is_not(None)
    )
    return _beneath(document.c.uri, source.c.uri) | holds.correlate(document, source)


def _beneath(uri: ColumnElement[str], source_uri: ColumnElement[str]) -> ColumnElement[bool]:
    folder = func.rtrim(source_uri, "/", type_=Text) + "/"
    return func.substr(uri, 1, func.length(folder)) == folder
