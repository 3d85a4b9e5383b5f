"""What each user has asked to have remembered. Not even an admin reads another's."""

from sqlalchemy import Connection, delete, insert, select

from wellread.core.clock import now
from wellread.core.learning import Memory, MemoryKind
from wellread.core.users import User
from wellread.store.schema import memories


def of(db: Connection, user: User) -> list[Memory]:
    """The latest first."""
    own = select(memories).where(memories.c.user_name == user.name)
    rows = db.execute(own.order_by(memories.c.at.desc(), memories.c.id.desc()))
    return [Memory(row.id, row.kind, row.text, row.about, row.at) for row in rows]


def put(db: Connection, user: User, memory_id: int | None, kind: MemoryKind, text: str, about: str) -> Memory:
    """In the place of the one with that id, if one is given."""
    at, row = now(), {"user_name": user.name, "kind": kind, "text": text, "about": about}
    numbered = {"id": memory_id} if memory_id is not None and forget(db, user, memory_id) else {}
    new = insert(memories).values(at=at, **row, **numbered).returning(memories.c.id)
    return Memory(db.execute(new).scalar_one(), kind, text, about, at)


def forget(db: Connection, user: User, memory_id: int) -> bool:
    own = (memories.c.user_name == user.name) & (memories.c.id == memory_id)
    return bool(db.execute(delete(memories).where(own)).rowcount)
