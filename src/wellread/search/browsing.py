"""Reads the library by place and by name, where a search goes by likeness."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from wellread.core.answers import Evidence, Hop, Why
from wellread.search.definitions import defining
from wellread.search.graph import Graph
from wellread.search.query import parse
from wellread.search.searcher import Searcher
from wellread.store import nodes, passages
from wellread.text.names import CAPITAL

_IN_MID_SENTENCE = re.compile(rf"(?<=[a-z,] ){CAPITAL}[a-z]\w*(?: {CAPITAL}\w+)?")
_SAMPLED = 200  # passages
_PERVASIVE = 0.04  # the share of them that must have a name for it to be what the library is about


@dataclass(frozen=True, slots=True)
class Browser:
    """It sees what its searcher sees."""

    searcher: Searcher

    def section(self, uri: str, heading: str | None, near: int, k: int) -> list[Evidence]:
        """In order. Of a long section, the `k` passages nearest to the character `near` of its document."""
        with self.searcher.catalog.read() as db:
            starts = passages.in_section(db, uri, heading, self.searcher.user, self.searcher.filters)
        nearest = sorted(starts, key=lambda passage: abs(starts[passage] - near))[:k]
        return list(self._read(sorted(nearest, key=starts.__getitem__)).values())

    def neighbours(self, name: str, k: int) -> list[Evidence]:
        """The passages that define a name, then those that they link to or share the rarest names with."""
        if not (postings := self.searcher.postings()):
            return []
        definitions = defining(parse(name), postings, self.searcher.catalog)[:k]
        whys = dict.fromkeys(definitions, Why(defines=name))
        with self.searcher.catalog.read() as db:
            defined, links = nodes.load(db, definitions), nodes.links_of(db, definitions)
        edges = [
            (edge, node)
            for node in defined.values()
            for edge in Graph(postings).edges(node, links[node.id], ())
        ]
        for edge, node in sorted(edges, key=lambda leaving: -leaving[0].strength):
            hop = Hop(node.section_uri, " > ".join([node.title, *node.headings]), edge.kind, edge.name)
            whys.setdefault(edge.target, Why(path=(hop,)))
        return [replace(item, why=whys[passage]) for passage, item in self._read(list(whys)[:k]).items()]

    def subject(self, question: str) -> str | None:
        """What the part of the library that the question touches is about, as a product's manual is."""
        postings = self.searcher.postings()
        sample = self._read(list(postings.search(parse(question).terms, _SAMPLED)) if postings else [])
        counts = Counter(
            name for item in sample.values() for name in dict.fromkeys(_IN_MID_SENTENCE.findall(item.text))
        )
        return next((name for name, n in counts.most_common(1) if n >= _PERVASIVE * len(sample)), None)

    def _read(self, ids: Sequence[int]) -> dict[int, Evidence]:
        with self.searcher.catalog.read() as db:
            found = passages.as_evidence(db, ids, self.searcher.user)
        return {passage: found[passage] for passage in ids if passage in found}
