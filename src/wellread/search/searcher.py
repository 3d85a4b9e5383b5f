"""Keyword, vector and hybrid search, and reranking."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from wellread.core.answers import Evidence, SearchMode
from wellread.core.users import User
from wellread.encoders import Embedder, Reranker
from wellread.search.ranking import DEPTH, Scores, blend, fuse
from wellread.store import access, passages
from wellread.store.access import Scope
from wellread.store.catalog import Catalog
from wellread.store.keyword_index import KeywordIndex
from wellread.store.vector_index import VectorIndex
from wellread.text.names import identifiers, named_in
from wellread.text.terms import key_terms, terms, whole_term, words

RERANK_DEPTH = 20
_INITIALS = 2  # letters; so short a name may well be spelt out in the text
_SPARE = 10  # for hits that an index still has, and the catalog no longer does


@dataclass(frozen=True, slots=True)
class Searcher:
    """Search as one user, in the named sources or in all. What they may not see is never ranked."""

    catalog: Catalog
    keywords: KeywordIndex
    vectors: VectorIndex
    embedder: Embedder
    reranker: Reranker
    user: User
    sources: Sequence[str] = ()

    def search(self, query: str, k: int, mode: SearchMode) -> list[Evidence]:
        scope = self._scope()
        if not query.strip() or scope == frozenset():
            return []
        depth = max(DEPTH, k + _SPARE)
        match mode:
            case "keyword":
                scores: Scores = self._by_keyword(query, depth, scope)
            case "vector":
                scores = self._by_vector(query, depth, scope)
            case "hybrid" | "auto":
                scores = fuse(self._by_keyword(query, depth, scope), self._by_vector(query, depth, scope))
        if mode == "auto":
            return self._reranked(query, self._load(scores, max(k, RERANK_DEPTH)))[:k]
        return list(self._load(scores, k).values())

    def unknown_names(self, query: str) -> tuple[str, ...]:
        """The names in a query that no passage mentions."""
        scope = self._scope()
        return tuple(name for name in named_in(query) if not self._mentioned(name, scope))

    def _mentioned(self, name: str, scope: Scope) -> bool:
        """`Agent.run` is if `Agent` and `run` both are; `Wi-Fi` if wifi is; `Python3` if Python is."""
        if identifiers(name):
            return all(
                self.keywords.search([whole_term(word)], 1, scope) for word in words(name.replace(".", " "))
            )
        spellings = [name, name.replace("-", ""), name.rstrip("0123456789.-")]
        return len(name) <= _INITIALS or bool(self.keywords.search([*map(whole_term, spellings)], 1, scope))

    def _scope(self) -> Scope:
        with self.catalog.read() as db:
            return access.scope(db, self.user, self.sources)

    def _by_keyword(self, query: str, depth: int, scope: Scope) -> Scores:
        return self.keywords.search(key_terms(query) or terms(query), depth, scope)

    def _by_vector(self, query: str, depth: int, scope: Scope) -> Scores:
        if self.vectors.is_empty():
            return {}
        return self.vectors.search(self.embedder.embed_query(query), depth, scope)

    def _load(self, scores: Scores, count: int) -> dict[int, Evidence]:
        wanted = list(islice(scores, count + _SPARE))
        with self.catalog.read() as db:
            found = passages.as_evidence(db, wanted, self.user)
        present = [passage for passage in wanted if passage in found][:count]
        return {passage: replace(found[passage], score=scores[passage]) for passage in present}

    def _reranked(self, query: str, found: dict[int, Evidence]) -> list[Evidence]:
        if not found:
            return []
        graded = self.reranker.score(query, [f"{item.context}\n{item.text}" for item in found.values()])
        logits = dict(zip(found, graded, strict=True))
        blended = blend({passage: item.score for passage, item in found.items()}, logits)
        return [
            replace(found[passage], score=score, relevance=logits[passage])
            for passage, score in blended.items()
        ]
