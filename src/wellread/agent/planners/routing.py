"""Decides where a request's answer is, by its words and by how well the documents and the tables fit it."""

from dataclasses import dataclass, field, replace
from typing import Literal

from wellread import calculation
from wellread.agent.actions import CallTool
from wellread.agent.dossier import Dossier
from wellread.agent.parts import questions_in, requests_in
from wellread.agent.planners import signs
from wellread.agent.planners.bearings import Crossing, crossing
from wellread.agent.planners.errands import Errands
from wellread.agent.planners.moves import Moves, result_of
from wellread.core.events import ToolFinished
from wellread.text.terms import key_terms

Place = Literal["documents", "tables", "web", "calculation", "recall", "own tools", "several"]

# Confidences in the documents, and shares of a request's terms. Tuned on benchmarks/tools/tune.
SURE = 0.7
WEAK = 0.35
MOSTLY = 0.6
PARTLY = 0.4


@dataclass(frozen=True, slots=True)
class Route:
    request: str
    place: Place
    reason: str
    call: CallTool | None = None
    """The one that answers it, if its words leave no doubt."""
    crossing: Crossing | None = None
    searched: list[ToolFinished] = field(default_factory=list)
    dossier: Dossier | None = None


@dataclass(frozen=True, slots=True)
class Router:
    errands: Errands

    def routes(self, question: str) -> Moves[list[Route]]:
        """One for each part of the question."""
        tables = self.errands.tables
        if (found := tables and crossing(question, tables)) and found.is_certain:
            return [(yield from self.route(question))]
        parts = questions_in(question)
        if not parts[1:] and (requests := requests_in(question))[1:] and self._has_a_choice(requests):
            routes = yield from self._each(requests)
            if len({each.place for each in routes}) > 1:
                return routes
        routes = yield from self._each(parts)
        if parts[1:] and {each.place for each in routes} == {"tables"}:  # one query can give both
            return [replace(routes[0], request=question)]
        return routes

    def route(self, request: str) -> Moves[Route]:
        if route := self._by_words(request):
            return route
        searched = []
        if self.errands.tools.has("search"):
            searched.append(
                (yield from result_of(self.errands.notes, CallTool("search", {"query": request})))
            )
        dossier = self.errands.grader.dossier(request, searched)
        prose = self.errands.in_prose(request, searched) if self.errands.tables else dossier
        return replace(self._by_fit(request, prose), searched=searched, dossier=dossier)

    def _each(self, parts: list[str]) -> Moves[list[Route]]:
        routes = []
        for part in parts:
            routes.append((yield from self.route(part)))  # noqa: PERF401 (a comprehension cannot yield)
        return routes

    def _has_a_choice(self, requests: list[str]) -> bool:
        has_places = self.errands.tables or self.errands.tools.has("web_search")
        return bool(has_places) or any(map(self._by_words, requests))

    def _by_words(self, request: str) -> Route | None:
        has = self.errands.tools.has
        if (recognised := calculation.recognise(request)) and has(recognised[0]):
            return Route(request, "calculation", "it has all that it needs in it", CallTool(*recognised))
        if has("recall") and signs.is_about_earlier_sessions(request):
            return Route(
                request, "recall", "it is about an earlier session", CallTool("recall", {"topic": request})
            )
        if has("web_search") and signs.is_sent_to_the_web(request):
            return Route(request, "web", "it says to look there")
        return None

    def _by_fit(self, request: str, prose: Dossier | None) -> Route:
        tools, sure = self.errands.tools, prose.confidence if prose else 0.0
        if (sure < SURE or signs.may_be_an_order(request)) and (own := self._own_tool_for(request, sure)):
            return Route(request, "own tools", f"it fits {own}")
        if tools.has("fetch") and (urls := signs.urls_in(request)) and sure < SURE:
            about = " ".join(request.replace(urls[0], "the page").split())
            return Route(
                request, "web", "it names a page", CallTool("fetch", {"url": urls[0], "about": about})
            )
        return (
            self._with_tables(request, prose)
            or self._with_figures(request, prose)
            or self._on_the_web(request, prose)
            or Route(request, "documents", "it is a question")
        )

    def _own_tool_for(self, request: str, sure: float) -> str | None:
        asked = set(key_terms(request))
        for tool in self.errands.tools.own.values():
            name, about = set(key_terms(tool.name.replace("_", " "))), set(key_terms(tool.description))
            if 2 * len(asked & name) + len(asked & (about - name)) >= (2 if sure < WEAK else 3):
                return tool.name
        return None

    def _with_tables(self, request: str, prose: Dossier | None) -> Route | None:
        tables, has_web = self.errands.tables, self.errands.tools.has("web_search")
        sure = prose.confidence if prose else 0.0
        if not tables or (prose and not tables.skim(request).named and sure >= SURE):
            return None
        pick, found = tables.pick(request), crossing(request, tables)
        if found and (found.is_certain or prose or has_web):
            return Route(
                request, "several", f"it has first to find {found.bridge.description}", crossing=found
            )
        fits = pick.share >= (MOSTLY if sure >= WEAK or not pick.is_reckoned else PARTLY) and pick.named
        if fits and not pick.is_self_contained:
            if has_web and signs.is_timely(request):
                return Route(request, "several", "it is about the tables, and about the news")
            if signs.names_a_document(request) and prose:
                return Route(request, "several", "it is about the tables, and about a document")
        if pick.named and pick.is_self_contained and (pick.is_reckoned or pick.mentions or sure < SURE):
            return Route(request, "tables", "they explain all of it")
        if fits and sure < SURE and not (prose and signs.wants_explaining(request)) and not pick.strangers:
            return Route(request, "tables", f"they explain {pick.share:.0%} of it")
        if prose is None and not has_web and (pick.named or pick.mentions):
            return Route(request, "tables", "nothing else was found")
        return None

    def _with_figures(self, request: str, prose: Dossier | None) -> Route | None:
        tools, sure, amounts = (
            self.errands.tools,
            prose.confidence if prose else 0.0,
            signs.amounts_in(request),
        )
        if not (tools.has("calculate") or tools.has("dates") or tools.has("python")) or sure >= SURE:
            return None
        if amounts and signs.asks_for_a_sum(request):
            if (
                signs.is_timely(request)
                or signs.is_faintly_timely(request)
                or signs.names_a_document(request)
            ):
                return Route(request, "several", "it has a sum to do with a figure that it lacks")
            if amounts > 1:
                return Route(request, "calculation", "it has figures, and asks for a sum")
        if sure < WEAK and signs.asks_about_time(request) and amounts:
            return Route(request, "calculation", "it is about dates or times")
        return None

    def _on_the_web(self, request: str, prose: Dossier | None) -> Route | None:
        if not self.errands.tools.has("web_search"):
            return None
        sure, is_ours = prose.confidence if prose else 0.0, signs.is_ours(request)
        if not is_ours and (signs.is_timely(request) or (signs.is_faintly_timely(request) and sure < 0.5)):
            return Route(request, "web", "it is time-sensitive")
        if sure < WEAK and not (is_ours and prose):
            return Route(request, "web", "the documents have little on it")
        return None
