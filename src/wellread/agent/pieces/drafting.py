"""Has a model write the prose for one part, and the judge try each sentence of it."""

import re
from dataclasses import dataclass, replace

from wellread.agent import prompts
from wellread.agent.composing import STRONG_TIMES
from wellread.agent.consulting import Steps
from wellread.agent.excerpts import Excerpt, joined
from wellread.agent.judge import Judge
from wellread.agent.pieces.commission import Commission
from wellread.agent.pieces.lines import Line
from wellread.agent.pieces.material import Part, count_words
from wellread.agent.segments import Segment, Segmenter
from wellread.agent.vetting import Vetting
from wellread.core.events import Purpose
from wellread.text.inline import plain
from wellread.text.tokens import rough_tokens

ROOM = 1.3  # times the tokens of its notes; what SmolLM2-1.7B writes beyond that is invention
SPARE_TOKENS = 30
CONDENSED = 0.7  # the share of its notes' words below which a small model is told how much to write
WORDS_PER_SENTENCE = 20

_HEADING = re.compile(r"#{1,6} |[^\n]+\n(?:=+|-{2,})$|[-*_]{3,}$|\*\*[^*\n]+\*\*:?$")
_ENDED = re.compile(r"[.:!?。！？।؟`][\"'”’)*_]*\s*$")


@dataclass(frozen=True, slots=True)
class Brief:
    heading: str
    part: Part
    notes: tuple[Excerpt, ...]
    """What the model is shown of the part."""
    words: int

    @property
    def prose(self) -> str:
        return joined([each for each in self.notes if each.kind == "sentence"])


@dataclass(frozen=True, slots=True)
class Attempt:
    lines: tuple[Line, ...] = ()
    """The sentences that the sources bear out."""
    written: int = 0
    lost: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return " ".join(each.text for each in self.lines)


@dataclass(frozen=True, slots=True)
class Drafter:
    commission: Commission
    judge: Judge

    def request(self, brief: Brief) -> str:
        commission = self.commission
        if not commission.models.is_small:
            return prompts.read("section").format(
                heading=brief.heading,
                notes=joined(brief.notes),
                piece=commission.described,
                manner=commission.manner,
                words=brief.words,
            )
        # Shown the topic, SmolLM2-1.7B writes about that from memory. Shown code, it copies it, with slips.
        task, rule = "Rewrite the text, sentence by sentence.", "Keep every fact and add nothing."
        if brief.words < CONDENSED * count_words(brief.prose):
            task = f"Shorten the text to its {max(2, brief.words // WORDS_PER_SENTENCE)} main sentences."
            rule = "Add nothing."
        return prompts.read("section-small").format(
            notes=brief.prose, task=task, manner=commission.manner, rule=rule
        )

    def attempt(self, brief: Brief, request: str, purpose: Purpose) -> Steps[Attempt | None]:
        """None if no model wrote anything."""
        commission, is_small = self.commission, self.commission.models.is_small
        tokens = rough_tokens(brief.prose) * brief.words / max(1, count_words(brief.prose))
        tokens = SPARE_TOKENS + tokens * (ROOM if is_small else STRONG_TIMES)
        examples = prompts.examples("section-examples") if is_small else []
        reply = yield from commission.ask(purpose, brief.heading, request, round(tokens), examples=examples)
        if reply is None:
            return None
        sentences = _sentences(reply)
        vetting = Vetting(self.judge, commission.topic, brief.part.excerpts, wants_closeness=is_small)
        lines, lost, is_next = [], [], True
        for sentence in sentences:
            fate, finding = vetting.of(sentence)
            if is_kept := fate == "keep" and finding.verdict == "supported":
                lines.append(Line(sentence.text, finding.excerpts, finding.risk, sentence.gap, is_next))
            elif fate != "keep":  # what asserts nothing is left out too, but the judge did not turn it down
                lost.append(sentence.text)
            is_next = is_kept
        return Attempt(tuple(lines), len(sentences), tuple(lost))


def _sentences(reply: str) -> list[Segment]:
    """The model's own headings, code and links are never used, nor a sentence that it did not finish."""
    segmenter = Segmenter()
    found = [*segmenter.feed(reply), *segmenter.finish(cut_off=False)]
    if found and not _ENDED.search(found[-1].text):
        found.pop()
    return [
        replace(each, text=" ".join(plain(each.text).split()))
        for each in found
        if not (each.is_code or _HEADING.match(each.text) or each.text.startswith("|"))
    ]
