"""Tells when a sentence says again what a piece has said."""

from collections.abc import Iterable
from dataclasses import dataclass

from wellread.text.terms import key_terms

SAME_SHARE = 0.8  # of its terms, that one earlier sentence must have


@dataclass(frozen=True, slots=True)
class Said:
    _terms: tuple[frozenset[str], ...] = ()

    def has(self, text: str) -> bool:
        """Another figure makes it another statement."""
        its = _terms_of(text)
        return any(
            len(its & each) >= SAME_SHARE * len(its) and not any(term[0].isdigit() for term in its - each)
            for each in self._terms
        )

    def and_also(self, texts: Iterable[str]) -> "Said":
        return Said((*self._terms, *map(_terms_of, texts)))


def _terms_of(text: str) -> frozenset[str]:
    return frozenset(filter(None, key_terms(text)) if key_terms(text) else [text or " "])
