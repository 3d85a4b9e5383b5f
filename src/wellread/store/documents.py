"""Documents and their versions."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urldefrag

from sqlalchemy import Connection, Row, bindparam, delete, exists, func, insert, select, update

from wellread.core.clock import now
from wellread.core.documents import Document, Passage, Table
from wellread.core.reports import StoredDocument
from wellread.core.users import User
from wellread.store import changes, context_lines, passages, revisions, schema, tables
from wellread.store.access import is_visible, may_see, may_see_source
from wellread.store.filters import at_or_beneath
from wellread.store.schema import citations, documents, holdings, resources, sources, versions

Outcome = Literal["added", "updated", "unchanged"]

CURRENT = documents.join(versions, versions.c.id == documents.c.version_id)
_CITED = exists().where(citations.c.version_id == versions.c.id)
_BY_URI = (
    select(documents.c.id, documents.c.version_id, versions.c.digest)
    .outerjoin(versions, versions.c.id == documents.c.version_id)
    .where(documents.c.uri == bindparam("uri"))
)
_INSERT_DOCUMENT = insert(documents).returning(documents.c.id)
_UPDATE_DOCUMENT = update(documents).where(documents.c.id == bindparam("key"))
_INSERT_VERSION = insert(versions).returning(versions.c.id)
_INSERT_HOLDING = insert(holdings)
_UPDATE_HOLDING = update(holdings).where(
    holdings.c.source_id == bindparam("source"), holdings.c.document_id == bindparam("document")
)


@dataclass(frozen=True, slots=True)
class Cut:
    """A document with its passages. `cutting` names the rules and settings that cut them."""

    document: Document
    passages: Sequence[Passage]
    cutting: str
    lines: Sequence[tuple[Passage, str]] = ()
    """The passages that keep a context line from before."""


@dataclass(frozen=True, slots=True)
class Saved:
    id: int
    outcome: Outcome
    passages: int


def save(
    db: Connection, cut: Cut, source_id: int, resource_id: int, keep_versions: int, is_news: bool
) -> Saved:
    """Make this the document's current version, unless it already is. A source's first ones are no news."""
    document, digest = cut.document, _digest(cut.document)
    known = db.execute(_BY_URI, {"uri": document.uri}).first()
    if known:
        document_id = known.id
    else:
        row = {"uri": document.uri, "record_id": document.record_id}
        document_id = db.execute(_INSERT_DOCUMENT, row).scalar_one()
    held = {"source": source_id, "document": document_id, "resource_id": resource_id}
    if not (known and db.execute(_UPDATE_HOLDING, held).rowcount):
        db.execute(
            _INSERT_HOLDING, {"source_id": source_id, "document_id": document_id, "resource_id": resource_id}
        )
    if known and known.digest == digest:
        return Saved(document_id, "unchanged", 0)

    if known or is_news:
        revisions.log(db, document_id, known.version_id if known else None, document)
    version_id = _add_version(db, document_id, document, digest)
    db.execute(_UPDATE_DOCUMENT, {"key": document_id, "version_id": version_id, "cutting": cut.cutting})
    if known:
        passages.clear(db, document_id)
        tables.clear(db, document_id)
        _forget_old_versions(db, document_id, keep_versions)
        # What other sources remember of its bytes no longer describes the stored version.
        elsewhere = select(holdings.c.resource_id).where(holdings.c.document_id == document_id)
        db.execute(update(resources).where(resources.c.id.in_(elsewhere)).values(fingerprint=None))
    passages.write(db, document_id, cut.passages)
    context_lines.restore(db, document_id, cut.lines)
    tables.write(db, document_id, document.tables)
    changes.log(db, "stored", [document_id])
    return Saved(document_id, "updated" if known and known.digest else "added", len(cut.passages))


def cut_otherwise(db: Connection, will_do: Callable[[str], bool], source_id: int | None = None) -> list[int]:
    """The current versions, of one source or of all, whose cutting will not do."""
    cut = select(documents.c.cutting).where(documents.c.cutting.is_not(None))
    if source_id is not None:
        cut = cut.join(holdings).where(holdings.c.source_id == source_id)
    if not (unfit := [cutting for cutting in db.scalars(cut.distinct()) if not will_do(cutting)]):
        return []
    return list(
        db.scalars(cut.with_only_columns(documents.c.version_id).where(documents.c.cutting.in_(unfit)))
    )


def web_pages(db: Connection, source_id: int) -> list[int]:
    """The current versions of a source's HTML documents."""
    held = select(versions.c.id).select_from(CURRENT.join(holdings)).where(holdings.c.source_id == source_id)
    return list(db.scalars(held.where(versions.c.format == "html").order_by(documents.c.uri)))


def load(db: Connection, version_id: int) -> Document | None:
    """A version that is still current, without its tables."""
    current = select(documents.c.uri, versions).select_from(CURRENT)
    row = db.execute(current.where(documents.c.version_id == version_id)).first()
    if row is None:
        return None
    return Document(
        row.uri,
        row.title,
        row.markdown,
        row.format,
        language=row.language,
        dated=row.dated,
        first_line=row.first_line,
    )


def recut(db: Connection, version_id: int, cut: Cut, *, amended: bool = False) -> int:
    """Give a version other passages, if it is still current. Returns how many more it then has.

    `amended` text is our correction and not a change at the source, so it takes the version's place.
    """
    current = update(documents).where(documents.c.version_id == version_id)
    document_id = db.scalar(current.values(cutting=cut.cutting).returning(documents.c.id))
    if document_id is None:
        return 0
    if amended:
        successor = _add_version(db, document_id, cut.document, _digest(cut.document))
        db.execute(_UPDATE_DOCUMENT, {"key": document_id, "version_id": successor})
        db.execute(delete(versions).where(versions.c.id == version_id, ~_CITED))
    cleared = passages.clear(db, document_id)
    passages.write(db, document_id, cut.passages)
    context_lines.restore(db, document_id, cut.lines)
    changes.log(db, "stored", [document_id])
    return len(cut.passages) - cleared


def show(db: Connection, uri: str, user: User) -> StoredDocument | None:
    """A fragment is ignored unless it is part of a document's own URI, as a record's is."""
    visible = select(documents.c.uri, documents.c.record_id, versions).select_from(CURRENT)
    visible = visible.where(may_see(user, documents.c.id))
    for spelling in (uri, urldefrag(uri).url):
        if row := db.execute(visible.where(documents.c.uri == spelling)).first():
            return _stored(db, row, user)
    return None


def any_at(db: Connection, uri: str, user: User) -> bool:
    """Whether a section, a document, or a folder of documents is there."""
    page, _, anchor = uri.partition("#")
    has_section = (documents.c.uri == page) & exists().where(
        schema.passages.c.document_id == documents.c.id, schema.passages.c.anchor == anchor
    )
    found = select(documents.c.id).where(is_visible(user), at_or_beneath(uri) | has_section)
    return db.scalar(found.limit(1)) is not None


def of_record(db: Connection, record_id: str, user: User) -> str | None:
    """The URI of the one document with that id."""
    found = select(documents.c.uri).where(documents.c.record_id == record_id, is_visible(user))
    uris = db.scalars(found.limit(2)).all()
    return str(uris[0]) if len(uris) == 1 else None


def count(db: Connection, user: User) -> int:
    return db.execute(select(func.count()).select_from(documents).where(is_visible(user))).scalar_one()


def _stored(db: Connection, row: Row[*tuple[object, ...]], user: User) -> StoredDocument:
    holders = select(sources.c.uri).join(holdings).where(holdings.c.document_id == row.document_id)
    holders = holders.where(holdings.c.resource_id.is_not(None), may_see_source(user)).order_by(sources.c.id)
    return StoredDocument(
        uri=row.uri,
        title=row.title,
        markdown=row.markdown,
        fetched_at=row.fetched_at,
        record_id=row.record_id,
        format=row.format,
        language=row.language,
        dated=row.dated,
        version=row.id,
        sources=tuple(db.scalars(holders)),
        tables=tables.describe(db, row.document_id),
    )


def _add_version(db: Connection, document_id: int, document: Document, digest: str) -> int:
    row = {
        "document_id": document_id,
        "digest": digest,
        "title": document.title,
        "format": document.format,
        "language": document.language,
        "dated": document.dated,
        "first_line": document.first_line,
        "fetched_at": now(),
        "markdown": document.markdown,
    }
    return int(db.execute(_INSERT_VERSION, row).scalar_one())


def _forget_old_versions(db: Connection, document_id: int, keep: int) -> None:
    """Keep the current version, `keep` earlier ones, and any that an answer cites."""
    its_own = versions.c.document_id == document_id
    recent = select(versions.c.id).where(its_own).order_by(versions.c.id.desc()).limit(keep + 1)
    db.execute(delete(versions).where(its_own, versions.c.id.not_in(recent), ~_CITED))


def _digest(document: Document) -> str:
    return digest_of(document.title, document.first_line, document.markdown, document.tables)


def digest_of(title: str, first_line: int | None, markdown: str, its_tables: Sequence[Table] = ()) -> str:
    """The date is left out: a file that was only touched has not changed."""
    digest = hashlib.sha256(f"{title}\0{first_line}\0{markdown}".encode())
    for table in its_tables:
        digest.update(repr(table).encode())
    return digest.hexdigest()[:32]
