"""What kind of work a question is, which decides how it is read and which model gets it."""

import re
from typing import Literal

from wellread.agent.commissions import is_a_commission
from wellread.agent.stories import has_a_story

Kind = Literal["factual", "analytical", "creative"]

_CREATIVE = re.compile(
    r"^\W*(?:(?:please|can you|could you) )*(?:write|draft|compose|brainstorm|invent|imagine|come up with)\b",
    re.IGNORECASE,
)
_ANALYTICAL = re.compile(
    r"\b(?:why|compare|comparison|differen(?:ce|ces|t from)|differ|versus|vs|pros and cons|trade-?offs?"
    r"|(?:dis)?advantages|analy[sz]e|assess|explain|implications?|should (?:I|we)|is better|summari[sz]e)\b",
    re.IGNORECASE,
)
_MANNER = re.compile(
    r"\bhow(?! (?:many|much|long|old|far|big|large|often|high|tall|fast|soon)\b)\b|\bwhy\b"
    r"|\b(?:way|ways|steps) to\b|\bwhat (?:do|should|can) (?:I|we|you)\b|\bwhat (?:happens|now|am I)\b"
    r"|\bwhat would (?:happen|go wrong)\b",
    re.IGNORECASE,
)
_ASKS_FOR_A_THING = re.compile(r"\b(?:what|which|who|whom|whose|when|where|how|name the)\b", re.IGNORECASE)
_AUXILIARY = r"(?:is|are|was|were|do|does|did|can|could|will|would|should|has|have|had|may|must)"
_INVERTED = re.compile(rf"(?:^|[.!?] ){_AUXILIARY}\b[^.?!]*(?:\.\S[^.?!]*)*\W*$", re.IGNORECASE)
_EITHER = re.compile(r"\b(?:or|what|which)\b", re.IGNORECASE)
_LONG = 30  # words


def kind_of(question: str) -> Kind:
    if _CREATIVE.match(question):
        return "creative"
    return "analytical" if _ANALYTICAL.search(question) else "factual"


def difficulty_of(question: str, parts: int, follows_hops: bool) -> str | None:
    """What makes it hard, if anything does."""
    difficulties = {
        f"it has {parts} parts": parts > 1,
        "its answer is spread over linked passages": follows_hops,
        "it is long": len(question.split()) > _LONG,
    }
    return next((reason for reason, holds in difficulties.items() if holds), None)


def is_yes_or_no(question: str) -> bool:
    last = _INVERTED.search(question)
    return bool(last and not _EITHER.search(last[0]))


def is_a_choice(question: str) -> bool:
    return bool(re.search(r"\bor\b", question))


def seeks_a_method(question: str) -> bool:
    """Or a reason."""
    return bool(_MANNER.search(question))


def seeks_a_phrase(question: str) -> bool:
    """Whether a name, a date or a figure would answer it, where others want a method or a reason."""
    return bool(
        _ASKS_FOR_A_THING.search(question)
        and kind_of(question) == "factual"
        and not (seeks_a_method(question) or is_yes_or_no(question) or is_a_commission(question))
        and not (has_a_story(question) and len(question.split()) > _LONG)
    )
