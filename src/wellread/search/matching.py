"""The passages that match a question directly, judged from the indexes alone."""

import math
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest
from itertools import islice

from wellread.core.settings import Fusion
from wellread.search.fusion import Scores, scale
from wellread.search.graph import Title
from wellread.search.question import Question
from wellread.search.signals import Direct
from wellread.store.postings import Outline
from wellread.store.vector_index import VectorIndex
from wellread.text.names import identifiers

# On the tuning sets, titles below this weight were hardly ever what a question meant, and those above mostly.
_COMMONPLACE = 0.5
_IN_PASSING = 0.3
_KEPT = 0.6  # of the depth; on the tuning sets, looking at more of the two lists changed nothing
# A passage with a rare word of the query, such as a serial number, may have any vector at all.
_BEST_BY_KEYWORD = 5
_FARTHEST = -0.75
_SHORTEST = 20  # characters


@dataclass(frozen=True)
class Matches:
    """Each index is asked when its list is first wanted."""

    question: Question
    vectors: VectorIndex
    depth: int

    @cached_property
    def keyword(self) -> Scores:
        return self.question.postings.search(self.question.query.terms, self.depth)

    @cached_property
    def quoted(self) -> Scores:
        """As `keyword`, of the passages that have every quoted phrase."""
        query = self.question.query
        return self.question.postings.search(query.terms, self.depth, query.phrases) if query.phrases else {}

    @cached_property
    def vector(self) -> Scores:
        if self.question.vector is None:
            return {}
        return self.vectors.search(self.question.vector, self.depth, self.question.postings.scope)

    @cached_property
    def named(self) -> dict[int, tuple[float, str]]:
        """The passages that define a name in the question, with its weight and spelling."""
        found: dict[int, tuple[float, str]] = {}
        for title in self.question.titles:
            rarity = (title.weight / len(title.passages) ** 0.25 - _COMMONPLACE) / (1 - _COMMONPLACE)
            weight = math.sqrt(max(rarity, 0)) * (_IN_PASSING if _is_said_in_passing(title) else 1)
            for passage in title.passages if weight else ():
                found[passage] = max(found.get(passage, (0.0, "")), (weight, title.spelling))
        return found

    @cached_property
    def quoted_share(self) -> float:
        """Squared, since a few quoted words in a long question are a title more often than a demand."""
        return self.question.share({term for run in self.question.query.phrases for term in run}) ** 2

    def signals(self, fusion: Fusion) -> dict[int, Direct]:
        others = {*self.keyword, *self.quoted, *self.named} - self.vector.keys()
        by_keyword, by_vector = scale(self.keyword, self.vector, fusion, self._cosines(others))

        def vector(passage: int) -> float:
            return max(by_vector[passage], _FARTHEST)

        listed = sorted({*self.keyword, *self.vector})
        fused = nlargest(int(self.depth * _KEPT), listed, key=lambda each: vector(each) + by_keyword[each])
        found = {*fused, *islice(self.keyword, _BEST_BY_KEYWORD), *self.quoted, *self.named}
        # A document's passages are numbered in order.
        around = {passage + step for passage in found for step in (-1, 0, 1)}
        outlines = self.question.outlines(around)
        return {
            passage: Direct(
                vector=vector(passage),
                keyword=by_keyword[passage],
                coverage=self._coverage(passage, outlines),
                length=math.log(max(outlines[passage].length, _SHORTEST)),
                named=self.named.get(passage, (0.0,))[0],
                quoted=self.quoted_share * (passage in self.quoted),
                opens=outlines[passage].section == passage,
            )
            for passage in sorted(found & outlines.keys())
        }

    def _cosines(self, passages: set[int]) -> dict[int, float]:
        if (vector := self.question.vector) is None:
            return {}
        return {passage: float(row @ vector) for passage, row in self.vectors.rows(list(passages)).items()}

    def _coverage(self, passage: int, outlines: dict[int, Outline]) -> float:
        near = (outlines.get(passage + step) for step in (-1, 0, 1))
        document = outlines[passage].document
        return self.question.share(
            {t for each in near if each and each.document == document for t in each.terms}
        )


def _is_said_in_passing(title: Title) -> bool:
    """Lower-case words and "API key" seldom mean a title, nor an acronym the passage that spells it out."""
    *first, last = title.spelling.split()
    is_ordinary = last.islower() and all(word.islower() or word.isupper() for word in first)
    return (is_ordinary or title.spelling.islower() or title.is_alias) and not identifiers(title.spelling)
