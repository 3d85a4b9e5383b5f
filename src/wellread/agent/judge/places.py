"""Catches a claim that has the evidence's words, but not in their places.

A word's place is the words around it. If the evidence has another name or number in that place, or the
same word denied, and that fits better than anything which agrees with the claim, the claim has changed it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wellread.agent.excerpts import Excerpt
from wellread.agent.judge.phrasing import Word, held, phrasing
from wellread.agent.judge.premises import stated

_REACH = 6  # words on either side
_FADING = 0.8  # of a neighbour's weight, with each word of distance
_OTHER_SIDE = 0.6  # "A calls B" is not "B calls A", but may be "B is called by A"
_IN_HEADING = 0.6
_DOUBT = 0.5  # added to the weight of a place, so that one or two neighbours do not make a perfect fit
_RIVALS = {
    "number": ("number", "count"),
    "count": ("number", "count"),
    "name": ("name", "code"),
    "opener": ("name", "code"),
    "code": ("name", "code"),
}


@dataclass(frozen=True, slots=True)
class Change:
    strength: float = 0.0
    """From 0 to 1: how much better the excerpt fits than anything that agrees with the claim."""
    excerpt: Excerpt | None = None


@dataclass(frozen=True, slots=True)
class _Match:
    fit: float
    at: int
    word: Word
    excerpt: Excerpt


def swapped(claim: Sequence[Word], evidence: Sequence[Excerpt]) -> Change:
    """A name or a number stands where the evidence has another."""
    changes = [Change()]
    for at, word in enumerate(claim):
        if word.kind not in _RIVALS:
            continue
        place = _place(claim, at)
        matches = list(_matches(place, evidence, word.term, _RIVALS[word.kind]))
        same = [match.fit for match in matches if match.word.term == word.term]
        # A heading names what everything beneath it is about.
        same += [match.fit for match in matches if word.term in held(match.excerpt.evidence.context)]
        if (
            word.kind == "opener"
            and same
            and all(m.word.kind != "name" for m in matches if m.word.term == word.term)
        ):
            continue
        listed = {each.term for each in claim} if word.kind == "opener" else _listed_with(claim, at)
        rivals = [match for match in matches if match.word.term not in listed]
        changes.append(_change(rivals, same))
    return max(changes, key=lambda change: change.strength)


def flipped(claim: Sequence[Word], evidence: Sequence[Excerpt]) -> Change:
    """The claim denies what the evidence affirms, or affirms what it denies."""
    changes = [Change()]
    for at, word in enumerate(claim):
        if word.hedged or word.denial > 2:
            continue
        matches = list(_matches(_place(claim, at), evidence, word.term))
        agreeing = [m for m in matches if m.word.hedged or bool(m.word.denial) == bool(word.denial)]
        opposed = [m for m in matches if m not in agreeing and m.word.denial <= 1]
        changes.append(_change(opposed, [match.fit for match in agreeing]))
    return max(changes, key=lambda change: change.strength)


def rival_of(row: Sequence[Word], at: int, excerpt: Excerpt, least_fit: float) -> int | None:
    """Which of the excerpt's words, if any, is another of the same kind in this word's place."""
    own = {word.term for word in row}
    matches = _matches(_place(row, at), [excerpt], "", _RIVALS[row[at].kind])
    best = max((m for m in matches if m.word.term not in own), key=lambda match: match.fit, default=None)
    return best.at if best and best.fit >= least_fit else None


def _change(against: Sequence[_Match], agreeing: Sequence[float]) -> Change:
    if not against:
        return Change()
    best = max(against, key=lambda match: match.fit)
    return Change(best.fit - max(agreeing, default=0.0), best.excerpt)


def _listed_with(claim: Sequence[Word], at: int) -> set[str]:
    """The word and the names that adjoin it, since the order of a list or of a name's parts is no claim."""
    found = {claim[at].term}
    for side in (claim[at + 1 :], claim[:at][::-1]):
        for word in side:
            if word.kind not in _RIVALS[claim[at].kind]:
                break
            found.add(word.term)
    return found


def _place(row: Sequence[Word], at: int) -> dict[tuple[str, bool], float]:
    """The weight of each neighbour, by its term and whether it comes before."""
    place: dict[tuple[str, bool], float] = {}
    for distance in range(_REACH, 0, -1):
        for index in (at - distance, at + distance):
            if 0 <= index < len(row):
                place[row[index].term, index < at] = _FADING ** (distance - 1)
    return place


def _matches(
    place: dict[tuple[str, bool], float], evidence: Sequence[Excerpt], term: str, kinds: Sequence[str] = ()
) -> Iterator[_Match]:
    """How well the place fits each word of the evidence that is this term, or of these kinds."""
    total = sum(place.values()) + _DOUBT
    for excerpt in evidence:
        row, heading = phrasing(stated(excerpt)), held(excerpt.evidence.context)
        for at, word in enumerate(row):
            if word.term == term or word.kind in kinds:
                there = _place(row, at)
                fit = sum(
                    max(
                        min(weight, there.get((near, before), 0.0)),
                        min(weight, there.get((near, not before), 0.0)) * _OTHER_SIDE,
                        weight * _IN_HEADING * (near in heading),
                    )
                    for (near, before), weight in place.items()
                )
                yield _Match(fit / total, at, word, excerpt)
