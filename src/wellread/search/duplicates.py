"""Tells a copy of a passage from one that only looks like it."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from wellread.core.answers import Evidence
from wellread.text.terms import key_terms, words

ALIKE = 0.75  # the share of their pairs of words that copies have in common
_SIMILAR_LENGTH = 0.7
_SAYS_SOMETHING = 8  # words; a shorter text means little apart from its title
_TURNS_THE_SENSE = frozenset(
    {"no", "not", "never", "t", "cannot", "without", "true", "false", "yes", "on", "off"}
)


@dataclass(frozen=True)
class Wording:
    evidence: Evidence

    def is_copy_of(self, other: "Wording", asked: Collection[str]) -> bool:
        """Passages that differ in a figure, a name, a negation or a query word say different things."""
        ours, theirs = self.evidence, other.evidence
        shorter, longer = sorted((len(ours.text), len(theirs.text)))
        if shorter < _SIMILAR_LENGTH * longer or _last(ours.heading) != _last(theirs.heading):
            return False
        if len(self._pairs & other._pairs) < ALIKE * len(self._pairs | other._pairs):
            return False
        if len(self._pairs) < _SAYS_SOMETHING and ours.context != theirs.context:
            return False
        spelled = {*words(ours.text)} ^ {*words(theirs.text)}
        lowered = {word.lower() for word in words(ours.text)} ^ {word.lower() for word in words(theirs.text)}
        differing = [word for word in spelled if word.lower() in lowered]
        unshared = {*key_terms(f"{ours.context} {ours.text}")} ^ {
            *key_terms(f"{theirs.context} {theirs.text}")
        }
        return not any(map(_matters, differing)) and unshared.isdisjoint(asked)

    @cached_property
    def _pairs(self) -> frozenset[tuple[str, str]]:
        return frozenset(pairwise(["", *self.evidence.text.lower().split()]))


def _matters(word: str) -> bool:
    return not word.islower() or not word.replace("-", "").isalpha() or word in _TURNS_THE_SENSE


def _last(heading: str) -> str:
    return heading.rpartition(" > ")[2].casefold()
