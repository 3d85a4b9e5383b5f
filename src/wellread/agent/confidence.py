"""The chance that the evidence answers this question, and does not merely resemble it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from wellread.agent.dossier import Section
from wellread.encoders.reader import Span
from wellread.text.language import names_to_find
from wellread.text.names import identifiers
from wellread.text.terms import key_terms

_CLEAR_LEAD = 6.0
_CHAIN = 3  # sections


class Signs(NamedTuple):
    fit: float
    """The best section's."""
    lead: float
    """How far it stands above the next."""
    coverage: float
    """The share of the question's terms that it has."""
    chained: float
    """The further share that the next few sections add."""
    lacks: float
    """The share of the question's names that neither of the best two has."""
    read: float | None
    """The reader's logit."""
    one: float = 1.0


# Printed by benchmarks/confidence.py, which fits them on the tuning halves of several sets at once.
WITH_READER = Signs(fit=0.18, lead=0.13, coverage=-0.3, chained=1.57, lacks=-0.2, read=0.06, one=-0.72)
WITHOUT_READER = Signs(fit=0.1, lead=0.06, coverage=0.21, chained=-1.91, lacks=-1.42, read=0.0, one=0.19)
# Also for the embedder's estimates, where the reranker does not suit. Even odds at a logit of -2.5, as tuned
# on benchmarks/questions.jsonl and checked on benchmarks/multilingual.toml.
BY_FIT_ALONE = Signs(0.5, 0.0, 0.0, 0.0, 0.0, 0.0, 1.25)

# The reranker likes passages that lack the question's key name, so a name found nowhere counts for much.
# It is less than certain, since a capitalised word may be only the user's way of putting things.
UNKNOWN_NAME = -2.5
UNKNOWN_IDENTIFIER = -10.0


def signs(question: str, sections: Sequence[Section], span: Span | None) -> Signs | None:
    if not sections:
        return None
    asked = set(key_terms(question))
    held = [asked & section.terms for section in sections[:_CHAIN]]
    best, *others = sections
    names = set(key_terms(" ".join(names_to_find(question, best.evidence.text))))
    return Signs(
        fit=best.fit,
        lead=min([_CLEAR_LEAD, *(best.standing - other.standing for other in others)]),
        coverage=len(held[0]) / max(1, len(asked)),
        chained=len(set().union(*held) - held[0]) / max(1, len(asked)),
        lacks=len(names.difference(*held[:2])) / max(1, len(names)),
        read=span.logit if span else None,
    )


def chance(found: Signs | None, unknown_names: Sequence[str], *, is_reranked: bool) -> float:
    if found is None:
        return 0.0
    log_odds = by_fit = _weighed(found, BY_FIT_ALONE)
    if is_reranked:
        log_odds = _weighed(found, WITHOUT_READER if found.read is None else WITH_READER)
    if found.read is None or found.read < 0:
        # The tuning questions are all on their library's topic, and teach nothing about those far from it.
        log_odds = min(log_odds, by_fit)
    if unknown_names:
        log_odds += UNKNOWN_IDENTIFIER if any(map(identifiers, unknown_names)) else UNKNOWN_NAME
    return 1 / (1 + math.exp(min(-log_odds, 500)))


def _weighed(found: Signs, weights: Signs) -> float:
    return sum((sign or 0.0) * (weight or 0.0) for sign, weight in zip(found, weights, strict=True))
