"""Who does the heavy work of a reading: this process, or the workers of a cluster."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from wellread import convert
from wellread.convert.furniture import strip_furniture
from wellread.core.documents import Document
from wellread.core.settings import Settings
from wellread.core.sources import Failure, Resource
from wellread.encoders import Embedder, Vectors
from wellread.ingest.cutter import DocumentCutter
from wellread.store.documents import Cut

Prepared = Cut | Document | Failure
"""A bare document has yet to be cut."""


class Crew(Protocol):
    """It stores nothing, so any of its work can be done twice."""

    @property
    def width(self) -> int:
        """How many tasks it can do at once while its caller goes on. 0 if the caller does them."""

    def prepare(self, resource: Resource, furniture: frozenset[str]) -> Iterable[Prepared]:
        """Going through the result waits for it, and raises what `convert` does."""

    def embed(self, texts: Sequence[str]) -> Callable[[], Vectors]:
        """Calling the result waits for it."""

    def dismiss(self) -> None:
        """Drop what is in hand. Whoever waits for it gets an error."""


@dataclass(frozen=True, slots=True)
class OwnHands:
    """Each thing is done when its result is asked for."""

    settings: Settings
    embedder: Embedder
    width = 0

    def prepare(self, resource: Resource, furniture: frozenset[str]) -> Iterable[Prepared]:
        return prepared(resource, self.settings, furniture, None)

    def embed(self, texts: Sequence[str]) -> Callable[[], Vectors]:
        return partial(self.embedder.embed_passages, texts)

    def dismiss(self) -> None:
        """Nothing is ever in hand."""


def prepared(
    resource: Resource, settings: Settings, furniture: frozenset[str], cutter: DocumentCutter | None
) -> Iterator[Prepared]:
    for item in convert.convert(resource, settings):
        if isinstance(item, Document) and item.format == "html":
            item = strip_furniture(item, furniture)
        yield cutter.cut(item, settings.context_lines) if cutter and isinstance(item, Document) else item
