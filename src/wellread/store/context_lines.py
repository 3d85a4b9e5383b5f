"""The chat model's line for each passage.

A line is part of its passage's row, and goes with it. It is null until the model has been asked, and
empty where the model gave nothing of use. It is repeated at the end of `context`, to be embedded.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, func, select, update

from wellread.core.documents import Passage
from wellread.store.filters import held_by
from wellread.store.passages import hash_of
from wellread.store.schema import documents, passages

WITH_ROOM = "with room for lines: "  # begins the name of a cutting that leaves it

_HAS_ROOM = documents.c.cutting.startswith(WITH_ROOM, autoescape=True)
_SET = update(passages).where(
    passages.c.document_id == bindparam("document"),
    passages.c.text_hash == bindparam("unlined"),
    passages.c.context_line.is_(None),
)


@dataclass(frozen=True, slots=True)
class Unlined:
    """A passage that waits for its line. It stands for any others of the document that read the same."""

    document_id: int
    context: str
    text: str

    def embedded_text(self, line: str) -> str:
        return f"{_extended(self.context, line)}\n{self.text}"


def documents_with_room(db: Connection) -> frozenset[str]:
    return frozenset(db.scalars(select(documents.c.uri).where(_HAS_ROOM)))


def written(db: Connection, uri: str) -> dict[str, str]:
    """A document's lines, each under the `embedded_text` that its passage has without it."""
    lined = select(passages.c.context, passages.c.context_line, passages.c.text).join(documents)
    rows = db.execute(lined.where(documents.c.uri == uri, passages.c.context_line.is_not(None)))
    return {f"{context.removesuffix(_extended('', line))}\n{text}": line for context, line, text in rows}


def waiting(db: Connection, source_uris: Collection[str] | None) -> dict[int, int]:
    """How many lines each current version lacks, in these sources or in all."""
    with_room = select(documents.c.id).where(_HAS_ROOM)
    if source_uris is not None:
        with_room = with_room.where(held_by(source_uris))
    lacking = select(documents.c.version_id, func.count(passages.c.text_hash.distinct())).where(
        passages.c.document_id.in_(with_room.correlate(None)),
        passages.c.context_line.is_(None),
    )
    by_version = lacking.join_from(passages, documents).group_by(documents.c.version_id)
    return dict(db.execute(by_version.order_by(documents.c.version_id)).all())


def unlined(db: Connection, version_id: int) -> list[Unlined]:
    """Such passages of a version that is still current, in order."""
    columns = (passages.c.document_id, passages.c.context, passages.c.text)
    lacking = select(*columns).join(documents).where(documents.c.version_id == version_id, _HAS_ROOM)
    rows = db.execute(lacking.where(passages.c.context_line.is_(None)).order_by(passages.c.id))
    return list(dict.fromkeys(Unlined(*row) for row in rows))


def save(db: Connection, passage: Unlined, line: str) -> str | None:
    """Returns the passage's new text hash, unless another process has changed it or given it a line."""
    text_hash = hash_of(passage.embedded_text(line))
    row = {
        "document": passage.document_id,
        "unlined": hash_of(passage.embedded_text("")),
        "context": _extended(passage.context, line),
        "context_line": line,
        "text_hash": text_hash,
    }
    return text_hash if db.execute(_SET, row).rowcount else None


def restore(db: Connection, document_id: int, lined: Sequence[tuple[Passage, str]]) -> None:
    """Give passages that were just written the lines that they had before."""
    for passage, line in lined:
        save(db, Unlined(document_id, passage.context, passage.text), line)


def _extended(context: str, line: str) -> str:
    return f"{context}\n{line}" if line else context
