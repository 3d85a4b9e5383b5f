"""Judges an English claim by English evidence: by its words first, and then with the checker."""

import re
from collections.abc import Sequence

from wellread.agent.excerpts import Excerpt
from wellread.agent.judge import risk
from wellread.agent.judge.findings import BASELESS, NOTHING_ASSERTED, Finding
from wellread.agent.judge.phrasing import held, phrasing
from wellread.agent.judge.premises import premise, stated
from wellread.agent.judge.signs import Comparison, compare
from wellread.encoders import Checker, Inference
from wellread.text.terms import folded, words

_LONGEST_PHRASE = 8  # words
_VERB = re.compile(r"\b(?:is|are|was|were|has|have|had|can|will|must|should|does|do|did|not)\b|n['’]t\b")
_PLAINLY_CHANGED = 0.25  # of a change's strength


def judge_english(claim: str, question: str, evidence: Sequence[Excerpt], checker: Checker) -> Finding:
    if not phrasing(claim):
        return _small_words(claim, question, evidence)
    found = compare(claim, question, evidence)
    change = max(found.swap, found.flip, key=lambda each: each.strength)
    against = (change.excerpt,) if change.excerpt and change.strength >= _PLAINLY_CHANGED else ()
    if found.invented or not found.premises:
        return Finding("contradicted", 1.0, against) if against else BASELESS
    inference = infer(claim, found, evidence, checker) if needs_checker(claim, found, checker) else None
    weights = risk.WITH_CHECKER if inference else risk.WORDS_ALONE
    adding = risk.chance(weights.adding, risk.signs_of_adding(found, inference))
    changing = risk.chance(weights.changing, risk.signs_of_changing(found, inference))
    either = risk.overall_risk((adding, changing))
    if either < weights.limit:
        return Finding("supported", either, found.premises)
    if changing > max(adding, 0.5):
        return Finding("contradicted", either, against or found.premises)
    return Finding("unsupported", either, ())


def needs_checker(claim: str, found: Comparison, checker: Checker) -> bool:
    """A few words with no verb are no statement for it to read. They stand if the evidence has them."""
    is_phrase = len(claim.split()) <= _LONGEST_PHRASE and not _VERB.search(claim)
    return checker.suits(claim) and not (is_phrase and not found.uncovered and _is_nominal(claim, found))


def _is_nominal(claim: str, found: Comparison) -> bool:
    row = phrasing(claim)
    return (
        not claim.endswith(".") or len(row) <= 2 or not found.rearranged or all(w.kind != "word" for w in row)
    )


def infer(claim: str, found: Comparison, evidence: Sequence[Excerpt], checker: Checker) -> Inference:
    """The checker is easily distracted, so it reads the best premise alone as well, and the kinder view holds."""
    premises = dict.fromkeys(premise(each, evidence) for each in (found.premises, found.premises[:1]))
    views = checker.infer([(each, claim.replace("`", "")) for each in premises])
    return Inference(max(view.entailment for view in views), min(view.contradiction for view in views))


def _small_words(claim: str, question: str, evidence: Sequence[Excerpt]) -> Finding:
    """Either a name such as "The Who", which the evidence must have as it stands, or a remark."""
    phrase, asked = _spaced(claim), held(question)
    holding = [each for each in evidence if phrase in _spaced(stated(each))]
    if holding:
        return Finding("supported", 0.0, (max(holding, key=lambda each: len(asked & held(stated(each)))),))
    return NOTHING_ASSERTED if _VERB.search(claim) or len(claim.split()) > 3 else BASELESS


def _spaced(text: str) -> str:
    return f" {' '.join(words(folded(text)))} "
