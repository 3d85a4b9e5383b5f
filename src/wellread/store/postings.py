"""Look-ups in one commit of the index, confined to what one search may see."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from tantivy import DocAddress, Occur, Query, Searcher

from wellread.store.access import Scope
from wellread.store.index_entries import schema

Edge = Literal["mentions", "defines", "aliases", "place"]

MOST_TERMS = 23  # `outlines` adds up a bit for each in a float32 score


@dataclass(frozen=True, slots=True)
class Outline:
    """What can be known of a passage without reading it."""

    document: int
    section: int
    length: int
    terms: frozenset[str]
    """Those that it has, of the terms asked about."""


@dataclass(frozen=True)
class Postings:
    searcher: Searcher
    scope: Scope = None

    @cached_property
    def size(self) -> int:
        """How many passages the library has, and one."""
        return self.searcher.num_docs

    def search(
        self, terms: Sequence[str], limit: int, phrases: Sequence[Sequence[str]] = ()
    ) -> dict[int, float]:
        """The passages that have any of the terms and all of the phrases, with BM25 scores, best first."""
        if not terms:
            return {}
        query = Query.boolean_query([(Occur.Should, _term(term)) for term in terms])
        query = _confined(query, [*map(_phrase, phrases), *self._in_scope])
        hits = self.searcher.search(query, min(limit, self.size), count=False).hits
        ids = self._values("passage", [address for _, address in hits])
        scored = zip(ids, (float(score) for score, _ in hits), strict=True)
        return dict(sorted(scored, key=lambda hit: (-hit[1], hit[0])))

    def frequency(self, term: str) -> int:
        return self.searcher.doc_freq("terms", term)

    def idf(self, term: str) -> float:
        frequency = min(self.frequency(term), self.size)
        return math.log(1 + (self.size - frequency + 0.5) / (frequency + 0.5))

    def degree(self, edge: Edge, key: str) -> int:
        """How many passages have this edge to `key`, counting those deleted since the last rebuild."""
        return self.searcher.doc_freq(edge, key)

    def along(self, edge: Edge, key: str, most: int) -> list[int]:
        """The passages that have this edge to `key`, or none if they are more than `most`."""
        # Few enough are quicker to filter here; in a narrow scope a common key may yet be a rare one.
        degree = self.degree(edge, key)
        if not degree or (degree > most and self.scope is None):
            return []
        query = Query.term_query(schema(), edge, key, "basic")
        query = _confined(query, self._in_scope if degree > most else [])
        addresses = [address for _, address in self.searcher.search(query, most + 1, count=False).hits]
        if (scope := self.scope) is not None:
            owners = zip(addresses, self._values("document", addresses), strict=True)
            addresses = [address for address, document in owners if document in scope]
        found = sorted(self._values("passage", addresses))
        return found if len(found) <= most else []

    def outlines(self, ids: Collection[int], terms: Sequence[str]) -> dict[int, Outline]:
        """Of those passages that are in the index."""
        if not ids:
            return {}
        bits = {term: 2 << position for position, term in enumerate(terms[:MOST_TERMS])}
        # In a large index, separate terms are found in under half the time of a term set.
        each = [(Occur.Should, Query.term_query(schema(), "passage", passage, "basic")) for passage in ids]
        chosen = Query.const_score_query(Query.boolean_query(each), 1)
        holding = [(Occur.Should, Query.const_score_query(_term(term), bit)) for term, bit in bits.items()]
        query = Query.boolean_query([(Occur.Must, chosen), *holding])
        hits = self.searcher.search(query, len(ids), count=False).hits
        addresses = [address for _, address in hits]
        sums = [int(score) for score, _ in hits]
        held = {total: frozenset(term for term, bit in bits.items() if total & bit) for total in set(sums)}
        columns = (self._values(field, addresses) for field in ("passage", "document", "section", "length"))
        return {
            passage: Outline(document, section, length, held[total])
            for total, passage, document, section, length in zip(sums, *columns, strict=True)
        }

    @cached_property
    def _in_scope(self) -> list[Query]:
        return [] if self.scope is None else [Query.term_set_query(schema(), "document", list(self.scope))]

    def _values(self, field: str, addresses: list[DocAddress]) -> list[int]:
        return self.searcher.fast_field_values(field, addresses)  # type: ignore[return-value]


def _confined(query: Query, conditions: Sequence[Query]) -> Query:
    unscored = [(Occur.Must, Query.const_score_query(condition, 0)) for condition in conditions]
    return Query.boolean_query([(Occur.Must, query), *unscored]) if unscored else query


def _term(term: str) -> Query:
    return Query.term_query(schema(), "terms", term, "freq")


def _phrase(terms: Sequence[str]) -> Query:
    return _term(terms[0]) if len(terms) == 1 else Query.phrase_query(schema(), "terms", list(terms))
