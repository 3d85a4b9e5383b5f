"""Has a model write the answer, and once more if the first fails its check or its critique."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from wellread.agent import prompts, remembering
from wellread.agent.budget import Budget, OutOfTokens
from wellread.agent.consulting import Steps
from wellread.agent.critique import criticise
from wellread.agent.dossier import Dossier
from wellread.agent.draft import Draft
from wellread.agent.excerpts import Excerpt
from wellread.agent.generation import Generation
from wellread.agent.judge import Judge
from wellread.agent.kinds import kind_of, seeks_a_phrase
from wellread.agent.models import Call, Models
from wellread.agent.packing import MARGIN, as_sources, pack, pack_paragraphs
from wellread.agent.vetting import Vetting
from wellread.core.errors import ModelError, OutOfTime, PromptTooLong
from wellread.core.events import Decided, Purpose
from wellread.core.settings import Settings

BRIEF_TOKENS = 32
BRIEF_SHARE = 0.5  # of `evidence_tokens`; a few words need no code and no surroundings
OPENING_SHARE = 0.5
STRONG_TIMES = 4  # a strong model is not distracted by more evidence, and has more to say


@dataclass(frozen=True, slots=True)
class Prompt:
    question: str
    sources: Sequence[str]
    """Best first."""
    quotable: Sequence[Excerpt]
    request: str


@dataclass(frozen=True, slots=True)
class Composer:
    draft: Draft
    judge: Judge
    models: Models
    budget: Budget
    settings: Settings

    def within_budget(self, writing: Steps[Generation | None]) -> Steps[Generation | None]:
        """None if there is no model, or nothing left for one. Out of steps, only a first part is written."""
        has_begun = bool(self.draft.claims)
        try:
            if not (reason := self.budget.spent() if has_begun else self.budget.exhausted()):
                written = yield from writing
                if written and written.has_answered and written.is_cut_short:
                    self.draft.truncated = True
                    why = self.budget.exhausted() or "the model failed, or reached answer_tokens"
                    yield Decided("budget", "end the answer early", why)
                return written
        except ModelError as error:
            if not (has_begun or isinstance(error, OutOfTime | OutOfTokens)):
                raise
            reason = self.budget.exhausted() or str(error)
        self.draft.truncated = True
        yield Decided("budget", "go on without the model", reason)
        return None

    def compose(self, dossier: Dossier) -> Steps[Generation | None]:
        """None if there is no model."""
        written = yield from self._write(dossier)
        if written is None or written.has_answered or self.budget.spent():
            return written
        if self.models.can_escalate:
            yield from self.models.escalate("the first answer failed its check")
            return (yield from self._write(dossier))
        if written.undoing in ("refusal", "loose") or self._is_brief or self._only_opens(dossier):
            return written
        yield Decided("check", "write again", "the first answer failed its check")
        narrowed = replace(dossier, sections=(dossier.section_meant([text for _, text in written.dropped]),))
        return (yield from self.generate(self._prompt(narrowed, prompts.read("again")), "revise"))

    def generate(
        self, prompt: Prompt, purpose: Purpose, holds_back: bool = False
    ) -> Steps[Generation | None]:
        """A prompt that is too long loses its lowest sources, and never its question."""

        def work(call: Call) -> Steps[Generation]:
            is_held_close = (
                self.models.is_small and self.draft.notes.task.strategy != "plain" and purpose != "rework"
            )
            vetting = Vetting(
                self.judge,
                prompt.question,
                prompt.quotable,
                self._is_brief,
                is_held_close and not self._is_brief,
            )
            has_example = any(each.kind == "code" for each in prompt.quotable)
            writing = Generation(self.draft, vetting, holds_back, stops_at_code=is_held_close and has_example)
            messages = prompts.messages(prompt.question, prompt.sources, prompt.request)
            return writing.run(call, messages, self._answer_tokens)

        while True:
            try:
                return (yield from self.models.attempt(purpose, work))
            except PromptTooLong as error:
                if len(prompt.sources) <= 1:
                    raise
                yield Decided("prompt", "leave out the lowest passage", str(error))
                prompt = replace(prompt, sources=prompt.sources[:-1])

    def _write(self, dossier: Dossier) -> Steps[Generation | None]:
        is_open = self.models.is_strong or kind_of(dossier.question) == "creative"
        prompt = self._prompt(
            dossier, prompts.read("brief" if self._is_brief else "open" if is_open else "full")
        )
        critique = self.settings.critique
        if self._is_brief or critique == "never" or (critique == "auto" and not self.models.is_strong):
            return (yield from self.generate(prompt, "answer"))
        written = yield from self.generate(prompt, "answer", holds_back=True)
        if written and written.has_answered:
            written = yield from self._revised(written, prompt)
            yield from written.release()
        return written

    def _revised(self, written: Generation, prompt: Prompt) -> Steps[Generation]:
        text = " ".join(each.segment.text for each in written.kept)
        fault = yield from criticise(prompt.question, prompt.sources, text, self.models.consult)
        if not fault or self.budget.spent():
            return written
        request = prompts.read("revise").format(answer=text, fault=fault.advice, request=prompt.request)
        revised = None
        with suppress(ModelError):  # the draft will do
            revised = yield from self.generate(replace(prompt, request=request), "revise", holds_back=True)
        if revised and revised.has_answered:
            return revised
        return written if fault.is_relevant else replace(written, kept=[], dropped=[("refusal", text)])

    def _prompt(self, dossier: Dossier, request: str) -> Prompt:
        times = STRONG_TIMES if self.models.is_strong else 1
        budget = int(self.settings.evidence_tokens * times * (BRIEF_SHARE if self._is_brief else 1))
        if self._is_brief or self.models.is_strong:
            runs = pack(dossier.graded, budget, MARGIN * times)
        else:
            share = OPENING_SHARE if self._only_opens(dossier) else 1
            runs = pack_paragraphs(dossier, int(budget * share), dossier.musts)
        quotable = [each for run in runs for each in dossier.section_with(run[0]).excerpts]
        request += "" if self._is_brief else remembering.for_the_model(self.draft.notes)
        return Prompt(dossier.question, as_sources(runs), quotable, request)

    def _only_opens(self, dossier: Dossier) -> bool:
        """Of a method or a reason, a small model writes the first sentence or two, and quotes give the rest.

        So it needs less evidence, which is most of an answer's time, and a second try is not worth that.
        """
        return self.models.is_small and not seeks_a_phrase(dossier.question)

    @property
    def _is_brief(self) -> bool:
        return self.draft.notes.task.brief

    @property
    def _answer_tokens(self) -> int:
        tokens = self.settings.answer_tokens
        return (
            min(BRIEF_TOKENS, tokens)
            if self._is_brief
            else tokens * (STRONG_TIMES if self.models.is_strong else 1)
        )
