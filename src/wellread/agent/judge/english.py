"""Judges an English claim by English evidence: by its words first, and then with the checker."""

import re
from collections.abc import Sequence

from wellread.agent.excerpts import Excerpt
from wellread.agent.judge.findings import BASELESS, NOTHING_ASSERTED, Finding
from wellread.agent.judge.phrasing import evened, held, phrasing
from wellread.agent.judge.places import strongest
from wellread.agent.judge.premises import about_its_subject, premise, section_of, stated
from wellread.agent.judge.risk import WITH_CHECKER, WORDS_ALONE, risk_of
from wellread.agent.judge.signs import Comparison, compare
from wellread.encoders import Checker, Inference
from wellread.text.terms import folded, words

_LONGEST_PHRASE = 8  # words
_LONGEST_BRIEF = 5
_LONGEST_NAME = 3  # words that are all small ones
_VERB = re.compile(r"\b(?:is|are|was|were|has|have|had|can|will|must|should|does|do|did|not)\b|n['’]t\b")
_PLAINLY_CHANGED = 0.25  # the strength from which a change names the excerpt that contradicts the claim
_LIKELY = 0.5
# Past these, two in three of SmolLM2-1.7B's answers to the documentation tuning questions lacked the fact.
_SLIGHT = 0.1
_STRAYING = 0.25


def judge_english(
    claim: str, question: str, evidence: Sequence[Excerpt], checker: Checker, *, is_item: bool
) -> Finding:
    """An item of a list or a table may be short without being a brief answer."""
    if not phrasing(claim):
        return _small_words(claim, question, evidence)
    evidence = about_its_subject(claim, evidence)
    found = compare(claim, question, evidence)
    if refusal := refused(found):
        return refusal
    if not is_item and _lacks_a_word(claim, found):
        return Finding("unsupported", max(_LIKELY, found.uncovered), ())
    inference = infer(claim, found, evidence, checker)
    weights = WITH_CHECKER if inference else WORDS_ALONE
    risk = risk_of(weights, found, inference)
    is_denied = inference is not None and inference.contradiction > _LIKELY
    against = _against(found) or (found.premises if is_denied else ())
    if against and risk.changing > max(risk.adding, _LIKELY):
        return Finding("contradicted", risk.either, against)
    if presumed(found, inference):
        return Finding("unsupported", max(risk.either, _LIKELY), ())
    if risk.either >= weights.limit:
        return Finding("unsupported", risk.either, ())
    return Finding("supported", risk.either, found.premises, _is_loose(found, inference))


def _is_loose(found: Comparison, inference: Inference | None) -> bool:
    is_stitched = len(set(map(section_of, found.premises))) > 1
    if found.uncovered > _STRAYING or (is_stitched and not (inference and inference.entailment > _LIKELY)):
        return True
    return inference is not None and inference.contradiction > _SLIGHT


def refused(found: Comparison) -> Finding | None:
    """What no weighing can save."""
    if found.reversed_in:
        return Finding("contradicted", 1.0, (found.reversed_in,))
    if found.invented and (against := _against(found)):
        return Finding("contradicted", 1.0, against)
    return BASELESS if found.invented or not found.premises else None


def _lacks_a_word(claim: str, found: Comparison) -> bool:
    """With no verb to carry a rewording, a brief answer has only its words to stand on."""
    return found.novel > 0 and len(claim.split()) <= _LONGEST_BRIEF and _is_phrase(claim, found.premises)


def presumed(found: Comparison, inference: Inference | None) -> bool:
    """Only the checker can save a claim that states as a fact what the question asked."""
    return found.presumes and not (inference and inference.entailment > _LIKELY)


def infer(claim: str, found: Comparison, evidence: Sequence[Excerpt], checker: Checker) -> Inference | None:
    """None where the checker has no part. Being easily distracted, it also reads the best premise alone."""
    if not checker.suits(claim) or (_is_phrase(claim, found.premises) and not found.uncovered):
        return None
    premises = dict.fromkeys(premise(each, evidence) for each in (found.premises, found.premises[:1]))
    views = checker.infer([(evened(each), evened(claim).replace("`", "")) for each in premises])
    return Inference(max(view.entailment for view in views), views[0].contradiction)


def _against(found: Comparison) -> tuple[Excerpt, ...]:
    change = strongest(found.swap, found.flip)
    return (change.excerpt,) if change.excerpt and change.strength >= _PLAINLY_CHANGED else ()


def _is_phrase(claim: str, premises: Sequence[Excerpt]) -> bool:
    """A few words that state nothing by themselves, as a brief answer's do, or that are simply quoted."""
    if len(claim.split()) > _LONGEST_PHRASE or _VERB.search(claim):
        return False
    plain_words = sum(word.kind == "word" for word in phrasing(claim))
    return not claim.endswith(".") or plain_words <= 1 or _spaced(claim) in _spaced(stated(premises[0]))


def _small_words(claim: str, question: str, evidence: Sequence[Excerpt]) -> Finding:
    """Either a name such as "The Who", which the evidence must have as it stands, or a remark."""
    phrase, asked = _spaced(claim), held(question)
    if holding := [each for each in evidence if phrase in _spaced(stated(each))]:
        return Finding("supported", 0.0, (max(holding, key=lambda each: len(asked & held(stated(each)))),))
    return NOTHING_ASSERTED if _VERB.search(claim) or len(claim.split()) > _LONGEST_NAME else BASELESS


def _spaced(text: str) -> str:
    return f" {' '.join(words(folded(text)))} "
