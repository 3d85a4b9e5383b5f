"""Puts the questions to one library."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from wellread.core.answers import Hit, SearchMode
from wellread.evaluate.labels import Labels, Place
from wellread.evaluate.questions import Question, QuestionSet
from wellread.library import Library
from wellread.metrics import Ranking

_MOST_WIDENINGS = 5  # each doubles the search, which one huge document must not keep up for ever


@dataclass(frozen=True, slots=True)
class Outcome:
    question: Question
    found: tuple[str, ...]
    """The results, as labels would name them."""
    ranking: Ranking
    milliseconds: float


def outcomes(library: Library, mode: SearchMode, asked: QuestionSet, depth: int) -> Iterator[Outcome]:
    """A corpus is judged by document. A user's library is judged by the hits as `search` lists them."""
    by_document = asked.corpus is not None
    k = 2 * depth if by_document else depth
    library.search(asked.questions[0].text, k=k, mode=mode)  # loads the models, outside the timing
    for question in asked.questions:
        started = time.perf_counter()
        hits = library.search(question.text, k=k, mode=mode)
        milliseconds = (time.perf_counter() - started) * 1000
        if by_document:
            hits = _best_of_each(_widening(library, mode, question.text, hits, k), depth)
        labels = Labels(question.grades, ids_only=by_document)
        matches = [frozenset().union(*map(labels.naming, _places(hit))) for hit in hits]
        found = tuple(hit.record_id or hit.uri for hit in hits)
        yield Outcome(question, found, Ranking(matches, question.grades), milliseconds)


def _places(hit: Hit) -> list[Place]:
    """Its near-duplicates count by their URIs, and so not in a corpus, whose labels are ids."""
    return [Place(hit.uri, hit.record_id), *(Place(uri, None) for uri in hit.why.duplicates)]


def _widening(library: Library, mode: SearchMode, query: str, hits: list[Hit], k: int) -> Iterator[Hit]:
    """These hits, then those of ever deeper searches, for as long as more are wanted."""
    yield from hits
    for _ in range(_MOST_WIDENINGS):
        if len(hits) < k:
            return
        k *= 2
        hits = library.search(query, k=k, mode=mode)
        yield from hits


def _best_of_each(hits: Iterable[Hit], documents: int) -> list[Hit]:
    best: dict[str, Hit] = {}
    for hit in hits:
        best.setdefault(hit.record_id or hit.uri, hit)
        if len(best) == documents:
            break
    return list(best.values())
