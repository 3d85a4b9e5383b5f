"""Decides what the evidence allows: a model's sentences, quotes, or "I don't know"."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from wellread.agent import prompts, quoting
from wellread.agent.actions import AskClarification, Respond, Rework, Say
from wellread.agent.budget import OutOfTokens
from wellread.agent.composing import Composer, Prompt
from wellread.agent.consulting import Steps
from wellread.agent.declining import decline, never_mentioned
from wellread.agent.dossier import Dossier
from wellread.agent.draft import Draft
from wellread.agent.excerpts import excerpts
from wellread.agent.generation import Generation, Sentence
from wellread.agent.grading import Grader
from wellread.agent.kinds import is_a_choice
from wellread.agent.reworking import rework
from wellread.core.errors import OutOfTime, WellreadError
from wellread.core.events import Decided, Event
from wellread.text.language import names_to_find
from wellread.text.terms import key_terms

# Chosen on the tuning halves of hotpotqa and musique, and on the documentation tuning questions.
READER_IS_SURE = -3.0  # the logit from which its few words beat a small model's
WORTH_QUOTING = 0.6  # the confidence needed once the model has failed to make an answer of the evidence
STRONG_DARES = 0.25  # of `min_confidence`, since a strong model can tell a near miss for itself

_CLOSEST = "The closest that the sources come is this:"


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
                yield from self._from_evidence(dossiers)
                yield draft.finish("answered" if draft.claims else "unknown")

    def _from_evidence(self, dossiers: tuple[Dossier, ...]) -> Iterator[Event]:
        notes = self.draft.notes
        if not notes.evidence and (errors := [result.error for result in notes.results if result.error]):
            if not self.composer.budget.exhausted():
                raise WellreadError(errors[0])
            self.draft.truncated = True
        if notes.task.strategy == "plain" and (yield from self._within_budget(self._textbook())):
            if not self.draft.claims:
                yield self.draft.say("I don't know.")
            return
        for dossier in dossiers or [self.grader.dossier(notes.question, notes.results)]:
            claims = len(self.draft.claims)
            yield from self._answer(dossier)
            if len(self.draft.claims) == claims:
                yield from decline(self.draft, dossier, self.grader)
                continue
            self.draft.doubt(1 - dossier.confidence)
            if dossier.unknown_names and not notes.task.brief:
                yield self.draft.say(never_mentioned(dossier.unknown_names))

    def _textbook(self) -> Steps[Generation | None]:
        """The yardstick: whole passages, one model call, nothing held back."""
        notes = self.draft.notes
        if not notes.evidence:
            return None
        quotable = [excerpt for item in notes.evidence for excerpt in excerpts(item)]
        request = prompts.read("brief" if notes.task.brief else "full")
        prompt = Prompt(notes.question, [item.in_context for item in notes.evidence], quotable, request)
        return (yield from self.composer.generate(prompt, "answer"))

    def _answer(self, dossier: Dossier) -> Iterator[Event]:
        task, models = self.draft.notes.task, self.composer.models
        if not dossier.sections:
            return
        if task.strategy == "plain":
            yield from self._quote(dossier)
            return
        needed = self.composer.settings.min_confidence
        is_enough = dossier.confidence >= needed
        dares = models.is_strong and dossier.confidence >= STRONG_DARES * needed
        chance = f"the chance that it answers the question is {dossier.confidence:.0%}"
        yield Decided("evidence", "enough" if is_enough or dares else "not enough", chance)
        if not (is_enough or dares):
            return
        if task.brief and not models.is_strong and _is_read(dossier):
            yield Decided("model", "none", "the reader is sure of the few words that answer")
            yield from self._quote(dossier)
            return
        written = yield from self._within_budget(self.composer.compose(dossier))
        if written and written.has_answered:
            yield from self._supplement(written.kept, dossier)
        elif is_enough and (written is None or (task.brief and dossier.span and not written.declined)):
            yield from self._quote(dossier)
        elif written and not (written.declined and models.is_strong) and _is_worth_quoting(dossier):
            yield Decided("check", "quote instead", "nothing that the model wrote passed its check")
            yield from self._quote(replace(dossier, sections=dossier.sections[:1]), _CLOSEST)

    def _within_budget(self, writing: Steps[Generation | None]) -> Steps[Generation | None]:
        """None if there is no model, or no time or tokens left for one."""
        budget = self.composer.budget
        try:
            if not (reason := budget.exhausted()):
                written = yield from writing
                if written and written.has_answered and written.is_cut_short:
                    self.draft.truncated = True
                    why = budget.exhausted() or "the model failed, or reached answer_tokens"
                    yield Decided("budget", "end the answer early", why)
                return written
        except (OutOfTime, OutOfTokens) as error:
            reason = budget.exhausted() or str(error)
        self.draft.truncated = True
        yield Decided("budget", "answer in quotes", reason)
        return None

    def _supplement(self, said: list[Sentence], dossier: Dossier) -> Iterator[Event]:
        if not self.draft.notes.task.brief and (example := quoting.example_for(said, dossier)):
            yield from quoting.quote(self.draft, [example])
        if sides := quoting.disagreements(said, dossier, self.composer.judge):
            yield from quoting.show_disagreement(self.draft, sides)

    def _quote(self, dossier: Dossier, lead_in: str = "") -> Iterator[Event]:
        is_brief, holder = self.draft.notes.task.brief, quoting.holding_the_span(dossier)
        key = holder or max(dossier.graded, key=lambda item: item.worth).excerpt
        if sides := quoting.disagreements([quoting.as_sentence(key)], dossier, self.composer.judge):
            yield from quoting.show_disagreement(self.draft, sides)
        elif is_brief and holder and dossier.span:
            yield self.draft.claim(dossier.span.text, [holder], "supported")
        else:
            if lead_in and not is_brief:
                yield self.draft.say(lead_in)
            budget = 0 if is_brief else self.composer.settings.evidence_tokens
            yield from quoting.quote(self.draft, quoting.best_runs(dossier.favouring(key), budget))


def _is_worth_quoting(dossier: Dossier) -> bool:
    best = dossier.sections[0]
    names = key_terms(" ".join(names_to_find(dossier.question, best.evidence.text)))
    return dossier.confidence >= WORTH_QUOTING and set(names) <= best.terms


def _is_read(dossier: Dossier) -> bool:
    """The reader points to words, and cannot weigh one thing against another."""
    is_sure = dossier.span is not None and dossier.span.logit >= READER_IS_SURE
    return is_sure and not is_a_choice(dossier.question) and quoting.holding_the_span(dossier) is not None
