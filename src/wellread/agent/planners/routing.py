"""Parts a request, and gives each part its route."""

from dataclasses import dataclass, field, replace

from wellread import calculation
from wellread.agent.actions import CallTool
from wellread.agent.dossier import Dossier
from wellread.agent.parts import is_one_matter, questions_in, requests_in
from wellread.agent.planners import signs
from wellread.agent.planners.bearings import Crossing, crossing
from wellread.agent.planners.errands import Errands
from wellread.agent.planners.moves import Moves, result_of
from wellread.agent.planners.placing import CONFIDENT, WEAK, Place, Placing, confidence_of
from wellread.core.events import ToolFinished
from wellread.text.terms import key_terms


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
        tables, parts, requests = self.errands.tables, questions_in(question), requests_in(question)
        if tables and (found := crossing(question, tables)) and found.bridge.is_told_first:
            return [(yield from self.route(question))]
        halves = question.split(" and ")
        if not requests[1:] and len(halves) == 2 and signs.is_timely(halves[0]) != signs.is_timely(halves[1]):
            requests = halves if min(len(key_terms(each)) for each in halves) > 2 else requests
        if not parts[1:] and requests[1:] and self._has_a_choice(requests):
            routes = yield from self._each(requests)
            if len({each.place for each in routes}) > 1:
                return routes
        is_whole = bool(parts[1:]) and is_one_matter(question)
        if is_whole and not self._has_a_choice(parts):
            return [(yield from self.route(question))]
        routes = yield from self._each(parts)
        if is_whole and {each.place for each in routes} == {"documents"}:
            return [(yield from self.route(question))]
        if parts[1:] and {each.place for each in routes} == {"tables"}:  # one query can give both
            return [replace(routes[0], request=question)]
        return routes

    def route(self, request: str) -> Moves[Route]:
        if route := self._by_words(request):
            return route
        searched = []
        if self.errands.tools.has("search"):
            search = CallTool("search", {"query": self.errands.grader.matter(request)})
            searched.append((yield from result_of(self.errands.notes, search)))
        dossier = self.errands.grader.dossier(request, searched)
        prose = self.errands.in_prose(request, searched) if self.errands.tables else dossier
        return replace(self._by_fit(request, prose), searched=searched, dossier=dossier)

    def _each(self, parts: list[str]) -> Moves[list[Route]]:
        """ "How many are in stock?" is about the row that an earlier part has named."""
        routes, tables = list[Route](), self.errands.tables
        for part in parts:
            if routes and tables and (own := tables.pick(part)).is_self_contained and not own.mentions:
                rows = [each.value for each in tables.pick(routes[-1].request).mentions if each.names_a_row]
                part = f"{part.rstrip('?')} for {rows[0]}?" if rows and not own.asks_for_rows else part
            routes.append((yield from self.route(part)))
        return routes

    def _has_a_choice(self, requests: list[str]) -> bool:
        has_places = self.errands.tables or self.errands.tools.has("web_search")
        return bool(has_places) or any(map(self._by_words, requests))

    def _by_words(self, request: str) -> Route | None:
        has = self.errands.tools.has
        if (recognised := calculation.recognise(signs.without_courtesies(request))) and has(recognised[0]):
            return Route(request, "calculation", "it has all that it needs in it", CallTool(*recognised))
        if has("recall") and signs.is_about_earlier_sessions(request) and not signs.wants_explaining(request):
            return Route(
                request, "recall", "it is about an earlier session", CallTool("recall", {"topic": request})
            )
        if has("web_search") and signs.is_sent_to_the_web(request):
            return Route(request, "web", "it says to look there")
        return None

    def _by_fit(self, request: str, prose: Dossier | None) -> Route:
        tools, sure = self.errands.tools, confidence_of(prose)
        if (sure < CONFIDENT or signs.may_be_an_order(request)) and (
            own := self._own_tool_for(request, sure)
        ):
            return Route(request, "own tools", f"it fits {own}")
        if tools.has("fetch") and (urls := signs.urls_in(request)) and sure < CONFIDENT:
            about = " ".join(request.replace(urls[0], "the page").split())
            return Route(
                request, "web", "it names a page", CallTool("fetch", {"url": urls[0], "about": about})
            )
        place, reason = Placing(self.errands).place(request, prose)
        found = crossing(request, self.errands.tables) if place == "several" and self.errands.tables else None
        return Route(request, place, reason, crossing=found)

    def _own_tool_for(self, request: str, sure: float) -> str | None:
        asked = set(key_terms(request))
        for tool in self.errands.tools.own.values():
            name, about = set(key_terms(tool.name.replace("_", " "))), set(key_terms(tool.description))
            if 2 * len(asked & name) + len(asked & (about - name)) >= (2 if sure < WEAK else 3):
                return tool.name
        return None
