"""Decides where a request's answer is, by its words and by how well the documents and the tables fit it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from wellread.agent.dossier import Dossier
from wellread.agent.planners import signs
from wellread.agent.planners.bearings import crossing
from wellread.agent.planners.errands import Errands
from wellread.text.terms import key_terms

if TYPE_CHECKING:
    from wellread.sql.picking import Pick
    from wellread.sql.tables import Tables

Place = Literal["documents", "tables", "web", "calculation", "recall", "own tools", "several"]
Reasoned = tuple[Place, str]

# Confidences in the documents, and shares of a request's terms. Tuned on benchmarks/tools/tune*.
CONFIDENT = 0.7
EVEN = 0.5
WEAK = 0.35
MOSTLY = 0.6
SIGN = 0.2  # what each further sign of a query adds to the share


@dataclass(frozen=True, slots=True)
class Placing:
    errands: Errands

    def place(self, request: str, prose: Dossier | None) -> Reasoned:
        """`prose` is what search has found outside the tables."""
        return (
            self._by_figures(request, prose)
            or self._by_description(request, prose)
            or self._by_two_needs(request, prose)
            or self._by_tables(request, prose)
            or self._by_what_it_lacks(request, prose)
            or ("documents", "it is a question")
        )

    def _by_figures(self, request: str, prose: Dossier | None) -> Reasoned | None:
        """A sum that has all its figures in it."""
        tools, tables, sure = self.errands.tools, self.errands.tables, confidence_of(prose)
        if not any(map(tools.has, ("calculate", "dates", "python"))) or signs.needs_a_source(request):
            return None
        amounts, is_summed = signs.amounts_in(request), signs.asks_for_a_sum(request)
        if amounts > 1:
            is_a_sum = (is_summed or (sure < EVEN and signs.may_want_a_figure(request))) and (
                sure < CONFIDENT or signs.is_only_figures(request)
            )
        else:
            is_a_sum = amounts == 1 and (
                signs.is_a_conversion(request) or (sure < WEAK and signs.is_a_riddle(request))
            )
        is_of_time = signs.asks_about_time(request) and (sure < WEAK or signs.has_a_date(request))
        if not (is_a_sum or is_of_time):
            return None
        if tables and (
            (pick := tables.pick(request)).names_a_row
            or (pick.named and pick.share > MOSTLY and not signs.is_a_riddle(request))
        ):
            return None
        return (
            "calculation",
            "it has figures, and asks for a sum" if is_a_sum else "it is about dates or times",
        )

    def _by_two_needs(self, request: str, prose: Dossier | None) -> Reasoned | None:
        tools, sure = self.errands.tools, confidence_of(prose)
        if tools.has("calculate") and signs.has_a_sum_to_do(request):
            is_rated = signs.is_ours(request) and signs.says_to_work_out(request)
            if is_rated or signs.is_timely(request) or (sure < CONFIDENT and not self._fits_tables(request)):
                return "several", "it has a sum to do with a figure that it lacks"
        if tools.has("convert_units") and signs.asks_to_convert(request):
            return "several", "it wants a figure in another unit"
        if tools.has("dates") and signs.has_a_date(request) and signs.asks_for_a_due_date(request):
            return "several", "it wants a date that follows from a document's rule"
        if not tools.has("web_search"):
            return None
        is_inward = signs.is_ours(request) or signs.names_a_document(request)
        if signs.compares(request) and (
            signs.looks_outward(request) or (is_inward and self._names_a_stranger(request, prose))
        ):
            return "several", "it compares something in the library with something outside"
        if (
            signs.is_timely(request)
            and (is_inward or signs.is_priced_today(request))
            and not self._fits_tables(request)
        ):
            return "several", "it is about the library, and time-sensitive"
        return None

    def _names_a_stranger(self, request: str, prose: Dossier | None) -> bool:
        tables, sure = self.errands.tables, confidence_of(prose)
        if sure >= CONFIDENT or self._fits_tables(request):
            return False
        return sure < WEAK or bool(
            tables.pick(request).strangers if tables else prose and prose.unknown_names
        )

    def _fits_tables(self, request: str) -> bool:
        return bool(self.errands.tables and self.errands.tables.pick(request).is_self_contained)

    def _by_description(self, request: str, prose: Dossier | None) -> Reasoned | None:
        tables = self.errands.tables
        found = crossing(request, tables) if tables and _may_be_of_tables(request, prose, tables) else None
        if found and (found.is_certain or prose or self.errands.tools.has("web_search")):
            return "several", f"it has first to find {found.bridge.description}"
        return None

    def _by_tables(self, request: str, prose: Dossier | None) -> Reasoned | None:
        tables, has_web, sure = (
            self.errands.tables,
            self.errands.tools.has("web_search"),
            confidence_of(prose),
        )
        if not (tables and _may_be_of_tables(request, prose, tables)):
            return None
        pick = tables.pick(request)
        if prose is None and not has_web and (pick.relations or pick.is_reckoned):
            return "tables", "nothing else was found"
        if prose and _needs_both(prose, pick):
            return "several", "it is about the tables, and about what a document says"
        is_anchored = pick.is_reckoned or bool(pick.mentions)
        is_outward = signs.looks_outward(request) and pick.share <= MOSTLY
        is_news = has_web and (signs.is_timely(request) or is_outward)
        if has_web and signs.is_timely(request) and pick.names_a_row and pick.named and pick.unexplained:
            return "several", "it is about a row, and time-sensitive"
        if prose and signs.asks_a_meaning(request):
            return None
        if (prose and signs.wants_explaining(request) and not pick.names_a_row) or (
            is_news and not is_anchored
        ):
            return None
        if pick.is_self_contained and (is_anchored or sure < CONFIDENT):
            return "tables", "they explain all of it"
        fit = pick.share + SIGN * (pick.is_reckoned + pick.names_a_row + pick.asks_for_rows)
        fit -= SIGN * (signs.wants_explaining(request) + bool(pick.strangers) + (not pick.named))
        fit -= SIGN * (has_web and signs.is_faintly_timely(request))
        if fit >= max(MOSTLY, sure + SIGN * (not pick.is_reckoned)) and not is_news:
            return "tables", f"they explain {pick.share:.0%} of it"
        return None

    def _by_what_it_lacks(self, request: str, prose: Dossier | None) -> Reasoned | None:
        if not self.errands.tools.has("web_search"):
            return None
        sure, is_ours = confidence_of(prose), signs.is_ours(request)
        held = set().union(*(each.terms for each in prose.sections)) if prose else set()
        lacking = set(key_terms(signs.without_timing(request))) - held
        if signs.is_timely(request) or (
            signs.is_faintly_timely(request) and lacking and sure < CONFIDENT and not is_ours
        ):
            return "web", "it is time-sensitive"
        if signs.looks_outward(request) and not is_ours:
            return "web", "it is about the world outside"
        is_inward = is_ours or signs.names_a_document(request) or signs.is_personal(request)
        if sure < WEAK and lacking and not (prose and is_inward and not prose.unknown_names):
            return "web", "the documents have little on it"
        return None


def confidence_of(prose: Dossier | None) -> float:
    return prose.confidence if prose else 0.0


def _may_be_of_tables(request: str, prose: Dossier | None, tables: "Tables") -> bool:
    """No row is read for a question that the documents answer, and that names no column."""
    return (
        confidence_of(prose) < CONFIDENT
        or bool(tables.skim(request).named)
        or signs.names_a_document(request)
    )


def _needs_both(prose: Dossier, pick: "Pick") -> bool:
    """As when rows are held to a policy, or a policy on shops never names the shop that is asked about."""
    request, has_rows = pick.question, pick.names_a_row or pick.asks_for_rows
    if not pick.unexplained:
        return False
    if signs.names_a_document(request) and (has_rows or (len(pick.named) > 1 and pick.share >= EVEN)):
        return True
    if pick.asks_for_rows and signs.bars_in(request) & pick.unexplained:
        return True
    named = {term for each in pick.mentions if each.names_a_row for term in each.said}
    least = max(2, MOSTLY * len(pick.unexplained))
    return bool(named) and any(
        len(pick.unexplained & each.terms) >= least and not named & each.terms for each in prose.sections[:2]
    )
