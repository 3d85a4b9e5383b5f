"""The graph as one search sees it. Edges are looked up from the passage in hand, and none is stored twice."""

import math
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass

from wellread.core.answers import HopKind
from wellread.core.documents import Link
from wellread.store.nodes import Node
from wellread.store.postings import Postings
from wellread.text import concepts
from wellread.text.places import linked_places
from wellread.text.terms import STOP_WORDS, whole_term

MOST_DEFINITIONS = 30  # a title that more passages have is a label, such as "Examples"
MOST_MENTIONS = 100  # a name that more passages mention leads nowhere in particular
MOST_NAMES = 12  # followed from one passage, the rarest first
MOST_LINKS = 24
_PART_OF_A_NAME = 0.5  # of its weight, for one word out of a longer name
_FAINTEST = 0.22  # the least weight of a shared name that is followed


@dataclass(frozen=True, slots=True)
class Title:
    """A name that the library defines, as some text spells it."""

    key: str
    spelling: str
    weight: float
    passages: list[int]
    is_alias: bool


@dataclass(frozen=True, slots=True)
class Edge:
    target: int
    kind: HopKind
    name: str
    strength: float
    """From 0 to 1."""


@dataclass(frozen=True, slots=True)
class Graph:
    postings: Postings

    def weight(self, key: str) -> float:
        """1 for a name that one passage has, 0 for one that all have. A lone word counts in any case."""
        degrees = [self.postings.degree("mentions", key), self.postings.degree("defines", key), 1]
        if " " not in key:
            degrees.append(self.postings.frequency(whole_term(key)))
        return max(0.0, 1 - math.log(max(degrees)) / math.log(self.postings.size + 1))

    def titles_in(self, spans: Mapping[str, str]) -> list[Title]:
        """Among a text's `concepts.spans`. The longest match wins."""
        found = [title for key, spelling in spans.items() if (title := self._title(key, spelling))]
        longest = concepts.longest([title.key for title in found])
        return [title for title in found if title.key in longest]

    def edges(self, node: Node, links: Iterable[Link], known: Container[str]) -> Iterator[Edge]:
        """Where a passage leads, other than by names that are `known` already."""
        own = {concepts.key(name) for name in (*node.document_names, *node.section_names)}
        for title in self.titles_in(concepts.spans(node.text, capitalised=True)):
            if title.key not in known and title.key not in own:
                strength = math.sqrt(title.weight / len(title.passages))
                yield from (Edge(passage, "mention", title.spelling, strength) for passage in title.passages)
        yield from self._shared(node, known)
        yield from self._linked(node, list(links)[:MOST_LINKS])

    def _title(self, key: str, spelling: str) -> Title | None:
        defining = self.postings.along("defines", key, MOST_DEFINITIONS)
        may_be_alias = not defining and concepts.is_distinctive(spelling)
        passages = self.postings.along("aliases", key, MOST_DEFINITIONS) if may_be_alias else defining
        if not passages or STOP_WORDS.issuperset(key.split()):
            return None
        return Title(key, spelling, self.weight(key), passages, may_be_alias)

    def _shared(self, node: Node, known: Container[str]) -> Iterator[Edge]:
        weights = {
            key: self.weight(key) ** 2 * (1 if " " in key or name in node.phrases else _PART_OF_A_NAME)
            for key, name in node.mentions.items()
            if key not in known and self.postings.degree("mentions", key) > 1
        }
        for key in sorted(weights, key=lambda key: (-weights[key], key))[:MOST_NAMES]:
            if weights[key] >= _FAINTEST**2:
                for passage in self.postings.along("mentions", key, MOST_MENTIONS):
                    yield Edge(passage, "co-occurrence", node.mentions[key], weights[key])

    def _linked(self, node: Node, links: list[Link]) -> Iterator[Edge]:
        for link in links:
            ends = (
                self.postings.along("place", place, MOST_DEFINITIONS)
                for place in linked_places(node.uri, link.target)
            )
            for passage in next(filter(None, ends), []):
                yield Edge(passage, "link", link.label, 1 / math.sqrt(len(links) + 1))
