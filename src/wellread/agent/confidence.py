"""The chance that the evidence answers this question, and does not merely resemble it."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from wellread.agent.conversation.grammar import phrases
from wellread.agent.dossier import Dossier, Section
from wellread.agent.rows import Lookup
from wellread.search.signals import total
from wellread.text.language import names_to_find
from wellread.text.names import identifiers
from wellread.text.terms import key_terms

_CLEAR_LEAD = 6.0
_LARGEST = 4.0  # as far as the tuning libraries go
_LONGEST = 25  # terms. The fit had few over 12; it holds this far on documentation/tune-requests.jsonl
_CHAIN = 3  # sections


class Signs(NamedTuple):
    fit: float
    """The best section's."""
    likeness: float
    """The embedder's opinion of it."""
    lead: float
    """How far it stands above the next."""
    coverage: float
    """The share of the question's terms that it has."""
    chained: float
    """The further share that the next few add. A chain of facts is spread so, and a method is not."""
    lacks: float
    """The share of the question's names that neither of the best two has."""
    narrows: float
    """The question asks about "study leave" where it speaks of "annual leave": that word's share."""
    nearness: float
    """How near the section with the likeliest paragraph comes to the question's words."""
    least: float
    """And to the one that it meets worst."""
    length: float
    """The question's, logarithmic. The more words it has, the more of them a right answer lacks."""
    size: float
    """The library's, in powers of ten: the more passages, the better the best of the wrong ones looks.
    The reader is not misled so, and has no use for it."""
    read: float | None
    """The reader's logit."""
    one: float = 1.0


# Printed by benchmarks/confidence.py, which fits them on the tuning halves of several sets at once.
WITH_READER = Signs(
    fit=0.13,
    likeness=0.36,
    lead=-0.06,
    coverage=-0.97,
    chained=0.93,
    lacks=0.2,
    narrows=-1.34,
    nearness=-0.59,
    least=2.31,
    length=0.23,
    size=0.0,
    read=0.06,
    one=-0.97,
)
WITHOUT_READER = Signs(
    fit=0.04,
    likeness=0.81,
    lead=0.09,
    coverage=-0.59,
    chained=-1.48,
    lacks=-0.55,
    narrows=-0.28,
    nearness=2.03,
    least=1.0,
    length=1.52,
    size=-0.64,
    read=0.0,
    one=0.48,
)
# For the embedder's estimates, where the reranker does not suit. Checked on benchmarks/multilingual.toml.
BY_FIT_ALONE = Signs._make([0.0] * len(Signs._fields))._replace(fit=0.5, one=1.25)

# The reranker likes passages that lack the question's key name, so a name found nowhere counts for much.
# It is less than certain, since a capitalised word may be only the user's way of putting things.
UNKNOWN_NAME = -2.5
UNKNOWN_IDENTIFIER = -10.0
# Round figures, since the tuning questions have too few tables to fit them.
NAMED_BY_CODE = 1.0  # the models read a code such as E04 as mere letters
LOOKED_UP = 0.85  # the chance, where a named row's table tells all that is asked


def signs(dossier: Dossier, likeness: float, passages: int) -> Signs:
    question, sections, span = dossier.matter, dossier.sections, dossier.span
    asked, nearness = set(key_terms(question)), dossier.likeliest.nearness
    held = [asked & section.terms for section in sections[:_CHAIN]]
    best, *others = sections
    if not span and _are_both_named(sections[:2]):
        nearness, held[0] = best.nearness.joined(others[0].nearness), held[0] | held[1]
    names = set(key_terms(" ".join(names_to_find(question, best.evidence.text))))
    return Signs(
        fit=best.fit,
        likeness=likeness,
        lead=min([_CLEAR_LEAD, *(best.standing - other.standing for other in others)]),
        coverage=len(held[0]) / max(1, len(asked)),
        chained=len(set().union(*held) - held[0]) / max(1, len(asked)),
        lacks=len(names.difference(*held[:2])) / max(1, len(names)),
        narrows=_narrows(question, best, set().union(*held)) / max(1, len(asked)),
        nearness=nearness.overall,
        least=nearness.least,
        length=math.log(1 + min(len(asked), _LONGEST)),
        size=0.0 if span else min(math.log10(passages + 10), _LARGEST),
        read=span.logit if span else None,
    )


def _are_both_named(sections: Sequence[Section]) -> bool:
    """A question about two things is answered by their two sections together."""
    return len({section.evidence.why.defines for section in sections} - {None}) == 2


def _narrows(question: str, best: Section, held: set[str]) -> bool:
    theirs = {noun for text in (best.evidence.heading, best.best.text) for _, noun in _qualified(text)}
    return any(noun in theirs and not set(key_terms(word)) <= held for word, noun in _qualified(question))


def _qualified(text: str) -> list[tuple[str, str]]:
    """Each noun's stem, with the word that qualifies it."""
    pairs = (pair for phrase in phrases(text) for pair in pairwise(phrase.words))
    return [(word.text, noun.stem) for word, noun in pairs if word.role in ("noun", "quality")]


def chance(dossier: Dossier, found: Signs | None, lookups: Sequence[Lookup], *, is_reranked: bool) -> float:
    if found is None:
        return 0.0
    weights = WITHOUT_READER if found.read is None else WITH_READER
    weights = weights if is_reranked else BY_FIT_ALONE
    log_odds = total([sign or 0.0 for sign in found], [weight or 0.0 for weight in weights])
    log_odds += NAMED_BY_CODE * any(each.is_by_code for each in lookups)
    if unknown_names := dossier.unknown_names:
        log_odds += UNKNOWN_IDENTIFIER if any(map(identifiers, unknown_names)) else UNKNOWN_NAME
    least = LOOKED_UP if any(each.is_whole for each in lookups) and not unknown_names else 0.0
    return max(least, 1 / (1 + math.exp(min(-log_odds, 500))))
