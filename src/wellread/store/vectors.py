"""Stored vectors. They are keyed by embedder and text, so the same text is never embedded twice."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, delete, exists, func, insert, select

from wellread.core.users import User
from wellread.store import changes
from wellread.store.access import may_see
from wellread.store.batches import batches
from wellread.store.schema import passages, properties, vectors

_STORED = np.dtype("<f2")  # its rounding is far below the int8 embedder's own
_EMBEDDER = properties.c.name == "embedder"


@dataclass(frozen=True, slots=True)
class Unembedded:
    passage_id: int
    text_hash: str
    text: str


@dataclass(frozen=True, slots=True)
class Matrix:
    """One row for each passage that has a vector."""

    passage_ids: NDArray[np.int64]
    document_ids: NDArray[np.int64]
    rows: NDArray[np.float32]


def embedder_in_use(db: Connection) -> str | None:
    """A library with no vectors is not tied to any."""
    name: str | None = db.scalar(select(properties.c.value).where(_EMBEDDER, exists(select(vectors))))
    return name


def use_embedder(db: Connection, embedder: str) -> None:
    db.execute(delete(properties).where(_EMBEDDER))
    db.execute(insert(properties).values(name="embedder", value=embedder))


def unembedded(db: Connection, embedder: str, after: int, limit: int) -> list[Unembedded]:
    columns = (passages.c.id, passages.c.text_hash, passages.c.context, passages.c.text)
    waiting = select(*columns).where(passages.c.id > after, _lacks_vector(embedder)).order_by(passages.c.id)
    return [
        Unembedded(row.id, row.text_hash, f"{row.context}\n{row.text}")
        for row in db.execute(waiting.limit(limit))
    ]


def count_unembedded(db: Connection, embedder: str, user: User, after: int = 0) -> int:
    waiting = (passages.c.id > after) & _lacks_vector(embedder) & may_see(user, passages.c.document_id)
    return db.execute(select(func.count()).select_from(passages).where(waiting)).scalar_one()


def save(db: Connection, embedder: str, text_hashes: Sequence[str], rows: NDArray[np.float32]) -> None:
    its_own = (vectors.c.embedder == embedder) & vectors.c.text_hash.in_(text_hashes)
    db.execute(delete(vectors).where(its_own))  # another process may have embedded them meanwhile
    new = [
        {"embedder": embedder, "text_hash": text_hash, "vector": row.tobytes()}
        for text_hash, row in zip(text_hashes, rows.astype(_STORED), strict=True)
    ]
    db.execute(insert(vectors), new)
    users = select(passages.c.document_id).distinct().where(passages.c.text_hash.in_(text_hashes))
    changes.log(db, "embedded", db.scalars(users))


def drop_unused(db: Connection) -> None:
    used = exists().where(passages.c.text_hash == vectors.c.text_hash)
    current = select(properties.c.value).where(_EMBEDDER).scalar_subquery()
    db.execute(delete(vectors).where(~used | (vectors.c.embedder != current)))


def load(db: Connection, embedder: str, document_ids: Sequence[int] | None) -> Matrix | None:
    """The vectors of these documents' passages, or of all."""
    every = select(passages.c.id, passages.c.document_id, vectors.c.vector).where(
        _vector_of_passage(embedder)
    )
    some = (every.where(passages.c.document_id.in_(batch)) for batch in batches(document_ids or ()))
    found = [row for query in ([every] if document_ids is None else some) for row in db.execute(query)]
    if not found:
        return None
    passage_ids, owners, blobs = zip(*found, strict=True)
    rows = np.frombuffer(b"".join(blobs), _STORED).reshape(len(found), -1).astype(np.float32)
    return Matrix(np.array(passage_ids, np.int64), np.array(owners, np.int64), rows)


def _vector_of_passage(embedder: str) -> ColumnElement[bool]:
    return (vectors.c.embedder == embedder) & (vectors.c.text_hash == passages.c.text_hash)


def _lacks_vector(embedder: str) -> ColumnElement[bool]:
    return ~exists().where(_vector_of_passage(embedder))
