"""Remembers which documents a search may rank, since working that out goes through all of them.

Any transaction that writes a table on which a scope depends also replaces a stamp. No caller has to
remember to, so no change of groups can be missed.
"""

import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Connection, Engine, UpdateBase, event

from wellread.core.users import User
from wellread.store import access, properties
from wellread.store.access import Scope
from wellread.store.filters import Filters
from wellread.store.schema import documents, holdings, source_groups, sources, versions

KEPT = 32
_DECISIVE = (sources, source_groups, holdings, documents, versions)
_STAMP = "scopes"
_TOUCHED = "touches scopes"


class Scopes:
    def __init__(self) -> None:
        self._known: dict[object, Scope] = {}
        self._stamp: str | None = None
        self._lock = threading.Lock()

    def of(self, db: Connection, user: User, filters: Filters) -> Scope:
        if user.admin and not filters.conditions():
            return None
        stamp, key = properties.get(db, _STAMP), (user.admin, user.groups, filters)
        with self._lock:
            if stamp == self._stamp and key in self._known:
                return self._known.setdefault(key, self._known.pop(key))  # which makes it the latest
        scope = access.scope(db, user, filters)
        with self._lock:
            kept = list(self._known.items())[1 - KEPT :] if stamp == self._stamp else []
            self._known, self._stamp = dict([*kept, (key, scope)]), stamp
        return scope


def watch(engine: Engine) -> None:
    @event.listens_for(engine, "before_execute")
    def note(db: Connection, statement: Any, *_: Any) -> None:
        if isinstance(statement, UpdateBase) and statement.table in _DECISIVE:
            db.info[_TOUCHED] = True


@contextmanager
def stamping(db: Connection) -> Iterator[None]:
    """Around a write on an engine that is watched."""
    yield
    if db.info.pop(_TOUCHED, False):
        properties.put(db, _STAMP, uuid.uuid4().hex)
