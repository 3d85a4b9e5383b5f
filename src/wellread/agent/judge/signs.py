"""Compares an English claim with the evidence, word by word."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from wellread.agent.excerpts import Excerpt
from wellread.agent.judge.phrasing import Word, held, phrasing
from wellread.agent.judge.places import Change, flipped, swapped
from wellread.agent.judge.premises import cover, section_of, stated, terms_of

_EXACT_WEIGHT = 2.0
_ASKED_WEIGHT = 0.4  # an answer may echo the question in words that the source does not use
_NEAR = 3  # words apart
_RELEVANT = 0.0  # the reranker's logit for a passage that more likely answers the question than not


@dataclass(frozen=True, slots=True)
class Comparison:
    """Each figure is 0 for a claim that the evidence has word for word."""

    premises: tuple[Excerpt, ...]
    invented: bool
    """It has a number or an identifier that the sections drawn on lack."""
    stranger: bool
    """It has a name that those sections and the question lack."""
    novel: float
    """The length of its longest run of words that those sections lack, as a logarithm."""
    uncovered: float
    """The share of its words that the premises lack."""
    rearranged: float
    """The share of its neighbouring words that are nowhere near each other in those sections."""
    swap: Change
    flip: Change


def compare(claim: str, question: str, evidence: Sequence[Excerpt]) -> Comparison:
    row, asked = phrasing(claim), held(question)
    weights = {word.term: _weight(word, asked) for word in row}
    premises = cover(weights, asked, evidence)
    sections = set(map(section_of, premises))
    near = [excerpt for excerpt in evidence if section_of(excerpt) in sections]
    lacking = weights.keys() - {term for excerpt in near for term in terms_of(excerpt)}
    uncovered = weights.keys() - {term for excerpt in premises for term in terms_of(excerpt)}
    if _may_echo(row, asked, premises):
        own = [word for word in row if word.term not in lacking & asked]
    else:
        own, weights = list(row), {term: max(1.0, weight) for term, weight in weights.items()}
    return Comparison(
        tuple(premises),
        invented=any(term in lacking for term in _needed(row, asked)),
        stranger=any(word.kind == "name" and word.term in lacking for word in own),
        novel=math.log1p(_longest_run(own, lacking)),
        uncovered=sum(weights[term] for term in uncovered) / (sum(weights.values()) or 1),
        rearranged=_rearranged(own, near),
        swap=swapped(row, near),
        flip=flipped(row, near),
    )


def _weight(word: Word, asked: frozenset[str]) -> float:
    if word.term in asked and word.kind != "number":
        return _ASKED_WEIGHT
    return _EXACT_WEIGHT if word.is_exact else 1.0


def _may_echo(row: Sequence[Word], asked: frozenset[str], premises: Sequence[Excerpt]) -> bool:
    """Whether the question's words can be taken for another way of putting what the premises say.

    They cannot if the claim adds nothing to them, or if search found the premises to be about something else.
    """
    grades = [excerpt.evidence.relevance for excerpt in premises]
    return any(word.term not in asked for word in row) and any(
        grade is None or grade >= _RELEVANT for grade in grades
    )


def _needed(row: Sequence[Word], asked: frozenset[str]) -> list[str]:
    """An identifier may come from the question. A number may only as part of a name, such as Windows 10."""
    return [
        word.term
        for before, word in zip([None, *row], row, strict=False)
        if word.kind in ("number", "code")
        and not (word.term in asked and (word.kind == "code" or (before and before.kind == "name")))
    ]


def _longest_run(row: Sequence[Word], lacking: set[str]) -> int:
    longest = run = 0
    for word in row:
        run = run + 1 if word.term in lacking else 0
        longest = max(longest, run)
    return longest


def _rearranged(row: Sequence[Word], evidence: Sequence[Excerpt]) -> float:
    apart = [{first.term, second.term} for first, second in pairwise(row)]
    for excerpt in evidence:
        there, heading = [word.term for word in phrasing(stated(excerpt))], held(excerpt.evidence.context)
        for at in range(len(there)):
            window = set(there[at : at + _NEAR + 1])
            apart = [pair for pair in apart if not pair - heading <= window]
    return len(apart) / max(1, len(row))
