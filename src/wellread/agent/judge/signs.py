"""Compares an English claim with the evidence, word by word."""

import heapq
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from wellread.agent.excerpts import Excerpt
from wellread.agent.judge import denials, places
from wellread.agent.judge.phrasing import NAMES, NUMBERS, Word, held, phrasing
from wellread.agent.judge.places import Change
from wellread.agent.judge.premises import cover, section_of, terms_of
from wellread.agent.judge.units import changes_a_unit
from wellread.text.terms import operators

_EXACT_WEIGHT = 2.0
_ASKED_WEIGHT = 0.4  # an answer may echo the question in words that the source does not use
_MOST_COMPARED = 40  # excerpts in which places are compared, which bounds the time
_IRRELEVANT = -2.5  # the reranker's logit for a passage that can hardly answer the question
_PURPOSE = re.compile(r"(?:To|In order to) [^,`]+, ")


@dataclass(frozen=True, slots=True)
class Comparison:
    """Each sign is 0 or empty for a claim that the evidence has word for word.

    A word is lacking if no section that a premise comes from has it.
    """

    premises: tuple[Excerpt, ...]
    invented: bool
    """A number, its unit, an identifier or an operator is lacking."""
    stranger: bool
    """A name is lacking."""
    presumes: bool
    """It takes lacking words from the question, and either adds nothing or cites what does not answer it."""
    novel: float
    """The length of its longest run of lacking words, as a logarithm."""
    uncovered: float
    """The share of its words that the premises do not have."""
    swap: Change
    stray: float
    reversed_in: Excerpt | None
    flip: Change
    denies: bool
    affirms: bool


def compare(claim: str, question: str, evidence: Sequence[Excerpt]) -> Comparison:
    row, asked = phrasing(claim), held(question)
    said = {word.term for word in row}
    restates = said <= asked
    weights = {word.term: _weight(word, frozenset() if restates else asked) for word in row}
    closest = _closest(said, evidence)
    premises = cover(row, weights, asked, closest)
    sections = set(map(section_of, premises))
    drawn_on = [excerpt for excerpt in evidence if section_of(excerpt) in sections]
    lacking = said.difference(*map(terms_of, drawn_on))
    # Otherwise the question's words are taken for another way of putting what the premises say.
    presumes = bool(lacking & asked) and (restates or all(map(_is_irrelevant, premises)))
    own = [word for word in row if presumes or word.term not in lacking & asked]
    answer = row[_echoed(claim, question) :]
    placed = _placed(answer, lacking & asked)
    uncovered = said.difference(*map(terms_of, premises))
    return Comparison(
        tuple(premises),
        invented=not lacking.isdisjoint(_needed(answer, asked)) or _misspells(claim, question, drawn_on),
        stranger=any(word.kind == "name" and word.term in lacking for word in own),
        presumes=presumes,
        novel=math.log1p(_longest_run(own, lacking)),
        uncovered=sum(weight for term, weight in weights.items() if term in uncovered)
        / sum(weights.values()),
        swap=places.strongest(*(places.swapped(placed, kinds, closest) for kinds in (NAMES, NUMBERS))),
        stray=places.strayed(placed, asked, closest),
        reversed_in=places.reversed_roles(row, closest),
        flip=denials.flipped(row, closest),
        denies=denials.denies_alone(row, question, premises),
        affirms=denials.affirms_alone(row, premises),
    )


def _weight(word: Word, asked: frozenset[str]) -> float:
    if word.term in asked and word.kind != "number":
        return _ASKED_WEIGHT
    return _EXACT_WEIGHT if word.is_exact else 1.0


def _closest(said: set[str], evidence: Sequence[Excerpt]) -> list[Excerpt]:
    """Those that share most with the claim, a rare word counting for more, in their own order."""
    shared = [said & terms_of(excerpt) for excerpt in evidence]
    rarity = {term: 1 / sum(term in each for each in shared) for term in set().union(*shared)}
    worth = {
        at: len(each) + sum(rarity[term] for term in sorted(each)) for at, each in enumerate(shared) if each
    }
    return [evidence[at] for at in sorted(heapq.nlargest(_MOST_COMPARED, worth, key=worth.__getitem__))]


def _is_irrelevant(excerpt: Excerpt) -> bool:
    return excerpt.evidence.relevance is not None and excerpt.evidence.relevance < _IRRELEVANT


def _echoed(claim: str, question: str) -> int:
    """How many words an opening "To do what was asked," has. They only say what the answer is for."""
    purpose, asked = phrasing(match[0] if (match := _PURPOSE.match(claim)) else ""), held(question)
    new = [word for word in purpose if word.term not in asked]
    return len(purpose) if 3 * len(new) <= len(purpose) and not any(word.is_exact for word in new) else 0


def _placed(row: Sequence[Word], only_asked: set[str]) -> Sequence[Word]:
    """The words whose places matter. In `mylist.sort`, the first may be the asker's own variable."""
    if places.is_list(row):
        return ()
    variables = {word.term for word, following in pairwise(row) if following.link == "."} & only_asked
    return [word for word in row if word.term not in variables]


def _needed(row: Sequence[Word], asked: frozenset[str]) -> list[str]:
    """An identifier may come from the question. A number may only as part of a name, such as Windows 10."""
    return [
        word.term
        for before, word in zip([None, *row], row, strict=False)
        if word.kind in ("number", "code")
        and not (word.term in asked and (word.kind == "code" or _is_version(before, word)))
    ]


def _misspells(claim: str, question: str, drawn_on: Sequence[Excerpt]) -> bool:
    """What a comparison of words cannot see."""
    sources = [f"{excerpt.evidence.context} {excerpt.text}" for excerpt in drawn_on]
    return changes_a_unit(claim, sources) or any(
        f"`{operator}`" in claim and not any(operator in text for text in (question, *sources))
        for operator in operators(claim)
    )


def _is_version(before: Word | None, number: Word) -> bool:
    return before is not None and before.kind in ("name", "opener") and not number.link


def _longest_run(row: Sequence[Word], lacking: set[str]) -> int:
    runs = groupby(word.term in lacking for word in row)
    return max((len(list(run)) for is_lacking, run in runs if is_lacking), default=0)
