"""Catches a claim that has the evidence's words, but not in their places.

A word's place is the words around it. If the evidence has another name or number in that place, and that
fits better than the claim's own does anywhere, the claim has changed it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from wellread.agent.excerpts import Excerpt
from wellread.agent.judge.phrasing import NAMES, NUMBERS, Word, held, phrasing
from wellread.agent.judge.premises import stated, terms_of

# Round figures. The weights in risk.py are fitted to what they give.
_REACH = 6  # words on either side
_FADING = 0.8  # of a neighbour's weight, with each word of distance
_OTHER_SIDE = 0.6  # "A calls B" is not "B calls A", but may be "B is called by A"
_IN_HEADING = 0.6
_DOUBT = 0.5  # added to the weight of a place, so that one or two neighbours do not make a perfect fit
_LISTING = frozenset((",", "and", "or"))

Place = dict[tuple[str, bool], float]
"""The weight of each neighbour, by its term and whether it comes before."""


@dataclass(frozen=True, slots=True)
class Change:
    strength: float = 0.0
    """From 0 to 1: how much better the excerpt fits than anything that agrees with the claim."""
    excerpt: Excerpt | None = None


@dataclass(frozen=True, slots=True)
class Match:
    fit: float
    at: int
    word: Word
    excerpt: Excerpt


def swapped(claim: Sequence[Word], kinds: Sequence[str], evidence: Sequence[Excerpt]) -> Change:
    """A word of these kinds stands where the evidence has another."""
    return strongest(
        *(
            change
            for at, word in enumerate(claim)
            if word.kind in kinds or (word.kind == "opener" and kinds == NAMES and _is_name(word, evidence))
            for change in _replacements(claim, at, kinds, evidence)
        )
    )


def strayed(claim: Sequence[Word], asked: frozenset[str], evidence: Sequence[Excerpt]) -> float:
    """From 0 to 1: how far a name or a number is from its neighbours, where the evidence has those together.

    What the question or a heading names may be put anywhere.
    """
    given = asked.union(*(held(excerpt.evidence.context) for excerpt in evidence))
    gaps = [0.0]
    for at, word in enumerate(claim):
        if word.kind in (*NAMES, *NUMBERS) and word.term not in given:
            place = place_of(claim, at)
            fit = max((match.fit for match in matches(place, evidence, word.term)), default=0.0)
            gaps += [_share(place, held(stated(excerpt))) - fit for excerpt in evidence]
    return max(gaps)


def reversed_roles(claim: Sequence[Word], evidence: Sequence[Excerpt]) -> Excerpt | None:
    """Where the evidence has "B calls A" for the claim's "A calls B", and nowhere the claim's own order."""
    for before, pivot, after in zip(claim, claim[1:], claim[2:], strict=False):
        if pivot.kind == "word" and not {pivot.link, after.link} & _LISTING:
            sides = list(_sides(pivot, after.link, evidence))
            if not any(before.term in left or after.term in right for left, right, _ in sides):
                for left, right, excerpt in sides:
                    if after.term in left and before.term in right:
                        return excerpt
    return None


def is_list(claim: Sequence[Word]) -> bool:
    """Names or numbers side by side, which have no places to be out of."""
    return all(word.kind != "word" for word in claim) and any(word.link in _LISTING for word in claim)


def strongest(*changes: Change) -> Change:
    return max((Change(), *changes), key=lambda change: change.strength)


def place_of(row: Sequence[Word], at: int) -> Place:
    return {
        (row[index].term, index < at): _FADING ** (distance - 1)
        for distance in range(_REACH, 0, -1)
        for index in (at - distance, at + distance)
        if 0 <= index < len(row)
    }


def matches(
    place: Place, evidence: Sequence[Excerpt], term: str, kinds: Sequence[str] = ()
) -> Iterator[Match]:
    """Each word of the evidence that is this term, or of these kinds."""
    for excerpt in evidence:
        for at, word in enumerate(phrasing(stated(excerpt))):
            if word.term == term or word.kind in kinds:
                yield Match(_fit(place, excerpt, at), at, word, excerpt)


def _replacements(
    claim: Sequence[Word], at: int, kinds: Sequence[str], evidence: Sequence[Excerpt]
) -> Iterator[Change]:
    term, place = claim[at].term, place_of(claim, at)
    found = list(matches(place, evidence, term, kinds))
    # A heading names what everything beneath it is about.
    same = [
        match for match in found if match.word.term == term or term in held(match.excerpt.evidence.context)
    ]
    best = max(same, key=lambda match: match.fit, default=None)
    # The order of a list is no claim.
    sides = claim[at + 1 :], claim[:at][::-1]
    listed = {word.term for side in sides for word in takewhile(lambda word: word.kind in kinds, side)}
    names = {word.term for word in claim if word.kind != "word"} - {term}
    to_beat = best.fit if best else 0.0
    for rival in found:
        if rival.fit > to_beat and rival.word.term not in listed and not _is_accounted_for(rival, claim):
            is_owner = (
                best and kinds == NUMBERS and all(_outdoes(rival, match, place, names) for match in same)
            )
            yield Change(1.0 if is_owner else rival.fit - to_beat, rival.excerpt)


def _outdoes(rival: Match, same: Match, place: Place, names: set[str]) -> bool:
    """Whether the rival has all the neighbours that the other has, and the name that says whose it is.

    Rows of a table, and the entries of a manual, differ in little else.
    """
    theirs, ours = ({near for near, _ in place} & terms_of(match.excerpt) for match in (rival, same))
    return bool(ours) and theirs > ours and not names.isdisjoint(theirs - ours)


def _is_name(opener: Word, evidence: Sequence[Excerpt]) -> bool:
    """It is not, if the evidence has it in lower case and never with a capital inside a sentence."""
    kinds = {word.kind for each in evidence for word in phrasing(stated(each)) if word.term == opener.term}
    return "name" in kinds or "word" not in kinds


def _is_accounted_for(rival: Match, claim: Sequence[Word]) -> bool:
    """Whether the claim has this word too, in a place that suits it as well."""
    elsewhere = (place_of(claim, at) for at, word in enumerate(claim) if word.term == rival.word.term)
    return any(_fit(place, rival.excerpt, rival.at) >= rival.fit for place in elsewhere)


def _sides(
    pivot: Word, link: str, evidence: Sequence[Excerpt]
) -> Iterator[tuple[set[str], set[str], Excerpt]]:
    """The two terms before and after each use of this word with the same small words around it."""
    for excerpt in evidence:
        row = phrasing(stated(excerpt))
        for at, (word, following) in enumerate(pairwise(row)):
            if (word.term, word.link, following.link) == (pivot.term, pivot.link, link):
                left, right = row[max(0, at - 2) : at], row[at + 1 : at + 3]
                yield {each.term for each in left}, {each.term for each in right}, excerpt


def _fit(place: Place, excerpt: Excerpt, at: int) -> float:
    there, heading = place_of(phrasing(stated(excerpt)), at), held(excerpt.evidence.context)
    shared = sum(
        max(
            min(weight, there.get((near, before), 0.0)),
            min(weight, there.get((near, not before), 0.0)) * _OTHER_SIDE,
            weight * _IN_HEADING * (near in heading),
        )
        for (near, before), weight in place.items()
    )
    return shared / (sum(place.values()) + _DOUBT)


def _share(place: Place, terms: frozenset[str]) -> float:
    there = sum(weight for (near, _), weight in place.items() if near in terms)
    return there / (sum(place.values()) + _DOUBT)
