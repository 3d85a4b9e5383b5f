"""From the model's chances for each word to whole names, less what is plainly code, a product or a street."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from wellread.encoders.tagger import Tagged

# Tuned on the tuning half of benchmarks/pii.py, and on its tuning pages of documentation.
LEAST_CHANCE = 0.4
LEAST_CHANCE_IF_INTRODUCED = 0.01
LEAST_CHANCE_IF_ODD = 0.9  # for everyday words, and for one word that is not written as names are
LEAST_CHANCE_IF_NUMBERED = 0.99  # between two numbers, as a street is
_BEFORE = 32  # characters in which a cue is looked for

_INTRODUCED = re.compile(
    r"\b(?:(?:mr|mrs|ms|miss|mx|dr|prof)\.?|dear"
    r"|(?:my|his|her|first|last|full|given|family|maiden) name(?: is|:)"
    r"|surname(?: is|:)|your name\?|(?:call(?:ed)?|named) (?:me|him|her)|i am|i['’]m) $|^\W*name\W*:\W*$",
    re.IGNORECASE,
)
_PARTICLES = frozenset(
    ["van", "von", "der", "den", "de", "da", "di", "del", "dos", "du", "la", "le", "bin", "al"]
)
_TITLES = frozenset(["mr", "mrs", "ms", "miss", "mx", "dr", "prof", "herr", "frau", "dear", "hi", "hello"])
_IN_CODE_BEFORE = re.compile(r"(?:[^ ]_|[/@\\‹]|[a-z]{2}\.)$")
_IN_CODE_AFTER = re.compile(r"_\w|[(\[@=]|\.[a-z_]")
_CAMEL_CASE = re.compile(r"(?!Ma?c|D[aeiu]|L[ae]|Van|Fitz)\w*[a-z][A-Z]|.*\d")
_VERSION = re.compile(r"[ -]v?\d\.\d")
_NUMBER_BEFORE, _NUMBER_AFTER = (
    re.compile(r"(?<![\d.:/-])\d{2,5} (?:\w{1,4}\. )?$"),
    re.compile(r" (?:\w{1,3}\. )?\d{1,4}\b(?![\d:/-])"),
)
_STREET_BEFORE = re.compile(r"\b(?:rue|rua|via|calle|avenida|avenue|piazza|ul\.) $", re.IGNORECASE)
_THING_AFTER = re.compile(r" (?:St|Street|Road|Rd|Ave|Avenue|Boulevard|Inc|Ltd|LLC|GmbH|Corp|Corporation)\b")
_PRODUCTS = frozenset(
    """ada alexa anthropic apache bedrock bert cassandra celery claude cohere copilot cortana cron django
    docker gemini gemma grafana grok groq haiku jenkins jinja jira jupyter kafka kimi kotlin kubernetes llama
    maven mistral nova ollama opus pascal perl pip postgres prometheus pydantic pytest python qwen redis siri
    slack sonnet sphinx terraform vercel""".split()  # noqa: SIM905
)
"""Alone or with each other. Beside a surname, one of these is a first name."""


def names_among(text: str, words: Sequence[Tagged]) -> Iterator[tuple[int, int]]:
    at = 0
    while at < len(words):
        first = last = at
        if _begins_a_name(text, words[at]):
            while (further := _next_part(text, words, last, 1)) is not None:
                last = further
            while (further := _next_part(text, words, first, -1)) is not None:
                first = further
            if _is_someone(text, words[first : last + 1]):
                yield words[first].start, words[last].end
        at = last + 1


def _begins_a_name(text: str, word: Tagged) -> bool:
    is_possible = word.person >= LEAST_CHANCE_IF_INTRODUCED or word.named >= LEAST_CHANCE
    if not (is_possible and word.end - word.start > 1 and _may_be_part(text, word)):
        return False
    return word.person >= LEAST_CHANCE or bool(_INTRODUCED.search(_before(text, word.start)))


def _may_be_part(text: str, word: Tagged) -> bool:
    spelling = text[word.start : word.end]
    if not spelling[0].isalpha() or spelling.lower() in _TITLES or _CAMEL_CASE.match(spelling):
        return False
    if _IN_CODE_BEFORE.search(_before(text, word.start)) or _IN_CODE_AFTER.match(text, word.end):
        return False
    is_plain_word = spelling.islower() and len(spelling) > 1 and word.is_everyday
    return not is_plain_word or word.person >= LEAST_CHANCE_IF_ODD


def _next_part(text: str, words: Sequence[Tagged], at: int, step: int) -> int | None:
    """The word that carries a name on in one direction, past a hyphen, an initial's stop or a `van der`."""
    for other in range(at + step, max(-1, min(len(words), at + 4 * step)), step):
        word, (left, right) = words[other], sorted([at, other])
        spelling = unicodedata.normalize("NFC", text[word.start : word.end])  # for `istitle`
        if spelling[0].isalpha() and spelling not in _PARTICLES:
            is_a_name = spelling.istitle() and (not word.is_everyday or len(spelling) == 1)
            is_likely = word.person >= LEAST_CHANCE or (is_a_name and word.named >= LEAST_CHANCE)
            is_next = is_likely and _are_joined(text, words[left], words[right]) and _may_be_part(text, word)
            return other if is_next else None
    return None


def _are_joined(text: str, left: Tagged, right: Tagged) -> bool:
    gap = text[left.end : right.start]
    if left.end - left.start == 1 and gap in (". ", ".", "'", "’", "''"):
        return True
    return gap == "-" or (gap[:1].isspace() and len(gap) < 12 and _PARTICLES.issuperset(gap.split()))


def _is_someone(text: str, name: Sequence[Tagged]) -> bool:
    start, end = name[0].start, name[-1].end
    before = _before(text, start)
    if _INTRODUCED.search(before):
        return True
    chance, spelling = max(word.person for word in name), text[start:end]
    if _NUMBER_BEFORE.search(before) and _NUMBER_AFTER.match(text, end) and chance < LEAST_CHANCE_IF_NUMBERED:
        return False
    if _STREET_BEFORE.search(before) or _THING_AFTER.match(text, end) or _VERSION.match(text, end):
        return False
    is_odd = all(word.is_everyday for word in name) or (
        len(name) == 1 and (spelling.islower() or spelling.isupper())
    )
    if is_odd and chance < LEAST_CHANCE_IF_ODD:
        return False
    is_code = len(name) == 1 and before.endswith("`") and text.startswith("`", end)
    return not (is_code or _PRODUCTS.issuperset(re.split(r"[ -]", spelling.lower())))


def _before(text: str, start: int) -> str:
    return text[max(0, start - _BEFORE) : start]
