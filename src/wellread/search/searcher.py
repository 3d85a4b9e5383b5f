"""Search, from a query to ranked evidence that says why it is there."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from wellread.core.answers import Evidence, SearchMode, Why
from wellread.core.settings import Settings
from wellread.core.users import User
from wellread.encoders import Embedder, Reranker
from wellread.search.definitions import defining
from wellread.search.fusion import DEPTH, Scores, best_first, fuse
from wellread.search.grading import Grading
from wellread.search.hops import ROOTS, Chain, Walk
from wellread.search.lessons import FLOOR, Lessons, Nudges, covers, missing, reranked
from wellread.search.matching import Matches
from wellread.search.query import parse
from wellread.search.question import Question
from wellread.search.shelf import Shelf
from wellread.search.signals import chance
from wellread.search.unknown import unknown_names
from wellread.store.catalog import Catalog
from wellread.store.filters import Filters
from wellread.store.keyword_index import KeywordIndex
from wellread.store.lessons import About
from wellread.store.postings import Postings
from wellread.store.vector_index import VectorIndex

REPEAT_KEEPS = 0.05  # of its score, for each better passage from the same section
_QUOTED_LEAD = 3.0  # in fused score: more than any other passage can make up
_ANY_NUMBER = 10**9
_DEEPER = (1, 8)
_NUDGED = 20  # results that ratings may reorder
_FETCHED = 2  # preferred sources that are looked into, when search has missed them


@dataclass(frozen=True, slots=True)
class Ranked:
    scores: Scores
    logits: Mapping[int, float] = field(default_factory=dict)
    chains: Mapping[int, Chain] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Searcher:
    """Search as one user. What they may not see, and what the filters leave out, is never ranked."""

    catalog: Catalog
    keywords: KeywordIndex
    vectors: VectorIndex
    embedder: Embedder
    reranker: Reranker
    settings: Settings
    user: User
    filters: Filters = field(default_factory=Filters)
    lessons: Callable[[], Lessons] = Lessons

    def search(self, query: str, k: int, mode: SearchMode) -> list[Evidence]:
        if mode != "auto" or not (nudges := self.advice(query, "place")):
            return self._unlearned(query, k, mode)
        found = self._unlearned(query, max(k, _NUDGED), mode)
        for target in missing([item.uri for item in found], nudges)[:_FETCHED]:
            found += self._best_at(target, query)
        return reranked(found, nudges)[:k]

    def advice(self, query: str, about: About) -> Nudges:
        """What the ratings of similar questions say."""
        if not (query.strip() and about in (lessons := self.lessons()).topics):
            return {}
        return lessons.nudges(lessons.near(self.embedder.embed_query(query)), about)

    def _best_at(self, target: str, query: str) -> list[Evidence]:
        """Within whatever the search is already confined to."""
        for place in dict.fromkeys([target, target.partition("#")[0]]):
            within = replace(self, filters=replace(self.filters, beneath=place))
            if found := [
                item for item in within._unlearned(query, _NUDGED, "auto") if covers(target, item.uri)
            ]:
                return [replace(found[0], score=chance(FLOOR))]
        return []

    def _unlearned(self, query: str, k: int, mode: SearchMode) -> list[Evidence]:
        """If copies of a few passages fill the indexes' lists, it looks deeper."""
        found: list[Evidence] = []
        k = min(k, _ANY_NUMBER)
        for deeper in _DEEPER:
            if not (matches := self.match(query, deeper * max(DEPTH, 2 * k), mode)):
                break
            found = self._search(matches, k, mode)
            if len(found) == k or not any(item.why.duplicates for item in found):
                break
        return found

    def match(self, query: str, depth: int, mode: SearchMode) -> Matches | None:
        if not query.strip() or not (postings := self.postings()):
            return None
        by_vector = mode != "keyword" and self.vectors.size() > 0
        question = Question(parse(query), postings, self.embedder.embed_query(query) if by_vector else None)
        return Matches(question, self.vectors, depth)

    @property
    def size(self) -> int:
        """About how many passages the whole library has."""
        return postings.size if (postings := self.keywords.postings(None)) else 0

    def catch_up(self) -> bool:
        """Bring the indexes up to date, as a search would. False if there is nothing to search."""
        has_vectors = self.vectors.size() > 0
        return self.postings() is not None and has_vectors

    def unknown_names(self, query: str) -> tuple[str, ...]:
        """The names in a query that no passage mentions."""
        return unknown_names(query, self.postings())

    def _search(self, matches: Matches, k: int, mode: SearchMode) -> list[Evidence]:
        shelf = Shelf(self.catalog, self.user, matches.question.query.terms, self.settings.recency_days)
        if mode == "auto":
            ranked = self._auto(matches, shelf)
        else:
            ranked = Ranked(shelf.favouring_recent(self._by_indexes(matches, mode)))
        return [
            replace(
                shelf[passage],
                score=ranked.scores[passage],
                relevance=ranked.logits.get(passage),
                is_part=_is_part(passage, matches.question),
                why=_why(passage, mode, matches, ranked, shelf),
            )
            # Vector search is the textbook yardstick, and is left as it is.
            for passage in shelf.take(ranked.scores, k, collapse=mode != "vector")
        ]

    def postings(self) -> Postings | None:
        with self.catalog.read() as db:
            scope = self.catalog.scopes.of(db, self.user, self.filters)
        return None if scope == frozenset() else self.keywords.postings(scope)

    def _by_indexes(self, matches: Matches, mode: SearchMode) -> Scores:
        if mode == "vector":
            return matches.vector
        if mode == "keyword":
            return matches.quoted if matches.question.query.phrases else matches.keyword
        fused = fuse(matches.keyword, matches.vector, self.settings.fusion)
        lead, last = _QUOTED_LEAD * matches.quoted_share, min(fused.values(), default=0.0)
        return fused | {passage: fused.get(passage, last) + lead for passage in matches.quoted}

    def _auto(self, matches: Matches, shelf: Shelf) -> Ranked:
        question = matches.question
        definitions = defining(question.query, question.postings, self.catalog)
        grading = Grading(question, shelf, matches.signals(self.settings.fusion), definitions)
        if self.settings.reranker != "none":
            if len(definitions) != 1:
                grading.align(self.embedder)
            grading.rerank(self.reranker)
        scores, logits = grading.chances(), grading.logits
        if definitions:
            return Ranked(
                best_first((scores | {each: 1 + scores.get(each, 0) for each in definitions}).items()), logits
            )

        roots = {passage: scores[passage] for passage in shelf.take(scores, ROOTS)}
        chains = Walk(question, self.catalog, self.vectors, matches.named).follow(roots, self.settings.hops)
        # A chain ranks below its root, and lifts only what it explains better than the question does.
        chains = {end: chain for end, chain in chains.items() if chain.chance > scores.get(end, 0)}
        scores |= {end: chain.chance for end, chain in chains.items()}
        return Ranked(_spread(scores, question), logits, chains)


def _spread(scores: Scores, question: Question) -> dict[int, float]:
    """A second passage from one section adds less than the first from another."""
    outlines = question.outlines(scores.keys())
    seen: Counter[int] = Counter()
    spread = []
    for passage, score in best_first(scores.items()).items():
        section = outlines[passage].section
        spread.append((passage, score * REPEAT_KEEPS ** seen[section]))
        seen[section] += 1
    return best_first(spread)


def _is_part(passage: int, question: Question) -> bool:
    """A document's passages are numbered in order."""
    around = question.outlines([passage - 1, passage, passage + 1])
    own = around.pop(passage, None)
    return own is not None and any(other.section == own.section for other in around.values())


def _why(passage: int, mode: SearchMode, matches: Matches, ranked: Ranked, shelf: Shelf) -> Why:
    by_keyword = {} if mode == "vector" else {**matches.keyword, **matches.quoted}
    chain = ranked.chains.get(passage)
    return Why(
        keyword=by_keyword.get(passage),
        vector=matches.vector.get(passage),
        reranker=ranked.logits.get(passage),
        defines=matches.named[passage][1] if mode == "auto" and passage in matches.named else None,
        path=chain.path if chain else (),
        duplicates=tuple(shelf.copies.get(passage, ())),
    )
