"""What a query asks for. No text is an error: what is not a quoted phrase is words."""

import re
from dataclasses import dataclass

from wellread.text.language import without_function_words
from wellread.text.terms import key_terms, operators, phrase_terms, terms

_QUOTED = re.compile(r'(?<!\w)["“„«「]([^"“”«»「」]+)["”“»」]')
_ONE_NAME = re.compile(r"`?((?:--?)?[^\W\d][\w.-]*)(\(\))?`?")


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    terms: tuple[str, ...]
    phrases: tuple[tuple[str, ...], ...]
    """The runs of terms that were in quotation marks."""
    name: str | None
    """The whole query, if that is one word or identifier."""


def parse(text: str) -> Query:
    phrases = tuple(run for quoted in _QUOTED.findall(text) for run in phrase_terms(quoted))
    plain = key_terms(without_function_words(text)) + operators(re.sub(r"(?<=[^\s?])\?$", "", text)) or terms(
        text
    )
    wanted = dict.fromkeys([*plain, *(term for run in phrases for term in run)])
    name = _ONE_NAME.fullmatch(text.strip('"'))
    return Query(text, tuple(wanted), phrases, name[1] if name else None)
