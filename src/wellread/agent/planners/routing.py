"""Decides where a request's answer is, by its words and by how well the documents and the tables fit it."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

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

if TYPE_CHECKING:
    from wellread.sql.picking import Pick

Place = Literal["documents", "tables", "web", "calculation", "recall", "own tools", "several"]
Reasoned = tuple[Place, str]

# Confidences in the documents, and shares of a request's terms. Tuned on benchmarks/tools/tune.
CONFIDENT = 0.7
EVEN = 0.5
WEAK = 0.35
MOSTLY = 0.6
SIGN = 0.2  # what each further sign of a query adds to the share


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
        if not parts[1:] and requests[1:] and self._has_a_choice(requests):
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
        if (recognised := calculation.recognise(request)) and has(recognised[0]):
            return Route(request, "calculation", "it has all that it needs in it", CallTool(*recognised))
        if has("recall") and signs.is_about_earlier_sessions(request) and not signs.wants_explaining(request):
            return Route(
                request, "recall", "it is about an earlier session", CallTool("recall", {"topic": request})
            )
        if has("web_search") and signs.is_sent_to_the_web(request):
            return Route(request, "web", "it says to look there")
        return None

    def _by_fit(self, request: str, prose: Dossier | None) -> Route:
        tools, sure = self.errands.tools, prose.confidence if prose else 0.0
        if (sure < CONFIDENT or signs.may_be_an_order(request)) and (
            own := self._own_tool_for(request, sure)
        ):
            return Route(request, "own tools", f"it fits {own}")
        if tools.has("fetch") and (urls := signs.urls_in(request)) and sure < CONFIDENT:
            about = " ".join(request.replace(urls[0], "the page").split())
            return Route(
                request, "web", "it names a page", CallTool("fetch", {"url": urls[0], "about": about})
            )
        place, reason = (
            self._by_figures(request, sure)
            or self._by_tables(request, prose)
            or self._by_what_it_lacks(request, prose)
            or ("documents", "it is a question")
        )
        found = crossing(request, self.errands.tables) if place == "several" and self.errands.tables else None
        return Route(request, place, reason, crossing=found)

    def _own_tool_for(self, request: str, sure: float) -> str | None:
        asked = set(key_terms(request))
        for tool in self.errands.tools.own.values():
            name, about = set(key_terms(tool.name.replace("_", " "))), set(key_terms(tool.description))
            if 2 * len(asked & name) + len(asked & (about - name)) >= (2 if sure < WEAK else 3):
                return tool.name
        return None

    def _by_figures(self, request: str, sure: float) -> Reasoned | None:
        """A sum that has all its figures in it."""
        if not any(map(self.errands.tools.has, ("calculate", "dates", "python"))):
            return None
        amounts, tables = signs.amounts_in(request), self.errands.tables
        if signs.is_timely(request) or signs.names_a_document(request) or signs.wants_explaining(request):
            return None
        is_a_sum = signs.asks_for_a_sum(request) and amounts > (2 if sure >= CONFIDENT else 1)
        is_of_time = signs.asks_about_time(request) and (sure < WEAK or signs.has_a_date(request))
        if not (is_a_sum or is_of_time) or (
            tables and ((pick := tables.pick(request)).names_a_row or pick.share > MOSTLY)
        ):
            return None
        return (
            "calculation",
            "it has figures, and asks for a sum" if is_a_sum else "it is about dates or times",
        )

    def _by_tables(self, request: str, prose: Dossier | None) -> Reasoned | None:
        tables, has_web = self.errands.tables, self.errands.tools.has("web_search")
        sure = prose.confidence if prose else 0.0
        if not tables or (
            sure >= CONFIDENT and not (tables.skim(request).named or signs.names_a_document(request))
        ):
            return None
        pick, found = tables.pick(request), crossing(request, tables)
        if found and (found.is_certain or prose or has_web):
            return "several", f"it has first to find {found.bridge.description}"
        if prose is None and not has_web and (pick.relations or pick.is_reckoned):
            return "tables", "nothing else was found"
        if (
            prose
            and signs.wants_explaining(request)
            and not pick.names_a_row
            and not signs.names_a_document(request)
        ):
            return None
        if pick.is_self_contained and (pick.is_reckoned or pick.mentions or sure < CONFIDENT):
            return "tables", "they explain all of it"
        if prose and (pick.names_a_row or pick.asks_for_rows) and signs.names_a_document(request):
            return "several", "it is about the tables, and about a document"
        if prose and pick.names_a_row and _has_the_rest(prose, pick):
            return "several", "the tables have what it names, and the documents what it asks"
        fit = pick.share + SIGN * (pick.is_reckoned + pick.names_a_row + pick.asks_for_rows)
        fit -= SIGN * (signs.wants_explaining(request) + bool(pick.strangers) + (not pick.named))
        is_news = has_web and (
            signs.is_timely(request) or (signs.is_faintly_timely(request) and pick.share <= MOSTLY)
        )
        if fit >= max(MOSTLY, sure + SIGN / 2) and not is_news:
            return "tables", f"they explain {pick.share:.0%} of it"
        return None

    def _by_what_it_lacks(self, request: str, prose: Dossier | None) -> Reasoned | None:
        tools, sure = self.errands.tools, prose.confidence if prose else 0.0
        is_inward = signs.is_ours(request) or signs.names_a_document(request)
        is_timely = signs.is_timely(request) or (signs.is_faintly_timely(request) and sure < EVEN)
        if tools.has("calculate") and signs.has_a_sum_to_do(request) and (is_timely or sure < CONFIDENT):
            return "several", "it has a sum to do with a figure that it lacks"
        if tools.has("convert_units") and signs.asks_to_convert(request):
            return "several", "it wants a figure in another unit"
        if not tools.has("web_search"):
            return None
        if is_timely and not is_inward:
            return "web", "it is time-sensitive"
        if signs.is_timely(request) and (sure < CONFIDENT or signs.names_a_document(request)):
            return "several", "it is about the library, and time-sensitive"
        if sure < WEAK and not (prose and (is_inward or signs.wants_explaining(request))):
            return "web", "the documents have little on it"
        return None


def _has_the_rest(prose: Dossier, pick: "Pick") -> bool:
    """As a policy on shops has, without ever naming the shop."""
    named = {term for each in pick.mentions if each.names_a_row for term in each.said}
    return any(
        len(pick.unexplained & each.terms) >= max(2, MOSTLY * len(pick.unexplained))
        and not named & each.terms
        for each in prose.sections[:2]
    )
