"""The critic, and the one revision that a part may have."""

from dataclasses import dataclass, replace

from wellread.agent import prompts
from wellread.agent.consulting import Steps
from wellread.agent.excerpts import Excerpt, joined
from wellread.agent.pieces.drafting import Attempt, Brief, Drafter
from wellread.agent.pieces.material import count_words
from wellread.agent.pieces.repeats import Said
from wellread.core.events import Decided
from wellread.llm import Misfit, Schema, parse_reply

TOO_SHORT = 0.6  # of the words asked for
TOO_MUCH_LOST = 0.4  # of the sentences
WORTH_ADDING = 20  # words of the notes
CRITIQUE_TOKENS = 150

_VERDICT: Schema = {
    "type": "object",
    "properties": {"good": {"type": "boolean"}, "advice": {"type": "string"}},
    "required": ["good", "advice"],
    "additionalProperties": False,
}


@dataclass(frozen=True, slots=True)
class Reviser:
    drafter: Drafter
    asks_a_critic: bool

    def written(self, brief: Brief) -> Steps[Attempt]:
        """The counts are those of both drafts."""
        request = self.drafter.request(brief)
        if not (first := (yield from self.drafter.attempt(brief, request, "section"))):
            return Attempt()
        if not (fault := _by_rule(first, brief) or (yield from self._by_model(first, brief))):
            return first
        if self.drafter.commission.models.is_small:
            return (yield from self._filled_in(first, brief, fault))
        yield Decided("check", f"revise {brief.heading}", fault)
        request = prompts.read("section-again").format(request=request, draft=first.text, fault=fault)
        second = (yield from self.drafter.attempt(brief, request, "revise")) or Attempt()
        is_better = count_words(second.text) >= min(count_words(first.text), TOO_SHORT * brief.words)
        return replace(_both(first, second), lines=(second if is_better else first).lines)

    def _filled_in(self, first: Attempt, brief: Brief, fault: str) -> Steps[Attempt]:
        """A small model takes no advice, but can write up the notes that it left out or got wrong."""
        left = _left_out(first, brief)
        words = min(count_words(joined(left)), brief.words - count_words(first.text))
        if words < WORTH_ADDING or not first.lines:  # the same notes would get the same reply
            return first
        yield Decided("check", f"revise {brief.heading}", fault)
        rest = replace(brief, notes=tuple(left), words=words)
        second = (yield from self.drafter.attempt(rest, self.drafter.request(rest), "revise")) or Attempt()
        lines = list(first.lines)
        for line in second.lines:
            at = next((at for at, each in enumerate(lines) if each.position > line.position), len(lines))
            lines.insert(at, line)
        return replace(_both(first, second), lines=tuple(lines))

    def _by_model(self, attempt: Attempt, brief: Brief) -> Steps[str | None]:
        if not self.asks_a_critic:
            return None
        commission = self.drafter.commission
        request = prompts.read("section-critique").format(
            heading=brief.heading,
            notes=brief.prose,
            piece=commission.described,
            manner=commission.manner,
            words=brief.words,
            draft=attempt.text,
        )
        reply = yield from commission.ask("critique", brief.heading, request, CRITIQUE_TOKENS, _VERDICT)
        try:
            verdict = parse_reply(reply or "", _VERDICT)
        except Misfit:
            return None
        return None if verdict["good"] else verdict["advice"] or "It will not do."


def _by_rule(attempt: Attempt, brief: Brief) -> str | None:
    if len(attempt.lost) > TOO_MUCH_LOST * attempt.written:
        return f"The notes do not bear these out: {' '.join(attempt.lost)}"
    if (words := count_words(attempt.text)) < TOO_SHORT * brief.words:
        return f"It has {words} words, and should have about {brief.words}."
    return None


def _left_out(attempt: Attempt, brief: Brief) -> list[Excerpt]:
    used, said = {each.position for each in attempt.lines}, Said().and_also([attempt.text])
    sentences = (each for each in brief.notes if each.kind == "sentence")
    return [each for each in sentences if each.start not in used and not said.has(each.text)]


def _both(first: Attempt, second: Attempt) -> Attempt:
    return Attempt((), first.written + second.written, first.lost + second.lost)
