"""Finds where another document disagrees with the excerpt that a claim rests on.

Most sentences that differ in a figure or a name are about different things, so each test here is a way of
making sure that two are about the same one.
"""

import re
from collections.abc import Sequence

from wellread.agent.excerpts import Excerpt
from wellread.agent.judge.denials import flipped
from wellread.agent.judge.phrasing import NAMES, NUMBERS, Word, held, phrasing
from wellread.agent.judge.places import matches, place_of
from wellread.agent.judge.premises import stated, terms_of
from wellread.encoders import Checker
from wellread.text.terms import terms

# Round figures, checked against the examples in tests/agent/judge/test_disputes.py.
_LEAST_FIT = 0.25
_LEAST_CONTRADICTION = 0.5
_LEAST_SUBJECT = 2  # terms in common
_CONDITIONS = frozenset(("for", "on", "in", "with", "when", "if"))
_OF_TIME = frozenset(terms("default new old current currently now present latest"))
# "It supports MySQL" leaves room for Oracle, and "The default is MySQL" does not.
_ONLY_ONE = re.compile(r"\bthe\b.*\b(?:is|was)\b|\b(?:is|was) the\b|\bdefault", re.IGNORECASE)


def find_disputes(
    claim: str, sources: Sequence[Excerpt], question: str, evidence: Sequence[Excerpt], checker: Checker
) -> list[Excerpt]:
    """At most one from each other document."""
    cited, said, asked = set(map(_document, sources)), held(claim), held(question)
    suspects = [
        (source, other)
        for other in evidence
        if other.kind != "code" and _document(other) not in cited
        for source in sources
        if source.kind != "code" and _disagree(source, other, said, asked)
    ]
    if suspects and checker.suits(claim):
        views = checker.infer([(stated(other), stated(source)) for source, other in suspects])
        suspects = [
            pair
            for pair, view in zip(suspects, views, strict=True)
            if view.contradiction > _LEAST_CONTRADICTION
        ]
    return list({_document(other): other for _, other in reversed(suspects)}.values())[::-1]


def _document(excerpt: Excerpt) -> tuple[str, str | None]:
    return excerpt.evidence.uri.partition("#")[0], excerpt.evidence.record_id


def _disagree(source: Excerpt, other: Excerpt, said: frozenset[str], asked: frozenset[str]) -> bool:
    row, theirs = phrasing(stated(source)), terms_of(other)
    values = [at for at, word in enumerate(row) if _is_value(word, source) and word.term in said - asked]
    named = {word.term for word in phrasing(source.evidence.context)} & (asked | said)
    subject = ({word.term for word in row} & (said | asked) | named) - {row[at].term for at in values}
    if (
        len(subject) < _LEAST_SUBJECT
        or not subject - _OF_TIME <= theirs
        or _defined(source) != _defined(other)
    ):
        return False
    differing = [at for at in values if row[at].term not in held(stated(other))]
    if not differing:
        return flipped(row, [other]).strength >= _LEAST_FIT and not _narrows(other, source, subject, set())
    if any(at - 1 not in differing or row[at].link not in ("", ",") for at in differing[1:]):
        return False  # another year's sales, or another person's age
    rivals = [_rival(row, at, other) for at in differing]
    if None in rivals or any(word.denial for word in (*row, *phrasing(stated(other)))):
        return False
    places = {at for at in rivals if at is not None}
    units = _unit(row, differing[-1]), _unit(phrasing(stated(other)), max(places))
    return (not all(units) or units[0] == units[1]) and not _narrows(other, source, subject, places)


def _rival(row: Sequence[Word], at: int, other: Excerpt) -> int | None:
    """Which of the other's words, if any, is another of the same kind in this word's place."""
    own = {word.term for word in row}
    found = matches(place_of(row, at), [other], "", NUMBERS if row[at].kind in NUMBERS else NAMES)
    best = max((match for match in found if match.word.term not in own), key=lambda m: m.fit, default=None)
    return best.at if best and best.fit >= _LEAST_FIT else None


def _unit(row: Sequence[Word], at: int) -> str:
    """60 seconds and 1 minute agree, so figures are compared only in the same unit."""
    return next((word.term for word in row[at + 1 : at + 2] if row[at].kind in NUMBERS and not word.link), "")


def _is_value(word: Word, source: Excerpt) -> bool:
    return word.kind in ("number", "count") or (word.is_exact and bool(_ONLY_ONE.search(stated(source))))


def _defined(excerpt: Excerpt) -> set[str]:
    """The identifiers in its heading, since "The default is 8" is said of every setting in a manual."""
    heading = excerpt.evidence.heading.rpartition(" > ")[2] or excerpt.evidence.title
    return {word.term for word in phrasing(heading) if word.kind == "code" and "_" in word.term}


def _narrows(other: Excerpt, source: Excerpt, subject: set[str], rivals: set[int]) -> bool:
    """Whether it is about a narrower thing: "the idle timeout", or "the timeout on Windows"."""
    row, known = phrasing(stated(other)), held(source.evidence.in_context) | _OF_TIME
    for at, word in enumerate(row):
        if word.term not in known and not {at - 1, at, at + 1} & rivals:
            qualifies = at + 1 < len(row) and row[at + 1].term in subject
            if qualifies or word.link in _CONDITIONS or word.kind in NAMES:
                return True
    return False
