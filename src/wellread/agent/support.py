"""Finds the excerpts that bear out a sentence, by its words, numbers and identifiers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from wellread.agent.excerpts import Excerpt
from wellread.text.blocks import without_bullet
from wellread.text.names import named_in
from wellread.text.terms import key_terms, terms, whole_term, words

# Tuned on the "tune" half of benchmarks/questions.jsonl.
MIN_COVERAGE = 0.7  # the share of a sentence's terms that its quotes, or the question, must hold
MAX_QUOTES = 3

_NUMBER = re.compile(r"(?<![A-Za-z_\d.])\d+(?:[.,]\d+)*")
_CODE_SPAN = re.compile(r"`+([^`]+)`+")
# Words that frame an answer and assert nothing.
_FRAMING = frozenset(
    terms(
        """according answer based context document documentation example following here like need provided
        simply text use using way yes"""
    )
)


@dataclass(frozen=True, slots=True)
class Support:
    excerpts: tuple[Excerpt, ...]
    coverage: float
    """From 0 to 1; 0 if it states a number or a name that the evidence does not."""

    @property
    def sufficient(self) -> bool:
        return bool(self.excerpts) and self.coverage >= MIN_COVERAGE


def support_for_sentence(sentence: str, question: str, evidence: Sequence[Excerpt]) -> Support:
    sentence = without_bullet(sentence)
    literals = _literals(sentence)
    wanted = (set(key_terms(sentence)) - _FRAMING) | literals
    asked = set(terms(question))
    # Words from the question are no news, so they count for little in choosing a quote.
    weights = {term: 3.0 if term in literals else 0.25 if term in asked else 1.0 for term in wanted}
    chosen, missing = _cover(weights, evidence)
    if not wanted or (missing & literals) - (asked - _numbers(sentence)):
        return Support(chosen, 0.0)
    news = wanted - asked
    of_all, of_news = 1 - len(missing - asked) / len(wanted), 1 - len(missing & news) / max(1, len(news))
    return Support(chosen, (of_all + of_news) / 2 if news else 1 - len(missing) / len(wanted))


def support_for_code(code: str, question: str, evidence: Sequence[Excerpt]) -> Support:
    """Every word of it must be in the evidence or the question: invented code is worse than none."""
    lines = [line for line in code.splitlines() if not line.lstrip().startswith(("```", "~~~"))]
    wanted = {whole_term(word) for word in words("\n".join(lines))}
    chosen, missing = _cover(dict.fromkeys(wanted, 1.0), evidence)
    return Support(chosen, 0.0 if missing - set(terms(question)) else 1.0)


def _cover(weights: dict[str, float], evidence: Sequence[Excerpt]) -> tuple[tuple[Excerpt, ...], set[str]]:
    """Greedily, the few excerpts that hold most of the terms; and the terms that they lack."""
    held = [
        (excerpt, _terms(excerpt.header + excerpt.text), _terms(excerpt.evidence.context))
        for excerpt in evidence
    ]
    chosen: list[Excerpt] = []
    missing = set(weights)

    def gain(own: set[str], context: set[str]) -> float:
        return sum(weights[term] * (1.0 if term in own else 0.9) for term in missing & (own | context))

    while held and len(chosen) < MAX_QUOTES:
        excerpt, own, context = max(held, key=lambda candidate: gain(*candidate[1:]))
        if gain(own, context) <= (1.0 if chosen else 0.0) - (0.01 if len(missing) < 3 and chosen else 0):
            break
        chosen.append(excerpt)
        missing -= own | context
    return tuple(chosen), missing


def _terms(text: str) -> set[str]:
    return set(terms(text)) | _numbers(text)


def _literals(sentence: str) -> set[str]:
    """What may not be paraphrased: numbers, names, and anything set as code."""
    quoted = [word for span in _CODE_SPAN.findall(sentence) for word in words(span)]
    named = [word for name in named_in(sentence) for word in words(name)]
    return {
        whole_term(part) for word in quoted + named for part in word.split(".") if part[:1].isalpha()
    } | _numbers(sentence)


def _numbers(text: str) -> set[str]:
    return {re.sub(r",(?=\d{3}\b)", "", number) for number in _NUMBER.findall(text)}
