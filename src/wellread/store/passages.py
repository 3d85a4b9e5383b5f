"""The passages of each document's current version."""

import hashlib
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, func, insert, select

from wellread.core.answers import Evidence, Pin
from wellread.core.documents import Passage
from wellread.core.users import User
from wellread.store.access import may_see
from wellread.store.batches import batches
from wellread.store.filters import DATED, Filters
from wellread.store.schema import documents, links, passages, versions
from wellread.text.places import section_uri

WITH_VERSION = passages.join(documents).join(versions, versions.c.id == documents.c.version_id)
_EVIDENCE = (
    select(passages, documents.c.uri, documents.c.record_id, documents.c.version_id)
    .add_columns(versions.c.title, versions.c.fetched_at, versions.c.dated)
    .select_from(WITH_VERSION)
    .where(passages.c.id.in_(bindparam("ids")))
)
_INSERT = insert(passages)
_INSERT_LINKS = insert(links)


def hash_of(embedded_text: str) -> str:
    """The key of a passage's vector."""
    return hashlib.sha256(embedded_text.encode()).hexdigest()[:32]


def write(db: Connection, document_id: int, cut: Sequence[Passage]) -> None:
    if not cut:
        return
    db.execute(_INSERT, [_row(document_id, passage) for passage in cut])
    if any(passage.links for passage in cut):
        ids = db.scalars(
            select(passages.c.id).where(passages.c.document_id == document_id).order_by(passages.c.id)
        )
        rows = [
            {"passage_id": passage_id, "target": link.target, "label": link.label}
            for passage_id, passage in zip(ids, cut, strict=True)
            for link in passage.links
        ]
        db.execute(_INSERT_LINKS, rows)


def clear(db: Connection, document_id: int) -> int:
    return db.execute(delete(passages).where(passages.c.document_id == document_id)).rowcount


def count(db: Connection, user: User) -> int:
    visible = may_see(user, passages.c.document_id)
    return db.execute(select(func.count()).select_from(passages).where(visible)).scalar_one()


def as_evidence(db: Connection, ids: Sequence[int], user: User) -> dict[int, Evidence]:
    """Those of the passages that still exist, and that the user may see."""
    visible = _EVIDENCE if user.admin else _EVIDENCE.where(may_see(user, documents.c.id))
    return {row.id: _evidence(row) for batch in batches(ids) for row in db.execute(visible, {"ids": batch})}


def in_section(db: Connection, uri: str, heading: str | None, user: User, filters: Filters) -> dict[int, int]:
    """Where in its document each passage at this URI starts. A heading narrows a URI that has no anchor."""
    rows = db.execute(
        select(passages.c.id, passages.c.span_start, passages.c.anchor, passages.c.headings, documents.c.uri)
        .select_from(passages.join(documents))
        .where(documents.c.uri.in_({uri, uri.partition("#")[0]}), may_see(user, documents.c.id))
        .where(*filters.conditions())
    )
    return {
        row.id: row.span_start
        for row in rows
        if uri in (row.uri, section_uri(row.uri, row.anchor)) and heading in (None, " > ".join(row.headings))
    }


def dates(db: Connection, ids: Sequence[int]) -> dict[int, datetime]:
    dated = select(passages.c.id, DATED).select_from(WITH_VERSION)
    return {
        row[0]: row[1] for batch in batches(ids) for row in db.execute(dated.where(passages.c.id.in_(batch)))
    }


def _row(document_id: int, passage: Passage) -> dict[str, Any]:
    first_line, last_line = passage.lines or (None, None)
    return {
        "document_id": document_id,
        "text_hash": hash_of(passage.embedded_text),
        "span_start": passage.start,
        "span_end": passage.end,
        "lead": passage.lead,
        "anchor": passage.anchor,
        "page": passage.page,
        "first_line": first_line,
        "last_line": last_line,
        "headings": passage.headings,
        "phrases": passage.phrases,
        "context": passage.context,
        "text": passage.text,
        "markdown": None if passage.markdown == passage.text else passage.markdown,
    }


def _evidence(row: Row[*tuple[Any, ...]]) -> Evidence:
    return Evidence(
        kind="passage",
        uri=section_uri(row.uri, row.anchor),
        title=row.title,
        markdown=row.markdown or row.text,
        text=row.text,
        fetched_at=row.fetched_at,
        heading=" > ".join(row.headings),
        record_id=row.record_id,
        page=row.page,
        lines=(row.first_line, row.last_line) if row.first_line else None,
        pin=Pin(row.version_id, row.span_start, row.span_end),
        lead=row.lead,
        dated=row.dated,
    )
