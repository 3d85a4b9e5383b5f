"""What a rule makes of a follow-up."""

from dataclasses import dataclass

from wellread.text.terms import key_terms, terms


@dataclass(frozen=True, slots=True)
class Rewrite:
    text: str
    reason: str
    is_sure: bool
    """If not, a model may do better."""


def covers(text: str, phrase: str) -> bool:
    """Whether the text has every word of the phrase that carries meaning."""
    return set(key_terms(phrase)) <= set(terms(text))
