"""Finds the pages that a topic is about, and reads them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from urllib.parse import urljoin

from wellread.agent import loop
from wellread.agent.actions import CallTool
from wellread.agent.budget import Budget
from wellread.agent.consulting import Steps
from wellread.agent.draft import Draft
from wellread.agent.pieces.material import page_of
from wellread.agent.pieces.topics import Topic
from wellread.agent.tools import Toolbox
from wellread.core.answers import Evidence
from wellread.core.errors import WellreadError
from wellread.core.events import ToolFinished, ToolStarted
from wellread.core.pieces import PieceKind
from wellread.text.inline import links

MOST_PASSAGES = 20  # that a tool gives at once
SECTION_PASSAGES = 5
RANK_DAMPING = 4
AT_LARGE_ROUNDS = 4  # of following links; search cannot tell which pages of a whole manual matter most

_FACETS: dict[PieceKind, tuple[str, ...]] = {
    "tutorial": ("introduction to {}", "{} example"),
    "blog": ("introduction to {}", "why use {}"),
    "report": ("introduction to {}", "limitations of {}"),
    "summary": ("introduction to {}",),
}
_AT_LARGE = ("what is {}", "install {}", "{} main concepts")


@dataclass(frozen=True, slots=True)
class Survey:
    passages: tuple[Evidence, ...]
    found: dict[str, float]
    """For each page, how strongly the searches put it forward."""
    linked: Counter[str]
    """For each page, how many of the others link to it."""
    unknown_names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Researcher:
    draft: Draft
    tools: Toolbox
    budget: Budget

    def search(self, query: str) -> Steps[ToolFinished]:
        return (yield from self._call("search", query=query, k=MOST_PASSAGES))

    def survey(self, topic: Topic, kind: PieceKind, pages: int) -> Steps[Survey]:
        """Search ranks passages, and what explains a thing is often beside them, or where they link to."""
        searches = []
        for query in _queries(topic, kind):
            searches.append((yield from self.search(query)))  # noqa: PERF401
        hits = [item for each in searches for item in each.evidence]
        found, passages = _votes(searches), list(hits)
        read = sorted(found, key=lambda page: -found[page])[:pages]
        passages += yield from self._pages(read, hits)
        for _ in range(1 if topic.core else AT_LARGE_ROUNDS):
            linked = [page for page, n in _linked(passages).most_common() if n > 1 and page not in read][
                :pages
            ]
            passages += yield from self._pages(linked, hits)
            read += linked
        whole = {item.place for item in passages[len(hits) :]}
        for item in (each for result in searches for each in result.evidence[:SECTION_PASSAGES]):
            if item.place not in whole and item.pin and not item.record_id:
                whole.add(item.place)
                where = {"uri": item.uri, "heading": item.heading, "near": item.pin.start}
                passages += (yield from self._call("read_section", **where, k=SECTION_PASSAGES)).evidence
        return Survey(tuple(passages), found, _linked(passages), searches[0].unknown_names)

    def _pages(self, pages: Iterable[str], hits: Sequence[Evidence]) -> Steps[list[Evidence]]:
        records = {page_of(item) for item in hits if item.record_id}
        passages: list[Evidence] = []
        for page in (each for each in pages if each not in records):
            passages += (yield from self._call("read_section", uri=page, k=MOST_PASSAGES)).evidence
        return passages

    def _call(self, name: str, **arguments: object) -> Steps[ToolFinished]:
        """A call that failed is made again when the piece is taken up, and no other is."""
        call, nothing = CallTool(name, arguments), ToolFinished(name, (), 0)
        for started, result in pairwise(self.draft.notes.events):
            if (
                started == ToolStarted(name, arguments)
                and isinstance(result, ToolFinished)
                and not result.error
            ):
                return result
        if name != "search" and not self.tools.has(name):
            return nothing
        if not self.budget.spent():
            yield from loop.call([call], self.draft.notes, self.tools, self.budget)
            if not (result := self.draft.notes.results[-1]).error:
                return result
            if not self.budget.exhausted():
                raise WellreadError(result.error)
        self.draft.truncated = True
        return nothing


def _queries(topic: Topic, kind: PieceKind) -> list[str]:
    facets = (each.format(topic.query) for each in (_FACETS[kind] if topic.core else _AT_LARGE))
    return list(dict.fromkeys([topic.query, *topic.aspects, *facets]))


def _votes(searches: Sequence[ToolFinished]) -> dict[str, float]:
    """A long page has many hits, so each further one counts for half as much."""
    votes: dict[str, float] = defaultdict(float)
    for result in searches:
        seen: Counter[str] = Counter()
        for rank, page in enumerate(map(page_of, result.evidence)):
            votes[page] += 0.5 ** seen[page] / (RANK_DAMPING + rank)
            seen[page] += 1
    return dict(votes)


def _linked(passages: Iterable[Evidence]) -> Counter[str]:
    pairs: dict[tuple[str, str], None] = {}
    for item in passages:
        for link in links(item.markdown):
            with suppress(ValueError):  # not an address
                pairs[page_of(item), urljoin(page_of(item), link.target).partition("#")[0]] = None
    sites = {_site(page) for page, _ in pairs}
    return Counter(target for page, target in pairs if target != page and _site(target) in sites)


def _site(uri: str) -> tuple[str, ...]:
    return tuple(uri.split("/")[:3])
