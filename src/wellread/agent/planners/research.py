"""Looks further in the documents when the first search has left the evidence weak."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wellread.agent import correcting
from wellread.agent.actions import CallTool
from wellread.agent.dossier import Dossier, side_by_side
from wellread.agent.grading import Grader
from wellread.agent.kinds import seeks_a_phrase
from wellread.agent.models import Models
from wellread.agent.parts import sides_of
from wellread.agent.planners.moves import Moves, results_of
from wellread.agent.rows import unfound_codes
from wellread.agent.scratchpad import Scratchpad
from wellread.core.events import Decided, ToolFinished
from wellread.core.settings import Settings
from wellread.text.names import identifiers

SURE = 0.6  # the confidence from which a correction is not worth its time
HOPELESS = 0.25  # and below which only a strong model's might help
SECTIONS_READ = 2
MOST_CODES = 2


@dataclass(frozen=True, slots=True)
class Research:
    grader: Grader
    models: Models
    settings: Settings
    subject: Callable[[str], str | None]

    def improve(self, notes: Scratchpad, dossier: Dossier, results: list[ToolFinished]) -> Moves[Dossier]:
        if (sides := sides_of(dossier.matter)) and not _tells_apart(dossier, sides):
            yield Decided("evidence", "search for each side", "it is a comparison")
            found = yield from results_of(
                notes, [CallTool("search", {"query": side, "k": 3}) for side in sides]
            )
            return side_by_side(
                dossier, [self.grader.dossier(side, [its]) for side, its in zip(sides, found, strict=True)]
            )
        if calls := readings(dossier):
            results += yield from results_of(notes, calls)
            dossier = self.grader.dossier(dossier.question, results)
        if calls := _row_searches(dossier):
            found = yield from results_of(notes, calls)
            if (with_rows := self.grader.dossier(dossier.question, [*results, *found])).rows:
                dossier, results = with_rows, [*results, *found]
        for _ in range(self.settings.corrections):
            if not self._is_worth_correcting(dossier):
                break
            yield Decided("evidence", "look again", dossier.outlook)
            proposed = yield from self._corrections(dossier)
            if not (new := [call for call in proposed if _is_new(call, notes, results)]):
                break
            results += yield from results_of(notes, new)
            dossier = self._regraded(dossier.question, results)
        return dossier

    def _is_worth_correcting(self, dossier: Dossier) -> bool:
        least = 0.0 if self.models.is_strong or self.models.can_escalate else HOPELESS
        return least <= dossier.confidence < max(SURE, self.settings.min_confidence)

    def _regraded(self, question: str, results: Sequence[ToolFinished]) -> Dossier:
        """Search's ranking says nothing of what was found by name, so that is judged by itself too."""
        lookups = (
            self.grader.dossier(question, [each]) for each in results if each.tool_name == "neighbours"
        )
        good = [each for each in lookups if each.confidence >= self.settings.min_confidence]
        dossier = self.grader.dossier(question, results)
        return side_by_side(dossier, good) if good else dossier

    def _corrections(self, dossier: Dossier) -> Moves[Sequence[CallTool]]:
        yield from self.models.escalate("the evidence is weak")
        if self.models.is_strong:
            return (yield from correcting.rewritten_searches(dossier, self.models.consult))
        if search := correcting.follow_up_search(dossier):
            return [search]
        if seeks_a_phrase(dossier.question) or not any("`" in each.text for each in dossier.excerpts):
            return []  # a small model's guesses are of use only for the names in code
        subject = self.subject(dossier.question)
        return (yield from correcting.guessed_lookups(dossier.question, subject, self.models.consult))


def _tells_apart(dossier: Dossier, sides: Sequence[str]) -> bool:
    """A section that has both names in code says how they differ, better than two that have one each."""
    texts = (" ".join(each.text for each in section.excerpts) for section in dossier.sections[:1])
    return any(all(identifiers(side) and side in text for side in sides) for text in texts)


def _is_new(call: CallTool, notes: Scratchpad, results: Sequence[ToolFinished]) -> bool:
    return not any(result is notes.result_of(call) for result in results)


def _row_searches(dossier: Dossier) -> list[CallTool]:
    """Search gives one passage of a long table, and by likeness any is as good as another."""
    if dossier.rows or dossier.unknown_names or not dossier.sections:
        return []
    codes = unfound_codes(dossier.matter, dossier.sections[0])[:MOST_CODES]
    return [CallTool("search", {"query": code, "mode": "keyword", "k": 2}) for code in codes]


def readings(dossier: Dossier) -> list[CallTool]:
    """Search finds the passage that sounds like the question, and the answer is often in the next."""
    return [
        CallTool("read_section", {"uri": item.uri, "heading": item.heading, "near": item.pin.start})
        for item in (section.evidence for section in dossier.sections[:SECTIONS_READ])
        if item.pin and item.is_part
    ]
