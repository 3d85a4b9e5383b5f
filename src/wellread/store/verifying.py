"""Reads a whole catalog, to find documents that are not as they were written."""

from collections.abc import Iterator

from sqlalchemy import Connection, exists, func, select

from wellread.core.documents import Document
from wellread.store.batches import streamed
from wellread.store.documents import CURRENT, digest_of
from wellread.store.passages import hash_of
from wellread.store.removal import IS_HELD
from wellread.store.schema import data_rows, data_tables, documents, passages, versions
from wellread.text.sections import sections

_ITS_PASSAGES = passages.c.document_id == documents.c.id


def damaged_documents(db: Connection) -> dict[str, str]:
    """What is wrong with each, by its URI."""
    return dict([*_misshapen(db), *_cut_short(db), *_altered(db)])


def _misshapen(db: Connection) -> Iterator[tuple[str, str]]:
    is_current, has_passages = documents.c.version_id.is_not(None), exists().where(_ITS_PASSAGES)
    text = select(versions.c.markdown).where(versions.c.id == documents.c.version_id).scalar_subquery()
    # A document's passages are written together, so their ids are a run.
    gaps = select(func.max(passages.c.id) - func.min(passages.c.id) + 1 - func.count()).where(_ITS_PASSAGES)
    rows = select(func.count()).where(data_rows.c.table_id == data_tables.c.id).scalar_subquery()
    faults = {
        "its text is missing": is_current & text.is_(None),
        "no source holds it": is_current & ~IS_HELD,
        "it has gone, and its passages have not": ~is_current & has_passages,
        "some of its passages are missing": gaps.scalar_subquery() > 0,
        "some rows of a table are missing": exists().where(
            data_tables.c.document_id == documents.c.id, data_tables.c.row_count != rows
        ),
    }
    for fault, condition in faults.items():
        yield from ((uri, fault) for uri in db.scalars(select(documents.c.uri).where(condition)))


def _cut_short(db: Connection) -> Iterator[tuple[str, str]]:
    """Its passages must reach its first block and its last."""
    start = select(func.min(passages.c.span_start)).where(_ITS_PASSAGES).scalar_subquery()
    end = select(func.max(passages.c.span_end)).where(_ITS_PASSAGES).scalar_subquery()
    each = select(documents.c.uri, versions.c.title, versions.c.markdown, versions.c.format, start, end)
    for *parts, first, last in db.execute(streamed(each.select_from(CURRENT), 20)):
        document = Document(*parts)
        blocks = [block for section in sections(document) for block in section.blocks]
        if blocks and (first is None or first > blocks[0].end or last < blocks[-1].start):
            yield document.uri, "some of its passages are missing"


def _altered(db: Connection) -> Iterator[tuple[str, str]]:
    """A table's cells are in the digest as they were read, and cannot be compared with it once stored."""
    has_tables = exists().where(data_tables.c.document_id == documents.c.id)
    for row in db.execute(
        streamed(select(documents.c.uri, versions).select_from(CURRENT).where(~has_tables), 20)
    ):
        if digest_of(row.title, row.first_line, row.markdown) != row.digest:
            yield row.uri, "its text has been altered"
    each = select(documents.c.uri, passages.c.context, passages.c.text, passages.c.text_hash).join(passages)
    for row in db.execute(streamed(each)):
        if hash_of(f"{row.context}\n{row.text}") != row.text_hash:
            yield row.uri, "a passage has been altered"
