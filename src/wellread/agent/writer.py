"""Turns the planner's last move into the answer."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wellread.agent import answering, prompts, remembering, reporting
from wellread.agent.actions import AskClarification, CallTool, Ending, Respond, Rework, Say
from wellread.agent.composing import Composer, Prompt
from wellread.agent.consulting import Steps
from wellread.agent.declining import decline, never_mentioned
from wellread.agent.dossier import Dossier
from wellread.agent.draft import Draft
from wellread.agent.excerpts import excerpts
from wellread.agent.grading import Grader
from wellread.agent.outcomes import Outcome
from wellread.agent.reworking import rework
from wellread.core.answers import PendingCall
from wellread.core.errors import WellreadError
from wellread.core.events import Event
from wellread.text import writing


@dataclass(frozen=True, slots=True)
class Writer:
    draft: Draft
    grader: Grader
    composer: Composer

    def respond(self, action: Ending) -> Iterator[Event]:
        draft = self.draft
        match action:
            case Say(text, status):
                yield from reporting.deeds(draft)
                yield draft.say(text)
                yield draft.finish(status)
            case AskClarification(choices):
                listed = "\n".join(f"{n}. {thing}" for n, thing in enumerate(choices, 1))
                yield draft.say(f"Which of these do you mean?\n\n{listed}")
                yield draft.finish("clarify", tuple(choices.values()))
            case Rework(last):
                yield from rework(last, self.composer)
                yield draft.finish("answered")
            case Respond() if draft.notes.task.strategy == "plain":
                self._begin(action)
                yield from self._textbook()
                yield draft.finish("answered" if draft.claims else "unknown")
            case Respond(outcomes):
                self._begin(action)
                is_answered = yield from self._with_memories(outcomes or self._all_outcomes())
                yield from self._afterword()
                yield draft.finish("answered" if is_answered else "unknown")

    def ask_approval(self, call: CallTool) -> Iterator[Event]:
        """The arguments are shown exactly, since they are what is approved."""
        draft, arguments = self.draft, json.dumps(call.arguments, indent=2, ensure_ascii=False)
        yield from reporting.deeds(draft)
        shown = "".join(
            each if each.isprintable() or each == "\n" else ascii(each)[1:-1] for each in arguments
        )
        yield draft.say(
            f"{writing.code_span(call.name)} can change things, so it needs your approval to run with:"
        )
        yield draft.say(writing.fence(shown, "json"))
        yield draft.finish("needs_approval", pending=PendingCall(call.name, call.arguments))

    def _begin(self, action: Respond) -> None:
        """ "I don't know" would be untrue when nothing could be searched."""
        self.draft.truncated, results = action.truncated, self.draft.notes.results
        errors = [each.error for each in results if each.error and each.tool_name == "search"]
        if errors and not any(each.evidence for each in results):
            if not self.composer.budget.exhausted():
                raise WellreadError(errors[0])
            self.draft.truncated = True

    def _with_memories(self, outcomes: Sequence[Outcome]) -> Steps[bool]:
        """What the user has told comes first. What the sources say follows, even if it disagrees."""
        yield from remembering.tell(draft := self.draft)
        if not draft.has_text:
            return (yield from self._checked(outcomes))
        if not draft.notes.task.brief and (found := [each for each in outcomes if each.is_found]):
            yield draft.say("From the sources:")
            yield from self._checked(found)
        return True

    def _checked(self, outcomes: Sequence[Outcome]) -> Steps[bool]:
        """Returns whether any part was answered."""
        draft, answered = self.draft, []
        found = [each for each in outcomes if each.is_found and each.result]
        if found and not (self.composer.models.is_small or draft.notes.task.brief):
            yield from reporting.in_words(found, self.composer)
        for outcome in outcomes:
            if outcome.result and outcome.is_found and draft.notes.task.brief and not outcome.is_cut:
                yield from reporting.state_briefly(outcome, draft)
                answered.append(True)
                continue
            for ground in [] if draft.notes.task.brief else list(outcome.chain())[:-1]:
                yield from reporting.state(ground, draft)
            if outcome.dossier:
                answered.append((yield from self._from_text(outcome.dossier)))
            else:
                yield from (reporting.state if outcome.is_found else reporting.cannot_tell)(outcome, draft)
                answered.append(outcome.is_found)
        return any(answered)

    def _from_text(self, dossier: Dossier) -> Steps[bool]:
        claims = len(self.draft.claims)
        if dossier.sections:
            yield from answering.answer(dossier, self.composer)
        if len(self.draft.claims) == claims:
            yield from decline(self.draft, dossier, self.grader)
            return False
        self.draft.doubt(1 - dossier.confidence)
        if dossier.unknown_names and not self.draft.notes.task.brief:
            yield self.draft.say(never_mentioned(dossier.unknown_names))
        return True

    def _afterword(self) -> Iterator[Event]:
        yield from reporting.deeds(self.draft)
        errors = (each.error for each in self.draft.notes.results if each.tool_name == "web_search")
        error = next(filter(None, errors), None)
        if error and not (self.draft.notes.task.brief or self.draft.has_said(error)):
            yield self.draft.say(f"The web could not be searched. {error}")

    def _all_outcomes(self) -> list[Outcome]:
        """When a run is cut short, what tools have worked out is not thrown away."""
        worked = [each for each in self.draft.notes.results if each.values and self.draft.truncated]
        outcomes = [Outcome(each.tool_name, result=each.evidence[0], values=each.values) for each in worked]
        return outcomes or [Outcome(self.draft.notes.question, self._all_found())]

    def _textbook(self) -> Iterator[Event]:
        """The yardstick: whole passages, one model call, nothing held back."""
        notes, composer = self.draft.notes, self.composer
        quotable = [excerpt for item in notes.evidence for excerpt in excerpts(item)]
        request = prompts.read("brief" if notes.task.brief else "full")
        prompt = Prompt(notes.question, [item.in_context for item in notes.evidence], quotable, request)
        if not quotable:
            yield from decline(self.draft, self._all_found(), self.grader)
        elif not (yield from composer.within_budget(composer.generate(prompt, "answer"))):
            yield from answering.quote(self._all_found(), composer)
        elif not self.draft.claims:
            yield self.draft.say("I don't know.")

    def _all_found(self) -> Dossier:
        return self.grader.dossier(self.draft.notes.question, self.draft.notes.results)
