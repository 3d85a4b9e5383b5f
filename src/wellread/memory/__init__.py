"""Long-term memory: what a user has said of themselves, of answers, and of what was wrong.

It is made only from what that user types, and is never evidence.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from wellread.core.errors import NotFound, UsageError
from wellread.core.events import Recalled
from wellread.core.learning import Memory
from wellread.core.users import User
from wellread.encoders import Embedder
from wellread.memory.merging import bearing_on
from wellread.memory.recalling import closest, recall
from wellread.memory.telling import Told
from wellread.store import memories
from wellread.store.catalog import Catalog

__all__ = ["Kept", "Memories", "Told"]

LONGEST = 500  # characters


@dataclass(frozen=True, slots=True)
class Kept:
    memory: Memory
    replaced: Sequence[Memory] = ()


@dataclass(frozen=True, slots=True)
class Memories:
    """One user's."""

    catalog: Catalog
    embedder: Embedder
    user: User

    def all(self) -> list[Memory]:
        with self.catalog.read() as db:
            return memories.of(db, self.user)

    def keep(self, told: Told) -> Kept:
        """It is merged with one that says the same, and takes the place of any that it outdates."""
        _check(told.text)
        with self.catalog.write() as db:
            related = [(old, how) for old in memories.of(db, self.user) if (how := bearing_on(told, old))]
            outdated = [old for old, how in related if how == "replaces"]
            fuller = next((old for old, how in related if how == "repeats"), None)
            for old, _ in related[1:]:
                memories.forget(db, self.user, old.id)
            first = related[0][0] if related else None
            text, about = fuller.text if fuller else told.text, told.about or (first.about if first else "")
            kind = "correction" if about else told.kind
            return Kept(memories.put(db, self.user, first.id if first else None, kind, text, about), outdated)

    def edit(self, memory_id: int, text: str) -> Memory:
        _check(text)
        with self.catalog.write() as db:
            old = self._find(memories.of(db, self.user), memory_id)
            new = memories.put(db, self.user, old.id, old.kind, text, old.about)
        self.catalog.scrub()
        return new

    def forget(self, memory_id: int) -> Memory:
        with self.catalog.write() as db:
            old = self._find(memories.of(db, self.user), memory_id)
            memories.forget(db, self.user, old.id)
        self.catalog.scrub()
        return old

    def meant_by(self, words: str) -> Memory | None:
        return closest(words, self.all())

    def recall(self, question: str, tokens: int) -> Recalled:
        return recall(question, self.all() if tokens else [], tokens, self.embedder)

    def _find(self, own: Sequence[Memory], memory_id: int) -> Memory:
        if found := next((each for each in own if each.id == memory_id), None):
            return found
        raise NotFound(f"There is no memory {memory_id}; `wellread memory` lists them.")


def _check(text: str) -> None:
    if not any(map(str.isalnum, text)):
        raise UsageError("The memory is empty; say what to remember.")
    if len(text) > LONGEST:
        raise UsageError(
            f"The memory has {len(text):,} characters; shorten it to {LONGEST}, or add the text as a source."
        )
