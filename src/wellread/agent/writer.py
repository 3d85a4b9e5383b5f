"""Turns the planner's last move into the answer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wellread.agent import answering, prompts
from wellread.agent.actions import AskClarification, Respond, Rework, Say
from wellread.agent.composing import Composer, Prompt
from wellread.agent.declining import decline, never_mentioned
from wellread.agent.dossier import Dossier
from wellread.agent.draft import Draft
from wellread.agent.excerpts import excerpts
from wellread.agent.grading import Grader
from wellread.agent.reworking import rework
from wellread.core.errors import WellreadError
from wellread.core.events import Event


@dataclass(frozen=True, slots=True)
class Writer:
    draft: Draft
    grader: Grader
    composer: Composer

    def respond(
        self, action: Respond | Rework | Say | AskClarification, truncated: bool = False
    ) -> Iterator[Event]:
        draft = self.draft
        draft.truncated = truncated
        match action:
            case Say(text, status):
                yield draft.say(text)
                yield draft.finish(status)
            case AskClarification(choices):
                listed = "\n".join(f"{n}. {thing}" for n, thing in enumerate(choices, 1))
                yield draft.say(f"Which of these do you mean?\n\n{listed}")
                yield draft.finish("clarify", tuple(choices.values()))
            case Rework(last):
                yield from rework(last, self.composer)
                yield draft.finish("answered")
            case Respond(dossiers):
                self._report_failed_tools()
                is_plain = draft.notes.task.strategy == "plain"
                yield from self._textbook() if is_plain else self._checked(dossiers or [self._all_found()])
                yield draft.finish("answered" if draft.claims else "unknown")

    def _report_failed_tools(self) -> None:
        """ "I don't know" would be untrue when nothing could be searched."""
        notes = self.draft.notes
        if not notes.evidence and (errors := [result.error for result in notes.results if result.error]):
            if not self.composer.budget.exhausted():
                raise WellreadError(errors[0])
            self.draft.truncated = True

    def _checked(self, dossiers: Sequence[Dossier]) -> Iterator[Event]:
        for dossier in dossiers:
            claims = len(self.draft.claims)
            if dossier.sections:
                yield from answering.answer(dossier, self.composer)
            if len(self.draft.claims) == claims:
                yield from decline(self.draft, dossier, self.grader)
                continue
            self.draft.doubt(1 - dossier.confidence)
            if dossier.unknown_names and not self.draft.notes.task.brief:
                yield self.draft.say(never_mentioned(dossier.unknown_names))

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
