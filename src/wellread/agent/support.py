"""Finds the excerpts that bear out a sentence, by its words, numbers and identifiers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from wellread.agent.excerpts import Excerpt
from wellread.agent.segments import Segment
from wellread.text.blocks import opens_fence, without_bullet
from wellread.text.names import named_in
from wellread.text.terms import key_terms, terms, whole_term, words

# Tuned on the "tune" half of benchmarks/questions.jsonl.
MIN_COVERAGE = 0.7  # the share of a sentence's terms, by weight, that its quotes must hold
MAX_QUOTES = 3
_LITERAL_WEIGHT = 2.0
_ASKED_WEIGHT = 0.4  # an answer may echo the question in words that the source does not use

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


def find_support(segment: Segment, question: str, evidence: Sequence[Excerpt]) -> Support:
    """From one section: a sentence stitched together from several is most often an invention."""
    by_section: dict[tuple[str, str], list[Excerpt]] = {}
    for excerpt in evidence:
        by_section.setdefault((excerpt.evidence.uri, excerpt.evidence.heading), []).append(excerpt)
    check = _for_code if segment.is_code else _for_sentence
    found = (check(segment.text, set(terms(question)), section) for section in by_section.values())
    return max(found, key=lambda support: support.coverage, default=Support((), 0.0))


def _for_sentence(sentence: str, asked: set[str], section: Sequence[Excerpt]) -> Support:
    sentence = without_bullet(sentence)
    literals = _literals(sentence)
    weights = {
        term: _LITERAL_WEIGHT if term in literals else _ASKED_WEIGHT if term in asked else 1.0
        for term in (set(key_terms(sentence)) - _FRAMING) | literals
    }
    numbers = _numbers(sentence)
    other_rows = [e for e in section if e.kind == "row" and numbers and not numbers & _numbers(e.text)]
    chosen, missing = _cover(weights, [excerpt for excerpt in section if excerpt not in other_rows])
    invented = (missing & literals) - (asked - numbers)  # a name may come from the question; a number may not
    borrowed = any(missing & _terms(row.text) for row in other_rows)  # one row's subject, another's figure
    if invented or borrowed or not weights:
        return Support(chosen, 0.0)
    return Support(chosen, 1 - sum(weights[term] for term in missing) / sum(weights.values()))


def _for_code(code: str, asked: set[str], section: Sequence[Excerpt]) -> Support:
    """Every word of it must be in the evidence or the question: invented code is worse than none."""
    lines = (line for line in code.splitlines() if not opens_fence(line))
    chosen, missing = _cover(dict.fromkeys(map(whole_term, words("\n".join(lines))), 1.0), section)
    return Support(chosen, 0.0 if missing - asked else 1.0)


def _cover(weights: dict[str, float], section: Sequence[Excerpt]) -> tuple[tuple[Excerpt, ...], set[str]]:
    """Greedily, the few excerpts that hold most of the terms; and what they and their heading lack."""
    held = [(excerpt, _terms(excerpt.header + excerpt.text)) for excerpt in section]
    chosen: list[Excerpt] = []
    missing = set(weights)
    while held and len(chosen) < MAX_QUOTES:
        gains = [sum(weights[term] for term in missing & own) for _, own in held]
        if chosen and max(gains) < 1:
            break
        excerpt, own = held[gains.index(max(gains))]
        chosen.append(excerpt)
        missing -= own | _terms(excerpt.evidence.context)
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
