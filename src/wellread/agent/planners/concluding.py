"""Works out, from the steps that a model chose, which of their outcomes answer and what each rests on."""

from collections.abc import Sequence
from dataclasses import replace

from wellread.agent.dossier import side_by_side
from wellread.agent.outcomes import Outcome
from wellread.agent.planners import coaching
from wellread.agent.planners.errands import Errands
from wellread.text.terms import key_terms, terms, words

ENOUGH = 0.7  # of the question's terms, in the steps that a small model's answer is from


def conclude(outcomes: Sequence[Outcome], errands: Errands) -> tuple[Outcome, ...]:
    """Nothing, if they do not come to an answer."""
    if coaching.is_across(outcomes, errands) is False:
        return ()
    question, found = errands.notes.question, _chained(outcomes, errands.notes.question)
    dossiers = [each.dossier for each in outcomes if each.dossier]
    if dossiers and not any(each.result or (each.grounds and errands.models.is_small) for each in found):
        whole = errands.grader.dossier(question, errands.notes.results)
        hops = [each.dossier for each in found if each.dossier]
        is_lifted = hops and not errands.models.is_small and (hops[1:] or hops[0].question != question)
        return (errands.graded(side_by_side(whole, hops) if is_lifted else whole),)
    asked, kept = set(key_terms(question)), list[Outcome]()
    for outcome in reversed(found):
        is_ground = any(outcome.request == each.request for one in kept for each in one.chain())
        said = _terms(outcome) if outcome.result else set(terms(outcome.gist))
        adds = said & asked - set().union(*map(_terms, kept))
        is_sibling = outcome.result and any(
            outcome.grounds and _roots(outcome) == _roots(each) for each in kept
        )
        if not is_ground and (not kept or is_sibling or len(adds) > (outcome.result is None)):
            kept.insert(0, outcome)
    return tuple(kept) if is_answered(outcomes, errands) or not errands.models.is_small else ()


def unanswered(errands: Errands) -> tuple[Outcome, ...]:
    """What to respond with when the steps have come to nothing. The first hop alone must not pass for it."""
    is_two_hops = coaching.is_across([], errands) is not None
    return (Outcome(errands.notes.question, trouble="My steps did not lead to an answer."),) * is_two_hops


def leaves(outcomes: Sequence[Outcome]) -> tuple[Outcome, ...]:
    """Of a user's own plan, the outcomes that no later one was made from, less misses that it got past."""
    grounds = {each.request for one in outcomes for each in list(one.chain())[:-1]}
    last_found = max((at for at, each in enumerate(outcomes) if each.is_found), default=-1)
    return tuple(
        each
        for at, each in enumerate(outcomes)
        if each.request not in grounds
        and (each.is_found or each.has_failed or each.grounds or at > last_found)
    )


def is_answered(outcomes: Sequence[Outcome], errands: Errands) -> bool:
    """Whether what was found speaks to all of the question. A small model stops after the first hop."""
    found = [each for each in outcomes if each.is_found]
    if (is_across := coaching.is_across(outcomes, errands)) is not None:
        return is_across
    if any(each.result and each.result.kind == "tool" for each in found[-1:]):
        return True  # a sum or a deed has few of the question's words
    asked = set(key_terms(errands.notes.question))
    return bool(found) and len(asked & set().union(*map(_terms, found))) >= ENOUGH * len(asked)


def _chained(outcomes: Sequence[Outcome], question: str) -> list[Outcome]:
    """A request that has a word which the question has not, and an earlier outcome has, rests on that."""
    given, chained = set(terms(question)), list[Outcome]()
    for outcome in (each for each in outcomes if each.is_found):
        new = [word for word in words(outcome.request) if set(key_terms(word)) - given]
        names = [word for word in new if not word.islower()] or new
        grounds = [
            ground if ground.result else replace(ground, values=(max(shared, key=len),))
            for ground in chained
            if (
                shared := [
                    word for word in names if word in words(ground.gist) and word not in ground.request
                ]
            )
        ]
        chained.append(replace(outcome, grounds=outcome.grounds or tuple(grounds)))
    return chained


def _roots(outcome: Outcome) -> list[str]:
    return [each.request for each in outcome.grounds]


def _terms(outcome: Outcome) -> set[str]:
    return set(terms(" ".join(f"{each.request} {each.gist}" for each in outcome.chain())))
