"""Catches a claim that has gained or lost a "not"."""

from collections.abc import Sequence

from wellread.agent.excerpts import Excerpt
from wellread.agent.judge.phrasing import Word, phrasing
from wellread.agent.judge.places import Change, matches, place_of, strongest
from wellread.agent.judge.premises import stated

_REACH = 4  # words after a "not"


def flipped(claim: Sequence[Word], evidence: Sequence[Excerpt]) -> Change:
    """One of them denies a word that the other affirms in the same place."""
    changes = []
    for at, word in enumerate(claim):
        if not word.hedged and word.denial <= 2:
            found = list(matches(place_of(claim, at), evidence, word.term))
            agreeing = max((match.fit for match in found if _agrees(match.word, word)), default=0.0)
            changes += [Change(m.fit - agreeing, m.excerpt) for m in found if m.word.denial <= 1]
    return strongest(*changes)


def denies_alone(claim: Sequence[Word], question: str, premises: Sequence[Excerpt]) -> bool:
    """Whether the claim denies something that neither a premise nor the question does, in any words."""
    there = [word for excerpt in premises for word in phrasing(stated(excerpt))]
    denied = {word.term for word in there if word.hedged}
    denied |= {word.term for word in (*there, *phrasing(question)) if 0 < word.denial <= _REACH}
    return any(
        denied.isdisjoint(each.term for each in claim[at : at + _REACH] if each.denial)
        for at, word in enumerate(claim)
        if word.denial == 1
    )


def affirms_alone(claim: Sequence[Word], premises: Sequence[Excerpt]) -> bool:
    """Whether the claim denies nothing, and has a word that the premises only deny."""
    denied = {word.term for each in premises[:1] for word in phrasing(stated(each)) if word.denial in (1, 2)}
    denied -= {word.term for each in premises for word in phrasing(stated(each)) if not word.denial}
    return not any(word.denial or word.hedged for word in claim) and any(
        word.term in denied for word in claim
    )


def _agrees(theirs: Word, ours: Word) -> bool:
    return theirs.hedged or bool(theirs.denial) == bool(ours.denial)
