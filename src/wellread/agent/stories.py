"""Tells the names of a user's own things from those that the library should know, in English.

"Our `orders_2024` table is huge. How do I index it?" is answered by a page that never names that table.
"""

import re
from collections.abc import Iterable

from wellread.text.sentences import sentence_spans

_OWNED = re.compile(r"\b(?:my|our|called|named)(?: own| new| old)? \W*$", re.IGNORECASE)
_FIRST_PERSON = re.compile(r"\b(?:I|[Ww]e|[Mm]y|[Oo]ur)\b")
_TRIED = re.compile(
    r"\b(?:set|setting|(?:enabl|us|chang|rais|lower)(?:e|ed|ing)?|(?:turn|switch)\w* (?:on|off)"
    r"|(?:pass|call|import)(?:ed|ing)?|tried|saw|about)(?: the)? \W*$",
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
    if any(_OWNED.search(before) or _is_quoted_by_an_error(before, after) for _, before, after in uses):
        return name[0].islower() or f"`{name}" in request  # "our Kubernetes cluster" is about Kubernetes
    is_asked_about = any(
        sentence.endswith("?") or _TRIED.search(before) or _A_FEATURE.match(after)
        for sentence, before, after in uses
    )
    return has_a_story(request) and name[0].islower() and not is_asked_about


def without(names: Iterable[str], text: str) -> str:
    for name in names:
        text = re.sub(rf""" ?([`'"]?)(?<!\w){re.escape(name)}(?!\w)\1""", "", text)
    return text.strip()


def _sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _is_quoted_by_an_error(before: str, after: str) -> bool:
    return bool(_PASTED_ERROR.search(before)) and before[-1] in "'\"" and after[:1] == before[-1]
