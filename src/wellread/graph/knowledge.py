"""Questions about concepts: what lies around one, between two, and in the library as a whole."""

import difflib
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, pairwise
from typing import TYPE_CHECKING

from wellread.core.arguments import Location, at_least
from wellread.core.errors import NotFound
from wellread.core.graphs import Concept, Connection, Relation, Topic
from wellread.graph.survey import Survey
from wellread.text import concepts

if TYPE_CHECKING:
    import networkx as nx

MOST_PAIRED = 16  # the rarest concepts of a passage; in a long list, being together says little
_DEFINED_WEIGHT = 3  # what a definition mentions is closer to it than what merely stands nearby
_REVERSED: dict[Relation, Relation] = {"mentions": "mentioned by", "links to": "linked from"}

Witnesses = dict[Relation, set[int]]
"""The passages that show each relation between two concepts."""


class KnowledgeGraph:
    """The documents, passages and concepts that one user could see when it was made."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._touching: dict[str, list[int]] = defaultdict(list)
        for position, spot in enumerate(survey.spots):
            for key in spot.mentions | spot.defines:
                self._touching[key].append(position)

    def concept(self, name: str) -> Concept:
        """By its name or an alias, in any case."""
        key = self._find(name)
        spots = [self._survey.spots[position] for position in self._touching[key]]
        return Concept(
            name=self._survey.names[key],
            aliases=tuple(sorted(alias for alias, to in self._survey.aliases.values() if to == key)),
            defined_in=tuple(dict.fromkeys(spot.uri for spot in spots if key in spot.defines)),
            passages=sum(key in spot.mentions for spot in spots),
        )

    def neighbours(self, name: str, *, k: int = 15) -> list[Connection]:
        """The closest first."""
        at_least("k", k, 1)
        key = self._find(name)
        others = sorted(self._relations[key], key=lambda other: (-self._closeness(key, other), other))
        return [self._connection(key, other) for other in others[:k]]

    def path(self, start: str, end: str) -> list[Connection]:
        """The steps from one concept to another, by way of specific ones. Empty if there is no way."""
        import networkx as nx

        ends = self._find(start), self._find(end)
        network: nx.Graph[str] = nx.Graph()
        network.add_nodes_from(ends)
        network.add_edges_from(
            (key, other) for key in sorted(self._relations) for other in sorted(self._relations[key])
        )
        try:
            keys = nx.dijkstra_path(
                network, *ends, weight=lambda a, b, _: 2 + math.log1p(1 / self._closeness(a, b))
            )
        except nx.NetworkXNoPath:
            return []
        return [self._connection(key, other) for key, other in pairwise(keys)]

    def topics(self, *, k: int = 10) -> list[Topic]:
        """Groups of documents that go together, the largest first."""
        from wellread.graph.topics import topics

        at_least("k", k, 1)
        return topics(self._survey)[:k]

    def to_networkx(self) -> "nx.MultiDiGraph[str]":
        """Every node and edge has a `kind`; docs/search.md lists them."""
        from wellread.graph.export import as_networkx

        return as_networkx(self._survey, Counter(pair for _, pair in self._pairs()))

    def export(self, path: Location) -> None:
        """To a `.graphml` file, or as NetworkX's node-link data to a `.json` one."""
        from wellread.graph.export import write

        write(self.to_networkx(), path)

    def _find(self, name: str) -> str:
        key, names = concepts.key(name), self._survey.names
        if key in names:
            return key
        if key in self._survey.aliases:
            return self._survey.aliases[key][1]
        longer = [each for each in names if each.endswith(f".{key}") or f" {key} " in f" {each} "]
        close = sorted(longer, key=lambda each: (-len(self._touching[each]), each))[:5]
        close = close or difflib.get_close_matches(key, names, n=3, cutoff=0.75)
        remedy = (
            f"did you mean {' or '.join(names[each] for each in close)}?"
            if close
            else "`wellread graph` lists some."
        )
        raise NotFound(f"The library has no concept {name!r}; {remedy}")

    def _pairs(self) -> Iterator[tuple[int, tuple[str, str]]]:
        for position, spot in enumerate(self._survey.spots):
            rarest = sorted(spot.mentions, key=lambda key: (len(self._touching[key]), key))[:MOST_PAIRED]
            yield from ((position, pair) for pair in combinations(sorted(rarest), 2))

    @cached_property
    def _relations(self) -> dict[str, dict[str, Witnesses]]:
        found: dict[str, dict[str, Witnesses]] = defaultdict(lambda: defaultdict(dict))

        def relate(key: str, relation: Relation, other: str, witness: int) -> None:
            if key != other:
                found[key][other].setdefault(relation, set()).add(witness)
                found[other][key].setdefault(_REVERSED.get(relation, relation), set()).add(witness)

        spots = self._survey.spots
        for position, spot in enumerate(spots):
            for key in spot.about:
                for other in spot.mentions:
                    relate(key, "mentions", other, position)
                for other in {other for end in spot.links for other in spots[end].about}:
                    relate(key, "links to", other, position)
        for position, (key, other) in self._pairs():
            relate(key, "occurs with", other, position)
        return found

    def _closeness(self, key: str, other: str) -> float:
        """How often they meet, against how often each occurs at all."""
        witnesses = self._relations[key][other]
        meetings = sum(
            len(its) * (1 if how == "occurs with" else _DEFINED_WEIGHT) for how, its in witnesses.items()
        )
        return meetings / math.sqrt((len(self._touching[key]) + 2) * (len(self._touching[other]) + 2))

    def _connection(self, key: str, other: str) -> Connection:
        witnesses = self._relations[key][other]
        relation = min(witnesses, key=lambda how: (how == "occurs with", -len(witnesses[how]), how))
        uri = self._survey.spots[min(witnesses[relation])].uri
        names = self._survey.names
        return Connection(names[key], relation, names[other], uri, len(set().union(*witnesses.values())))
