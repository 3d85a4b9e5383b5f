"""What an excerpt is worth in a prompt, for the tokens that it takes."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from wellread.agent.excerpts import Excerpt
from wellread.agent.kinds import seeks_a_phrase
from wellread.search.signals import total
from wellread.text.names import identifiers
from wellread.text.terms import key_terms, terms
from wellread.text.tokens import rough_tokens


class Merits(NamedTuple):
    logit: float
    """The reranker's, less the best of its section."""
    coverage: float
    """The share of the question's terms that it has."""
    names: float
    """It has code or an identifier."""
    opens: float
    """It is the first of its section."""
    length: float
    """Logarithmic."""


# Round figures, chosen on the tuning halves of hotpotqa and musique and the documentation tuning questions,
# for how often the answer ends up in a short prompt.
FOR_A_PHRASE = Merits(logit=0.2, coverage=6.0, names=1.5, opens=1.6, length=-0.6)
FOR_A_METHOD = Merits(logit=0.3, coverage=5.0, names=2.0, opens=0.6, length=-0.8)
# A name or a date may be in any of the best sections. A method is best explained from one.
STANDING_FOR_A_PHRASE = 0.25
FIT_FOR_A_PHRASE = 0.15


def by_its_words(text: str, asked: set[str]) -> dict[str, float]:
    """The merits that need no model, which a paragraph has as an excerpt does."""
    return {
        "coverage": len(asked & set(terms(text))) / max(1, len(asked)),
        "names": "`" in text or bool(identifiers(text)),
        "length": math.log(rough_tokens(text) + 4),
    }


def worths(
    question: str, parts: Sequence[Excerpt], logits: Sequence[float], standing: float, fit: float
) -> list[float]:
    """For the excerpts of one section, on a scale that all sections share."""
    asked, best = set(key_terms(question)), max(logits)
    merits = [
        Merits(
            logit=logit - best,
            opens=part is parts[0],
            **by_its_words(part.text, asked),
        )
        for part, logit in zip(parts, logits, strict=True)
    ]
    if seeks_a_phrase(question):
        return [
            STANDING_FOR_A_PHRASE * standing + FIT_FOR_A_PHRASE * fit + total(its, FOR_A_PHRASE)
            for its in merits
        ]
    totals = [total(its, FOR_A_METHOD) for its in merits]
    return [standing + each - max(totals) for each in totals]
