"""A stand-in for the checker. It tests the plumbing, and proves nothing about verdicts."""

import re

from wellread.encoders import Inference
from wellread.text.language import is_english
from wellread.text.terms import key_terms, terms

_DENIAL = re.compile(r"\b(?:not|never|no|cannot)\b|n't\b", re.IGNORECASE)


class WordChecker:
    """A premise entails a claim as far as it has its words, unless only one of them is a denial."""

    def __init__(self):
        self.pairs = []

    def suits(self, text):
        return is_english(text)

    def infer(self, pairs):
        self.pairs += pairs
        return [_infer(*pair) for pair in pairs]


def _infer(premise, claim):
    wanted = set(key_terms(_DENIAL.sub("", claim)))
    share = 0.98 * len(wanted & set(terms(premise))) / max(1, len(wanted))
    if bool(_DENIAL.search(premise)) != bool(_DENIAL.search(claim)):
        return Inference(0.01, max(0.01, share))
    return Inference(max(0.01, share), 0.01)
