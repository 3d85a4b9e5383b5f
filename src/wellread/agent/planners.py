"""Planners choose what to do next. The loop does it, or refuses."""

from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from wellread.agent import correcting
from wellread.agent.actions import Action, AskClarification, CallTool, Respond, Rework, Say
from wellread.agent.clarifying import rivals
from wellread.agent.consulting import Result
from wellread.agent.conversation import understand
from wellread.agent.dossier import Dossier, side_by_side
from wellread.agent.grading import Grader
from wellread.agent.intents import REPLIES, Intent, intent_of
from wellread.agent.kinds import difficulty_of, kind_of, seeks_a_phrase
from wellread.agent.models import Models
from wellread.agent.parts import questions_in, sides_of
from wellread.agent.scratchpad import Scratchpad
from wellread.core.answers import Answer
from wellread.core.events import Decided, Event, ToolFinished, Understood
from wellread.core.sessions import History, Turn
from wellread.core.settings import Settings
from wellread.text.names import identifiers

Moves = Generator[Action | Event, None, Result]
"""Once a call has been yielded, its result is in the notes. Events tell what the planner did by itself."""

SURE = 0.6  # the confidence from which a correction is not worth its time
HOPELESS = 0.25  # and below which only a strong model's might help
SECTIONS_READ = 2

_NOTHING_TO_REWORK = "There is no earlier answer in this session to put another way. Ask a question first."


class Planner(Protocol):
    def moves(self, notes: Scratchpad) -> Moves[None]: ...


class Plain:
    """Textbook RAG, kept as the yardstick."""

    def moves(self, notes: Scratchpad) -> Moves[None]:
        yield from _results(notes, [CallTool("search", {"query": notes.question, "mode": "vector", "k": 5})])
        yield Respond()


@dataclass(frozen=True, slots=True)
class Auto:
    """Searches only when it must, and again only when the evidence is weak."""

    grader: Grader
    models: Models
    settings: Settings
    history: History
    subject: Callable[[str], str | None]

    def moves(self, notes: Scratchpad) -> Moves[None]:
        intent = intent_of(notes.task.question)
        if intent in REPLIES:
            is_declined = intent == "out of scope"
            yield Decided("route", "no search", "it is out of scope" if is_declined else "it is small talk")
            yield Say(REPLIES[intent], "unknown" if is_declined else "answered")
        elif intent == "rework":
            yield Decided("route", "no search", "it asks for the last answer put another way")
            last = self._last_answer("question", "rework")
            yield Rework(last) if last and last.claims else Say(_NOTHING_TO_REWORK, "unknown")
        else:
            yield from self._understand(notes)
            yield from self._research(notes)

    def _turns(self, *intents: Intent) -> tuple[Turn, ...]:
        """ "Thanks" changes no subject."""
        return tuple(turn for turn in self.history.turns if intent_of(turn.question) in intents)

    def _last_answer(self, *intents: Intent) -> Answer | None:
        return next((turn.answer for turn in reversed(self._turns(*intents))), None)

    def _understand(self, notes: Scratchpad) -> Moves[None]:
        if (turns := self._turns("question")) and not any(isinstance(e, Understood) for e in notes.earlier):
            history, budget = replace(self.history, turns=turns), self.settings.history_tokens
            yield notes.record((yield from understand(notes.question, history, self.models.consult, budget)))

    def _research(self, notes: Scratchpad) -> Moves[None]:
        last = self._last_answer("question")
        may_ask = not (last and last.status == "clarify")
        parts = questions_in(notes.question)
        yield Decided("route", "documents", f"it has {len(parts)} parts" if parts[1:] else "it is a question")
        dossiers: list[Dossier] = []
        for part in parts:
            results = yield from _results(notes, [CallTool("search", {"query": part})])
            dossier = self.grader.dossier(part, results)
            if may_ask and not parts[1:] and not sides_of(part) and (choices := rivals(dossier)):
                yield Decided("evidence", "ask back", f"it fits {len(choices)} things equally well")
                yield AskClarification(choices)
            if not dossiers:
                yield from self._choose_model(notes.question, len(parts), dossier)
            dossiers.append((yield from self._improve(notes, dossier, results)))
        yield Respond(tuple(dossiers))

    def _choose_model(self, question: str, parts: int, dossier: Dossier) -> Moves[None]:
        kind, difficulty = kind_of(question), difficulty_of(question, parts, dossier.follows_hops)
        if kind == "factual" and not difficulty:
            yield from self.models.keep("the question is factual and easy")
        else:
            yield from self.models.escalate(
                f"the question is {kind}" + f", and {difficulty}" * bool(difficulty)
            )

    def _improve(self, notes: Scratchpad, dossier: Dossier, results: list[ToolFinished]) -> Moves[Dossier]:
        if (sides := sides_of(dossier.question)) and not _tells_apart(dossier, sides):
            yield Decided("evidence", "search for each side", "it is a comparison")
            found = yield from _results(
                notes, [CallTool("search", {"query": side, "k": 3}) for side in sides]
            )
            return side_by_side(
                dossier, [self.grader.dossier(side, [its]) for side, its in zip(sides, found, strict=True)]
            )
        if calls := readings(dossier):
            results += yield from _results(notes, calls)
            dossier = self.grader.dossier(dossier.question, results)
        for _ in range(self.settings.corrections):
            if not self._is_worth_correcting(dossier):
                break
            yield Decided("evidence", "look again", dossier.outlook)
            proposed = yield from self._corrections(dossier)
            if not (new := [call for call in proposed if _is_new(call, notes, results)]):
                break
            results += yield from _results(notes, new)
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


def _results(notes: Scratchpad, calls: Iterable[CallTool]) -> Moves[list[ToolFinished]]:
    results: list[ToolFinished] = []
    for call in calls:
        if not notes.result_of(call):
            yield call
        results += filter(None, [notes.result_of(call)])
    return results


def _tells_apart(dossier: Dossier, sides: Sequence[str]) -> bool:
    """A section that has both names in code says how they differ, better than two that have one each."""
    texts = (" ".join(each.text for each in section.excerpts) for section in dossier.sections[:1])
    return any(all(identifiers(side) and side in text for side in sides) for text in texts)


def _is_new(call: CallTool, notes: Scratchpad, results: Sequence[ToolFinished]) -> bool:
    return not any(result is notes.result_of(call) for result in results)


def readings(dossier: Dossier) -> list[CallTool]:
    """Search finds the passage that sounds like the question, and the answer is often in the next."""
    return [
        CallTool("read_section", {"uri": item.uri, "heading": item.heading, "near": item.pin.start})
        for item in (section.evidence for section in dossier.sections[:SECTIONS_READ])
        if item.pin and item.is_part
    ]
