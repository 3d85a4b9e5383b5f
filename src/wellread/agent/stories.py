"""Tells the names of a user's own things from those that the library should know, in English.

"Our `orders_2024` table is huge. How do I index it?" is answered by a page that never names that table.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from wellread.text.sentences import sentence_spans

_NEAR = 40  # characters
_OWNED = re.compile(r"\b(?:my|our)(?: own| new| old)? \W*$", re.IGNORECASE)
_A_NOUN = re.compile(r"\W* (?!(?:setting|option|flag|parameter|value|is|set|be|to|in|on|for)\b)[a-z]")
_FIRST_PERSON = re.compile(r"\b(?:I|[Ww]e|[Mm]y|[Oo]ur)\b")
_TRIED = re.compile(
    r"\b(?:set|setting|(?:enabl|us|chang|rais|lower)(?:e|ed|ing)?|(?:turn|switch)\w* (?:on|off)"
    r"|(?:pass|call|import)(?:ed|ing)?|tried|saw|about|need|want)(?: the)? \W*$"
    r"|\b(?:option|setting|flag|parameter|argument|something) (?:called|named) \W*$",
    re.IGNORECASE,
)
_A_FEATURE = re.compile(r"\W* (?:option|setting|flag|parameter|argument|decorator|feature)\b")
_PASTED_ERROR = re.compile(r"(?:Error|Exception|ERROR|FATAL|WARNING):")


def has_a_story(request: str) -> bool:
    """Whether the user tells of their own case, and then asks."""
    told = [each for each in _sentences(request) if not each.endswith("?")]
    return "?" in request and any(map(_FIRST_PERSON.search, told))


def is_their_own(name: str, request: str) -> bool:
    uses = [(each, *each.partition(name)[::2]) for each in _sentences(request) if name in each]
    if any(_is_owned(name, *around) or _is_quoted_by_an_error(*around) for _, *around in uses):
        return name[0].islower() or f"`{name}" in request  # "our Kubernetes cluster" is about Kubernetes
    is_asked_about = any(
        sentence.endswith("?") or _TRIED.search(before[-_NEAR:]) or _A_FEATURE.match(after)
        for sentence, before, after in uses
    )
    return has_a_story(request) and name[0].islower() and not is_asked_about


def without(names: Iterable[str], text: str) -> str:
    for name in names:
        text = re.sub(rf""" ?([`'"]?)(?<!\w){re.escape(name)}(?!\w)\1""", "", text)
    return text.strip()


@lru_cache(maxsize=16)
def _sentences(text: str) -> tuple[str, ...]:
    return tuple(text[start:end] for start, end in sentence_spans(text))


def _is_owned(name: str, before: str, after: str) -> bool:
    """ "Our max_size" may be a setting, where "our max_size table" and "my `OrderService`" are not."""
    return bool(_OWNED.search(before[-_NEAR:]) and (_A_NOUN.match(after) or name[0].isupper()))


def _is_quoted_by_an_error(before: str, after: str) -> bool:
    return bool(_PASTED_ERROR.search(before)) and before[-1] in "'\"" and after[:1] == before[-1]
