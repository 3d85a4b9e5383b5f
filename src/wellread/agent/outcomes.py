"""What came of one request: graded text, or something that a tool worked out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from wellread.agent.dossier import Dossier
from wellread.agent.excerpts import Excerpt
from wellread.core.answers import Evidence

NOTHING_THERE = "The query found no rows, or only empty cells."


@dataclass(frozen=True, slots=True)
class Outcome:
    request: str
    """What was asked, in words."""
    dossier: Dossier | None = None
    result: Evidence | None = None
    values: tuple[str, ...] = ()
    """The answer in few words, where there are such: one for each row of a table."""
    trouble: str | None = None
    """Why it is no answer, if it is none."""
    risk: float = 0.0
    has_failed: bool = False
    """The tool went wrong, which is not the same as finding nothing."""
    is_cut: bool = False
    """There are more values than these."""
    grounds: tuple["Outcome", ...] = ()
    """The earlier outcomes that its request was made from."""

    @property
    def is_found(self) -> bool:
        return self.trouble is None

    @property
    def quote(self) -> Excerpt | None:
        """A result whole, or the one sentence of a text that says most."""
        if self.result:
            return Excerpt(self.result, "sentence", 0, len(self.result.markdown), self.result.text)
        if not (self.dossier and self.dossier.sections):
            return None
        key, value = self.dossier.key, next(iter(self.values), "")
        holding = (each for each in self.dossier.graded if value in each.excerpt.text)
        best = max(holding, key=lambda each: each.worth, default=None)
        return key if value in key.text or best is None else best.excerpt

    @property
    def gist(self) -> str:
        """For a model that is to choose the next step."""
        return self.trouble or (re.sub(r"[ \t]+", " ", self.quote.text) if self.quote else "")

    def chain(self) -> Iterator["Outcome"]:
        """All that it rests on, earliest first, and then itself."""
        for ground in self.grounds:
            yield from ground.chain()
        yield self
