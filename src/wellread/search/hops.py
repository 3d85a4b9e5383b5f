"""Follows the graph from the best passages to those that complete them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from heapq import nlargest

from wellread.core.answers import Hop
from wellread.search.graph import Edge
from wellread.search.question import Question
from wellread.search.signals import ONWARD, Onward, chance, total
from wellread.store import nodes
from wellread.store.catalog import Catalog
from wellread.store.vector_index import VectorIndex

# Tuned on the tuning halves of the multi-hop sets.
ROOTS = 3
BEAM = 2
WORTH_FOLLOWING = 0.2  # the least chance from which a hop is tried
MOST_CANDIDATES = 40  # from one passage, whose vectors are read
KEPT = 4  # of those


@dataclass(frozen=True, slots=True)
class Chain:
    passages: tuple[int, ...]
    chance: float
    """That its last passage is needed: that the one before is, and that it then follows."""
    path: tuple[Hop, ...] = ()


@dataclass(frozen=True, slots=True)
class Step:
    signals: Onward
    hop: Hop


@dataclass(frozen=True, slots=True)
class Walk:
    question: Question
    catalog: Catalog
    vectors: VectorIndex
    named: Mapping[int, tuple[float, str]]
    _edges: dict[int, tuple[nodes.Node, list[Edge]] | None] = field(default_factory=dict)

    def follow(self, roots: Mapping[int, float], hops: int) -> dict[int, Chain]:
        """The likeliest chain to each passage that one leads to. `roots` have their chances."""
        reached: dict[int, Chain] = {}
        chains = [Chain((passage,), its) for passage, its in roots.items()]
        for _ in range(hops):
            longer = (
                new for chain in chains if chain.chance >= WORTH_FOLLOWING for new in self._extend(chain)
            )
            best = {chain.passages[-1]: chain for chain in sorted(longer, key=_chance)}
            reached |= {end: max(chain, reached.get(end, chain), key=_chance) for end, chain in best.items()}
            chains = nlargest(BEAM, best.values(), key=_chance)
        return reached

    def steps(self, chain: tuple[int, ...]) -> dict[int, Step]:
        """Only the passages at the end of an edge are scored."""
        if not (leaving := self._leaving(chain[-1])):
            return {}
        parent, edges = leaving
        outlines = self.question.outlines({*chain, *(edge.target for edge in edges)})
        walked = [outlines[passage] for passage in chain if passage in outlines]
        covered = {term for outline in walked for term in outline.terms}
        sections = {outline.section for outline in walked}

        # Weakest first, so that each target is left with its strongest edge of either sort.
        edges = [
            edge
            for edge in sorted(edges, key=lambda edge: edge.strength)
            if edge.target in outlines and outlines[edge.target].section not in sections
        ]
        sharing = {edge.target: edge for edge in edges if edge.kind == "co-occurrence"}
        defining = {edge.target: edge for edge in edges if edge.kind != "co-occurrence"}
        rough = {
            target: Onward(
                defines=defining[target].strength if target in defining else 0.0,
                shares=sharing[target].strength if target in sharing else 0.0,
                completes=self.question.share(outlines[target].terms - covered),
                near_question=0.0,
                near_parent=0.0,
                from_named=self.named.get(chain[0], (0.0,))[0],
            )
            for target in dict.fromkeys(edge.target for edge in edges)
        }
        kept = nlargest(MOST_CANDIDATES, rough, key=lambda target: total(rough[target], ONWARD))
        near, shown = self._nearness(parent.id, kept), sharing | defining
        return {
            target: Step(rough[target]._replace(**near.get(target, {})), _hop(parent, shown[target]))
            for target in kept
        }

    def _extend(self, chain: Chain) -> Iterator[Chain]:
        steps = self.steps(chain.passages)
        odds = {target: total(step.signals, ONWARD) for target, step in steps.items()}
        for target in nlargest(KEPT, odds, key=odds.__getitem__):
            its = chain.chance * chance(odds[target])
            yield Chain((*chain.passages, target), its, (*chain.path, steps[target].hop))

    def _leaving(self, passage: int) -> tuple[nodes.Node, list[Edge]] | None:
        if passage not in self._edges:
            with self.catalog.read() as db:
                node, links = nodes.load(db, [passage]).get(passage), nodes.links_of(db, [passage])[passage]
            edges = list(self.question.graph.edges(node, links, self.question.names)) if node else []
            self._edges[passage] = (node, edges) if node and edges else None
        return self._edges[passage]

    def _nearness(self, parent: int, targets: list[int]) -> dict[int, dict[str, float]]:
        rows = self.vectors.rows([parent, *targets])
        if (asked := self.question.vector) is None or parent not in rows:
            return {}
        return {
            target: {"near_question": float(row @ asked), "near_parent": float(row @ rows[parent])}
            for target, row in rows.items()
        }


def _hop(parent: nodes.Node, edge: Edge) -> Hop:
    return Hop(parent.section_uri, " > ".join([parent.title, *parent.headings]), edge.kind, edge.name)


def _chance(chain: Chain) -> float:
    return chain.chance
