"""What a query asks for. No text is an error: what is not a quoted phrase is words."""

import re
from dataclasses import dataclass

from wellread.text.concepts import LONGEST_NAME
from wellread.text.language import without_function_words
from wellread.text.terms import key_terms, operators, phrase_terms, terms

_QUOTED = re.compile(r'(?<!\w)["“„«「]([^"“”«»「」]+)["”“»」]')


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    terms: tuple[str, ...]
    phrases: tuple[tuple[str, ...], ...]
    """The runs of terms that were in quotation marks."""
    name: str | None
    """The whole query, if it is short enough to be a title or an identifier."""


def parse(text: str) -> Query:
    phrases = tuple(run for quoted in _QUOTED.findall(text) for run in phrase_terms(quoted))
    plain = key_terms(without_function_words(text)) + operators(re.sub(r"(?<=[^\s?])\?$", "", text)) or terms(
        text
    )
    wanted = dict.fromkeys([*plain, *(term for run in phrases for term in run)])
    name = text.strip('"`').removesuffix("()")
    return Query(text, tuple(wanted), phrases, name if 0 < len(name.split()) <= LONGEST_NAME else None)
