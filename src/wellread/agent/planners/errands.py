"""Carries out one request with one kind of tool, and says what came of it. Every planner works by these."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from wellread.agent.actions import CallTool
from wellread.agent.dossier import Dossier
from wellread.agent.grading import Grader
from wellread.agent.models import Models
from wellread.agent.outcomes import NOTHING_THERE, Outcome
from wellread.agent.planners.bearings import crossing
from wellread.agent.planners.moves import Moves, result_of, results_of
from wellread.agent.planners.querying import Querying
from wellread.agent.planners.research import SURE, readings
from wellread.agent.scratchpad import Scratchpad, is_text
from wellread.agent.tools import Toolbox
from wellread.core.events import ToolFinished
from wellread.core.settings import Settings
from wellread.search.lessons import Nudges
from wellread.store.lessons import About

if TYPE_CHECKING:
    from wellread.sql.tables import Tables

TABLES = "tables"
"""To a planner it is a tool that takes a question. It comes to `find_tables`, a model's SQL, and `sql`."""
PAGES_READ = 2
SENTENCES_READ = 3
WORTH_FOLLOWING = 0.25  # the confidence from which a sentence that names a row is taken to mean it


@dataclass(frozen=True, slots=True)
class Errands:
    notes: Scratchpad
    tools: Toolbox
    tables: "Tables | None"
    grader: Grader
    models: Models
    settings: Settings
    unknown_names: Callable[[str], Sequence[str]]
    """Those in a text that nothing in the library has."""
    advice: Callable[[str, About], Nudges]
    """What the ratings of questions like this one say."""

    def run(self, call: CallTool) -> Moves[Outcome]:
        words = [each for each in call.arguments.values() if isinstance(each, str | int | float)]
        request = " ".join(map(str, words)) or call.name
        if call.name == TABLES and self.tables and list(call.arguments) == ["question"]:
            if (found := crossing(request, self.tables)) and found.is_certain and not found.starts_in_tables:
                return Outcome(request, trouble=f"The tables do not say which is {found.bridge.description}.")
            return (yield from self.query(request))
        result = yield from result_of(self.notes, call)
        if result.error or not result.evidence:
            return Outcome(
                request, trouble=result.error or "Nothing was found.", has_failed=bool(result.error)
            )
        if not is_text(result.evidence[0]):
            trouble = NOTHING_THERE if call.name == "sql" and not result.values else None
            return Outcome(
                request,
                result=result.evidence[0],
                values=result.values,
                trouble=trouble,
                is_cut=result.is_cut,
            )
        asked = call.arguments.get("query") or call.arguments.get("about") or self.notes.question
        return self.graded((yield from self._read_on(str(asked), result)))

    def search(self, query: str) -> Moves[Outcome]:
        return (yield from self.run(CallTool("search", {"query": query})))

    def web(self, query: str) -> Moves[Outcome]:
        return (yield from self.run(CallTool("web_search", {"query": query})))

    def query(self, question: str) -> Moves[Outcome]:
        assert self.tables
        querying = Querying(self.tables, self.models, self.settings.sql_repairs)
        return (yield from querying.answer(self.notes, question))

    def graded(self, dossier: Dossier) -> Outcome:
        is_enough = dossier.confidence >= self.settings.min_confidence
        values = (dossier.span.text,) if dossier.span and dossier.holding_the_span else ()
        return Outcome(
            dossier.question, dossier, None, values, None if is_enough else "Nothing found answers that."
        )

    def in_prose(self, question: str, searched: Sequence[ToolFinished]) -> Dossier | None:
        """Tables are searched as text too. This grades the rest, and is None if there is none."""
        tabular = {each.held.uri for each in self.tables.all} if self.tables else set()
        kept = [
            replace(
                each,
                evidence=tuple(item for item in each.evidence if item.uri.partition("#")[0] not in tabular),
            )
            for each in searched
        ]
        return self.grader.dossier(question, kept) if any(each.evidence for each in kept) else None

    def row_in(self, outcome: Outcome) -> Outcome | None:
        """The outcome with the row that its text names for its value, spelt as the tables spell it."""
        dossier = outcome.dossier
        if not (self.tables and dossier and dossier.confidence >= WORTH_FOLLOWING):
            return None
        given = {each.value for each in self.tables.pick(f"{self.notes.question} {outcome.request}").mentions}
        best = sorted(dossier.graded, key=lambda each: (each.excerpt is not dossier.key, -each.worth))
        for text in (*outcome.values, *(each.excerpt.text for each in best[:SENTENCES_READ])):
            named = [
                each
                for each in self.tables.mentions(text)
                if each.value not in given and each.is_sure and each.names_a_row
            ]
            if named:
                return replace(outcome, values=(named[0].value,), trouble=None)
        return None

    def _read_on(self, asked: str, result: ToolFinished) -> Moves[Dossier]:
        """The rest of a section, or the page behind a snippet."""
        dossier = self.in_prose(asked, [result]) or self.grader.dossier(asked, [result])
        calls = readings(dossier) if self.tools.has("read_section") else []
        is_enough = dossier.confidence >= SURE and (
            dossier.span or not dossier.key.evidence.text.endswith(("…", "..."))
        )
        if result.tool_name == "web_search" and not is_enough and self.tools.has("fetch"):
            pages = (each.evidence.uri for each in dossier.sections[:PAGES_READ])
            calls = [CallTool("fetch", {"url": uri, "about": asked}) for uri in pages]
        more = yield from results_of(self.notes, calls)
        if not any(each.evidence for each in more):
            return dossier
        fetched = {
            item.uri.partition("#")[0] for each in more for item in each.evidence if item.kind == "web"
        }
        snippets = replace(
            result, evidence=tuple(each for each in result.evidence if each.uri not in fetched)
        )
        return self.in_prose(asked, [*more, snippets] if fetched else [result, *more]) or dossier
