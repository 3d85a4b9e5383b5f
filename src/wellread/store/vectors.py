"""Stored vectors. They are keyed by embedder and text, so the same text is never embedded twice."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, delete, exists, func, insert, select

from wellread.core.errors import ModelError
from wellread.core.users import User
from wellread.store import changes, properties, schema
from wellread.store.access import may_see
from wellread.store.batches import batches, streamed
from wellread.store.schema import documents, passages, vectors

_STORED = np.dtype("<f2")  # its rounding is far below the int8 embedder's own
_ROWS_PER_LOAD = 2_000
_EMBEDDER, _SWEEP = "embedder", "vectors_swept"
_IN_USE = select(schema.properties.c.value).where(
    schema.properties.c.name == _EMBEDDER, exists(select(vectors))
)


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
    stamps: NDArray[np.int64]
    rows: NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class _Sweep:
    """What `drop_unused` last found, so that adding a document need not go through the whole library."""

    embedder: str
    change: int = 0  # the last in the log
    document: int = 0  # the newest
    embedded_to: int = 0  # every passage up to this one has its vector


def embedder_in_use(db: Connection) -> str | None:
    """A library with no vectors is not tied to any."""
    name: str | None = db.scalar(_IN_USE)
    return name


def use_embedder(db: Connection, embedder: str) -> None:
    properties.put(db, _EMBEDDER, embedder)


def unembedded(
    db: Connection, embedder: str, after: int, limit: int, source_ids: Collection[int] | None = None
) -> list[Unembedded]:
    columns = (passages.c.id, passages.c.text_hash, passages.c.context, passages.c.text)
    waiting = select(*columns).where(_waiting(db, embedder, after)).order_by(passages.c.id)
    if source_ids is not None:
        held = select(schema.holdings.c.document_id).where(schema.holdings.c.source_id.in_(source_ids))
        waiting = waiting.where(passages.c.document_id.in_(held))
    return [
        Unembedded(row.id, row.text_hash, f"{row.context}\n{row.text}")
        for row in db.execute(waiting.limit(limit))
    ]


def count_unembedded(db: Connection, embedder: str, user: User, after: int = 0) -> int:
    waiting = _waiting(db, embedder, after) & may_see(user, passages.c.document_id)
    return db.execute(select(func.count()).select_from(passages).where(waiting)).scalar_one()


def count_changed(db: Connection, after: int) -> int:
    """How many passages are in the documents that the log names after that change."""
    changed = select(schema.changes.c.document_id).where(schema.changes.c.id > after)
    return db.execute(select(func.count()).where(passages.c.document_id.in_(changed))).scalar_one()


def save(db: Connection, embedder: str, text_hashes: Sequence[str], rows: NDArray[np.float32]) -> None:
    """Texts that have left the library meanwhile are passed over."""
    if stored := dimensions(db, embedder):
        check_dimensions(embedder, stored, rows.shape[1])
    its_own = (vectors.c.embedder == embedder) & vectors.c.text_hash.in_(text_hashes)
    db.execute(delete(vectors).where(its_own))  # another process may have embedded them meanwhile
    users = db.execute(
        select(passages.c.text_hash, passages.c.document_id).where(passages.c.text_hash.in_(text_hashes))
    ).all()
    used = {user.text_hash for user in users}
    new = [
        {"embedder": embedder, "text_hash": text_hash, "vector": row.tobytes()}
        for text_hash, row in zip(text_hashes, rows.astype(_STORED), strict=True)
        if text_hash in used
    ]
    if new:
        db.execute(insert(vectors), new)
        changes.log(db, "embedded", sorted({user.document_id for user in users}))


def dimensions(db: Connection, embedder: str) -> int:
    """0 until there is a vector."""
    first = db.scalar(select(vectors.c.vector).where(vectors.c.embedder == embedder).limit(1))
    return len(first or b"") // _STORED.itemsize


def check_dimensions(embedder: str, stored: int, given: int) -> None:
    """A server or a folder can put another model behind the same name."""
    if stored != given:
        raise ModelError(
            f"{embedder} gave vectors of {stored} dimensions and now gives {given}; put the earlier model "
            "back, or give this one a new name and run `wellread reindex`."
        )


def drop_unused(db: Connection) -> None:
    """Drop the vectors of other embedders, and of texts that no passage has any more."""
    embedder = properties.get(db, _EMBEDDER)
    if embedder is not None:
        for other in (vectors.c.embedder < embedder, vectors.c.embedder > embedder):  # `!=` uses no index
            db.execute(delete(vectors).where(other))
    last = _last_sweep(db, embedder or "")
    # A new document is logged once. Any change of text beyond those has replaced or removed passages.
    new = db.execute(select(func.count()).where(documents.c.id > last.document)).scalar_one()
    if changes.count_after(db, last.change, changes.TEXT_CHANGES) != new:
        db.execute(delete(vectors).where(~exists().where(passages.c.text_hash == vectors.c.text_hash)))
    waiting = unembedded(db, last.embedder, after=0, limit=1)
    sweep = _Sweep(
        last.embedder,
        changes.latest(db, changes.ALL_CHANGES).change,
        db.scalar(select(func.max(documents.c.id))) or 0,
        waiting[0].passage_id - 1 if waiting else db.scalar(select(func.max(passages.c.id))) or 0,
    )
    properties.put(db, _SWEEP, json.dumps(asdict(sweep)))


def stamps(db: Connection, embedder: str, document_ids: Sequence[int]) -> dict[int, int]:
    """Those of these documents' passages that have a vector, each under its stamp."""
    embedded = select(passages.c.id, passages.c.text_hash).where(~_lacks_vector(embedder))
    return {
        _stamp(passage_id, text_hash): passage_id
        for batch in batches(document_ids)
        for passage_id, text_hash in db.execute(embedded.where(passages.c.document_id.in_(batch)))
    }


def load(db: Connection, embedder: str, passage_ids: Sequence[int] | None = None) -> Iterator[Matrix]:
    """The vectors of these passages, or of all, a few at a time."""
    # As a subquery, so that the passages are read in their own order and not in that of their hashes.
    vector = select(vectors.c.vector).where(_vector_of_passage(embedder)).scalar_subquery()
    every = select(passages.c.id, passages.c.document_id, passages.c.text_hash, vector).order_by(
        passages.c.id
    )
    some = (every.where(passages.c.id.in_(batch)) for batch in batches(passage_ids or ()))
    for query in [streamed(every)] if passage_ids is None else some:
        for part in db.execute(query).partitions(_ROWS_PER_LOAD):
            if found := [row for row in part if row[-1] is not None]:
                ids, owners, hashes, blobs = zip(*found, strict=True)
                rows = np.frombuffer(b"".join(blobs), _STORED).reshape(len(found), -1).astype(np.float32)
                keys = np.array([ids, owners, list(map(_stamp, ids, hashes))], np.int64)
                yield Matrix(keys[0], keys[1], keys[2], rows)


def _stamp(passage_id: int, text_hash: str) -> int:
    """Stands for a passage as it was embedded: a context line gives the same passage another vector."""
    return passage_id ^ int(text_hash[:15], 16)


def _last_sweep(db: Connection, embedder: str) -> _Sweep:
    saved = properties.get(db, _SWEEP)
    sweep = _Sweep(**json.loads(saved)) if saved else None
    return sweep if sweep and sweep.embedder == embedder else _Sweep(embedder)


def _waiting(db: Connection, embedder: str, after: int) -> ColumnElement[bool]:
    return (passages.c.id > max(after, _last_sweep(db, embedder).embedded_to)) & _lacks_vector(embedder)


def _vector_of_passage(embedder: str) -> ColumnElement[bool]:
    return (vectors.c.embedder == embedder) & (vectors.c.text_hash == passages.c.text_hash)


def _lacks_vector(embedder: str) -> ColumnElement[bool]:
    return ~exists().where(_vector_of_passage(embedder))
