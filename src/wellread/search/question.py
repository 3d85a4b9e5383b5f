"""A query with what the indexes know of it, worked out once for every stage of a search."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from wellread.encoders import Vectors
from wellread.search.graph import Graph, Title
from wellread.search.query import Query
from wellread.store.postings import MOST_TERMS, Outline, Postings
from wellread.text import concepts


@dataclass(frozen=True)
class Question:
    query: Query
    postings: Postings
    vector: Vectors | None
    """None until some passage has been embedded."""
    _outlines: dict[int, Outline] = field(default_factory=dict)

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.postings)

    @cached_property
    def terms(self) -> list[str]:
        """The rarest of those that the library has."""
        return list(self._idf)

    def outlines(self, passages: Collection[int]) -> dict[int, Outline]:
        """Of those that the index has."""
        self._outlines.update(self.postings.outlines({*passages} - self._outlines.keys(), self.terms))
        return {passage: self._outlines[passage] for passage in passages if passage in self._outlines}

    def share(self, terms: Iterable[str]) -> float:
        """How much of the question these terms make up, the rare ones counting for more."""
        return sum(self._idf[term] for term in terms if term in self._idf) / self._mass

    @cached_property
    def names(self) -> dict[str, str]:
        return concepts.spans(self.query.text, capitalised=False)

    @cached_property
    def titles(self) -> list[Title]:
        return self.graph.titles_in(self.names)

    @cached_property
    def _idf(self) -> dict[str, float]:
        present = {
            term: self.postings.idf(term) for term in self.query.terms if self.postings.frequency(term)
        }
        return dict(sorted(present.items(), key=lambda item: -item[1])[:MOST_TERMS])

    @cached_property
    def _mass(self) -> float:
        return sum(self._idf.values()) or 1.0
