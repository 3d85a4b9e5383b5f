"""The table of passages' vectors that pgvector searches, with its HNSW index."""

import struct
import time
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import psycopg
from numpy.typing import NDArray
from sqlalchemy import Connection, text
from sqlalchemy.exc import DBAPIError

from wellread.store.access import Scope
from wellread.store.shared.connecting import SCHEMA
from wellread.store.vectors import Matrix

MOST_INDEXED_DIMENSIONS = 4000  # pgvector's limit; wider vectors are scanned
CANDIDATES = 200  # `ef_search`; enough for hotpotqa's exact recall
MOST_CANDIDATES = 1000  # pgvector's limit
EXACT_SCOPE = 5_000  # rows, which are scanned in a few milliseconds

TABLE = f"{SCHEMA}.passage_vectors"  # while it is absent, its bare name could be somebody else's
_PAUSE_SECONDS = 2.0
_IN_SCOPE = "WHERE document_id = ANY(CAST(:scope AS bigint[]))"


def replace(db: Connection, dimensions: int, matrices: Iterable[Matrix]) -> int:
    """Searches go on in the old table until the commit. Returns how many rows the new one has."""
    db.exec_driver_sql(
        "CREATE TABLE new_vectors (passage_id bigint NOT NULL, document_id bigint NOT NULL, "
        f"stamp bigint NOT NULL, embedding halfvec({dimensions or 1}) NOT NULL)"
    )
    size = add(db, matrices, "new_vectors")
    indexes = {"pkey": "(passage_id)", "document": "(document_id)"}
    if dimensions <= MOST_INDEXED_DIMENSIONS:
        indexes["hnsw"] = "USING hnsw (embedding halfvec_ip_ops)"  # much faster now than row by row
    for name, how in indexes.items():
        db.exec_driver_sql(
            f"CREATE {'UNIQUE' * (name == 'pkey')} INDEX new_vectors_{name} ON new_vectors {how}"
        )
    db.exec_driver_sql("ANALYZE new_vectors")
    while not _dropped(db):
        time.sleep(_PAUSE_SECONDS)
    db.exec_driver_sql("ALTER TABLE new_vectors RENAME TO passage_vectors")
    for name in indexes:
        db.exec_driver_sql(f"ALTER INDEX new_vectors_{name} RENAME TO passage_vectors_{name}")
    return size


def _dropped(db: Connection) -> bool:
    """Every search queues behind a `DROP` that waits, as for `pg_dump`. So it waits only for moments."""
    try:
        with db.begin_nested():
            db.exec_driver_sql(f"SET LOCAL lock_timeout = 200; DROP TABLE IF EXISTS {TABLE}")
    except DBAPIError as error:
        if isinstance(error.orig, psycopg.errors.LockNotAvailable):
            return False
        raise
    return True


def add(db: Connection, matrices: Iterable[Matrix], table: str = "passage_vectors") -> int:
    driver: Any = db.connection.driver_connection
    added = 0
    for matrix in matrices:
        header = struct.pack(">HH", matrix.rows.shape[1], 0)  # halfvec's binary form: this, then the numbers
        keys = zip(
            matrix.passage_ids.tolist(), matrix.document_ids.tolist(), matrix.stamps.tolist(), strict=True
        )
        with driver.cursor() as cursor, cursor.copy(f"COPY {table} FROM STDIN (FORMAT BINARY)") as copy:
            copy.set_types(["int8", "int8", "int8", "bytea"])
            for key, row in zip(keys, matrix.rows.astype(">f2"), strict=True):
                copy.write_row((*key, header + row.tobytes()))
        added += len(matrix.rows)
    return added


def stamps(db: Connection, document_ids: Sequence[int]) -> dict[int, int]:
    """These documents' passages, each under its stamp."""
    held = db.execute(
        text(f"SELECT stamp, passage_id FROM passage_vectors {_IN_SCOPE}"), {"scope": document_ids}
    )
    return {row.stamp: row.passage_id for row in held}


def drop(db: Connection, passage_ids: Sequence[int]) -> int:
    gone = text("DELETE FROM passage_vectors WHERE passage_id = ANY(CAST(:ids AS bigint[]))")
    return db.execute(gone, {"ids": passage_ids}).rowcount


def holds_just(db: Connection, dimensions: int, matrices: Iterable[Matrix]) -> bool:
    """And has its graph."""
    some = text(
        "SELECT document_id, substr(halfvec_send(embedding), 5) FROM passage_vectors "
        "WHERE passage_id = ANY(CAST(:ids AS bigint[])) ORDER BY passage_id"
    )
    unmet = db.scalar(text("SELECT count(*) FROM passage_vectors"))
    for matrix in matrices:
        expected = zip(
            matrix.document_ids.tolist(), map(np.ndarray.tobytes, matrix.rows.astype(">f2")), strict=True
        )
        if list(map(tuple, db.execute(some, {"ids": _array(matrix.passage_ids.tolist())}))) != list(expected):
            return False
        unmet -= len(matrix.rows)
    has_graph = db.scalar(text(f"SELECT to_regclass('{TABLE}_hnsw')")) or dimensions > MOST_INDEXED_DIMENSIONS
    return bool(has_graph and not unmet)


def nearest(db: Connection, query: NDArray[np.float32], limit: int, scope: Scope) -> dict[int, float]:
    """By the graph where that gives enough. A filter applies after it, and may leave too few."""
    where = "" if scope is None else _IN_SCOPE
    given = {"query": str(query.tolist()), "limit": limit, "scope": _array(scope or ())}

    def ranked(order: str) -> dict[int, float]:
        found = text(
            f"SELECT passage_id, embedding <#> CAST(:query AS halfvec) AS distance "
            f"FROM passage_vectors {where} ORDER BY {order} LIMIT :limit"
        )
        rows = sorted(db.execute(found, given), key=lambda row: (row.distance, row.passage_id))
        return {row.passage_id: -row.distance for row in rows}

    some = text(
        f"SELECT count(*) FROM (SELECT FROM passage_vectors {where} LIMIT {EXACT_SCOPE + 1}) AS some_"
    )
    if limit <= MOST_CANDIDATES and (scope is None or db.scalar(some, given) > EXACT_SCOPE):
        db.exec_driver_sql("SET LOCAL hnsw.iterative_scan = relaxed_order")
        db.exec_driver_sql(f"SET LOCAL hnsw.ef_search = {max(CANDIDATES, limit)}")
        if len(found := ranked("distance")) == limit:
            return found
    return ranked("(embedding <#> CAST(:query AS halfvec)) + 0")  # which no index can give


def _array(ids: Iterable[int]) -> str:
    """Far quicker than the driver's own way, for the many thousands that a scope may have."""
    return "{" + ",".join(map(str, ids)) + "}"
