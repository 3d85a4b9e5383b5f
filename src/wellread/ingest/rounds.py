"""How upkeep reads a source again: less than all of it, and within an allowance."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field

from wellread.core.documents import Document
from wellread.core.limits import Allowance


@dataclass(frozen=True, slots=True)
class Lookout:
    """Reads on past a source's limits, though never past its scope, for what one question needs."""

    topic: str
    wants: Callable[[Sequence[Document]], bool]
    """Whether a new page, given as its documents, is worth keeping."""


@dataclass(slots=True)
class Round:
    allowance: Allowance = field(default_factory=Allowance)
    resting: Set[str] = frozenset()
    """Pages that are taken to be as they were, without a request."""
    only: Sequence[str] = ()
    """Pages to ask for one by one, in place of a crawl."""
    lookout: Lookout | None = None
    is_cut_short: bool = False
    _granted: dict[str, bool] = field(default_factory=dict)

    @property
    def is_whole(self) -> bool:
        """Whether it saw enough to count as a reading of the source."""
        return not (self.only or self.lookout or self.is_cut_short)

    def may_read(self, uri: str) -> bool:
        """It costs a page, once."""
        if uri not in self._granted:
            self._granted[uri] = uri not in self.resting and self.allowance.take_page()
            self.is_cut_short |= not (self._granted[uri] or uri in self.resting)
        return self._granted[uri]

    def passed_over(self, uri: str) -> bool:
        return self._granted.get(uri) is False
