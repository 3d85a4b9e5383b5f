"""Tells a copy of a passage from one that only looks like it. In doubt, both stay."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise
from urllib.parse import unquote

from wellread.core.answers import Evidence
from wellread.text.terms import key_terms

ALIKE = 0.75  # the share of their pairs of words that copies have in common
_SIMILAR_LENGTH = 0.7
_RESPELT = 0.8  # how alike `colour` and `color` are
_SAYS_SOMETHING = 8  # words; a shorter text means little apart from its title
_TOKEN = re.compile(r"(?:(?<!\w)-(?=\d))?\w+|[$€£¥%<>=+±≤≥≠]")
_ARTICLES = frozenset({"a", "an", "the", "this", "that"})
_WEIGHTY = frozenset(
    """no not never t cannot without neither nor only except unless two three four five six seven eight nine
    ten twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Wording:
    evidence: Evidence

    def is_copy_of(self, other: "Wording", asked: Collection[str]) -> bool:
        ours, theirs = self.evidence, other.evidence
        shorter, longer = sorted((len(ours.text), len(theirs.text)))
        if shorter < _SIMILAR_LENGTH * longer or not self._is_titled_like(other):
            return False
        if len(self._pairs & other._pairs) < ALIKE * len(self._pairs | other._pairs):
            return False
        unshared = {*key_terms(f"{ours.context} {ours.text}")} ^ {
            *key_terms(f"{theirs.context} {theirs.text}")
        }
        edits = SequenceMatcher(None, self._words, other._words, autojunk=False).get_opcodes()
        return unshared.isdisjoint(asked) and all(
            kind == "equal" or _is_slight(self._words[a:b], other._words[c:d]) for kind, a, b, c, d in edits
        )

    def _is_titled_like(self, other: "Wording") -> bool:
        """The same steps under "Router X100" and "Router X200" are two facts. A file's name says less."""
        ours, theirs = self.evidence, other.evidence
        if ours.heading.rpartition(" > ")[2].casefold() != theirs.heading.rpartition(" > ")[2].casefold():
            return False
        if ours.title == theirs.title:
            return True
        is_within = self._title <= other._title or other._title <= self._title
        return is_within and len(self._words) >= _SAYS_SOMETHING

    @cached_property
    def _title(self) -> frozenset[str]:
        stem = unquote(self.evidence.uri).partition("#")[0].rpartition("/")[2].rpartition(".")[0]
        words = frozenset(re.findall(r"[^\W_]+", self.evidence.title.casefold()))
        return frozenset() if words == {*re.findall(r"[^\W_]+", stem.casefold())} else words

    @cached_property
    def _words(self) -> list[str]:
        return _TOKEN.findall(self.evidence.text.casefold())

    @cached_property
    def _pairs(self) -> frozenset[tuple[str, str]]:
        return frozenset(pairwise(["", *self._words]))


def _is_slight(before: Sequence[str], after: Sequence[str]) -> bool:
    """A few plain words added or dropped, or one respelt. Any other word in a word's place may reverse it."""
    if not all(word.isalpha() and word not in _WEIGHTY for word in (*before, *after)):
        return False
    old, new = ("".join(word for word in words if word not in _ARTICLES) for words in (before, after))
    if not (old and new) or old == new:
        return True
    return old[0] == new[0] and SequenceMatcher(None, old, new).ratio() >= _RESPELT
