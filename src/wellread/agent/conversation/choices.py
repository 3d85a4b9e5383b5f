"""Reads the reply to a clarifying question."""

import re
from collections.abc import Sequence

from wellread.text.terms import key_terms, terms

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_CARDINALS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_FILLERS = re.compile(
    r"\b(?:oh|ok|okay|yes|sorry|please|thanks|i|mean|meant|want|use|using|just|the|that|number|option|choice)\b",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"(\d{1,2})(?:st|nd|rd|th)?")
_REFUSING = re.compile(r"\b(?:not|neither|none|except)\b|n['’]t\b", re.IGNORECASE)
_ASKING = re.compile(r"\s*(?:what|which|who|when|where|why|how)\b(?! about\b)", re.IGNORECASE)


def chosen(reply: str, choices: Sequence[str]) -> str | None:
    """The one choice that the reply points at: "2", "the second" or "the Groq one"."""
    if not choices or _REFUSING.search(reply) or _ASKING.match(reply):
        return None
    said = re.sub(r"(?i)(?<=\S)\s+ones?\b", "", _FILLERS.sub(" ", reply)).strip(" \t.,!?#()[]")
    position = position_of(said.lower(), len(choices))
    if position is not None and 1 <= position <= len(choices):
        return choices[position - 1]
    wanted = set(key_terms(said))
    fitting = [choice for choice in choices if wanted <= set(terms(choice))]
    # "OpenAI" also fits "Azure OpenAI", but is the whole of what sets only one of them apart.
    shared = set.intersection(*(set(key_terms(choice)) for choice in choices))
    exact = [choice for choice in fitting if set(key_terms(choice)) - shared == wanted - shared]
    return next((found[0] for found in (fitting, exact) if wanted and len(found) == 1), None)


def position_of(word: str, count: int) -> int | None:
    """From 1, in a list of `count` things."""
    if numbered := _NUMBERED.fullmatch(word):
        return int(numbered[1])
    for names in (_ORDINALS, _CARDINALS):
        if word in names:
            return names.index(word) + 1
    return {"former": 1, "latter": count, "last": count}.get(word)
