"""Whether a message tells us something to remember, and what. The rules are for English.

They err towards taking a message for a question, which at worst gets "I don't know".
"""

import re
from dataclasses import dataclass

from wellread.core.learning import MemoryKind
from wellread.text.terms import key_terms


@dataclass(frozen=True, slots=True)
class Told:
    kind: MemoryKind
    text: str
    about: str = ""
    """The question whose answer it corrects."""


def _rule(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.DOTALL)


_POLITE = r"(?:(?:please|ok|okay|and|also|by the way|btw|fyi),? )*"
_REMEMBER = _rule(
    rf"{_POLITE}(?:(?:remember|keep in mind|don['’]?t forget)(?: that|[:,])?|note(?: that|:)"
    r"|for the record,?) (.+)"
)
_FORGET = _rule(rf"{_POLITE}forget (?:that|what I (?:said|told you)(?: about)?|about|(?=my |our )) ?(.*)")
_WRONG = (
    r"(?:(?:that|this|it|the answer|your answer)(?:['’]s| is| was) (?:wrong|incorrect|outdated|out of date|"
    r"not (?:right|correct|true))|you(?:['’]re| are) wrong|wrong|incorrect|not quite|no|nope|correction)"
)
_CORRECTION = _rule(rf"(?:{_WRONG}\s*[,.:;!—–-]+\s*|actually,? )+(.+)")
_PREFERENCE = _rule(
    rf"{_POLITE}(?:(?:from now on|in (?:the )?future),? .+|(?:I|we)(?:['’]d| would)? (?:always )?prefer .+"
    r"|(?:always|never) (?:answer|reply|respond|give|show|explain|address|call me|write answers)\b.+"
    r"|keep (?:your |the )?(?:answers|replies) .+"
    r"|I (?:like|want) (?:my |your )?(?:\w+ )?(?:answers|replies)\b.*)"
)
_FACT = _rule(
    rf"{_POLITE}((?:my name is|call me|I (?:work (?:at|for|in|on|as)|live in)"
    r"|I(?:['’]m| am) (?:an?|on|based in)|(?:I|we) (?:only |now |no longer )?(?:use|run)"
    r"|we(?:['’]re| are) on) .+)"
)
_ASKS = _rule(
    r"\?|^(?:what|which|who|when|where|why|how|is|are|do|does|can|could|should|tell|show|give|explain|list"
    r"|I meant?)\b"
)
_WANTS_HELP = _rule(
    r"\b(?:but|and (?:I|it|we|get|want|need|now)|error|fail\w*|crash\w*|can['’]?t|cannot|won['’]?t"
    r"|doesn['’]?t|need|want|how|what|which|why|when|into|out of|trying|looking|help|problem|issue)\b"
    r"|[.!;:] \S"
)
_STATES = _rule(
    r"\S(?:['’]s| (?:is|are|was|were|should|must|has|have|needs?|uses?|runs?|takes?|costs?|lasts?|listens?"
    r"|defaults?|opens?|closes?|starts?|ends?|requires?|gets?|changed|moved|can|does|do|will))(?:n['’]t)? \S"
    r"|^use \S|\d"
)
_JUDGES = _rule(
    r"\b(?<!right )(?<!correct )(?:answer|reply|response|citation|quote)\b(?! (?:is|should be) \d)"
    r"|\b(?:I (?:asked|wanted|meant?|need|want|was|am)|you (?:should|did)|too \w+|(?:un)?helpful"
    r"|useless|useful"
    r"|(?:ir)?relevant|vague|unclear|confusing|incomplete|missing|bad|terrible|nonsense|fine|thanks?"
    r"|not (?:it|what|right|true)|(?:does|did)(?: not|n['’]?t) (?:work|help|say|explain|mention|tell"
    r"|cover))\b"
    r"|\b(?:wrong|incorrect|outdated|out of date)\W*$|^(?:see|look|check|read|try|that['’]?s all)\b|://"
    r"|^(?:that|this|the) (?:page|source|doc\w*|link|section) (?:is|was|has)\b|\d ?(?:stars?|/ ?(?:5|10))\W*$"
    r"|^(?:it|that|this) took\b"
)
_HAS_A_VALUE = re.compile(r"\d| [A-Z]\w|`|\b(?:[Aa]ctually|should be|instead)\b")
_PERSON = _rule(r"\b(?:I|we|my|our)\b")
_LONGEST_FACT = 14  # words; anything longer that nobody asked us to remember is likelier a request


def told_in(message: str, last_question: str = "") -> Told | None:
    """`last_question` is what the user asked before, in their own words."""
    message = " ".join(message.split())
    if (asked := _REMEMBER.fullmatch(message)) and not _ASKS.search(asked[1]):
        is_clause = (
            " that " in message[: asked.start(1)] or _STATES.search(asked[1]) or _PERSON.search(asked[1])
        )
        return plainly(asked[1]) if is_clause else None
    if (corrected := _CORRECTION.fullmatch(message)) and (
        last_question or _stands_alone(message, corrected[1])
    ):
        return (
            plainly(corrected[1]) if _FACT.fullmatch(corrected[1]) else correction_in(message, last_question)
        )
    if _ASKS.search(message):
        return None
    if _PREFERENCE.fullmatch(message) and not re.search(r"[.!;] \S|\bbut\b", message):
        return Told("preference", message)
    fact = _FACT.fullmatch(message)
    if fact and len(message.split()) <= _LONGEST_FACT and not _WANTS_HELP.search(message):
        return Told("fact", fact[1])
    return None


def plainly(text: str) -> Told:
    """What a user hands over to be remembered, whatever it is."""
    text = " ".join(text.split())
    return Told("preference" if _PREFERENCE.fullmatch(text) else "fact", text)


def correction_in(comment: str, question: str) -> Told | None:
    """A comment that says what is so, and not just what its writer thinks of an answer."""
    comment = " ".join(comment.split())
    text = corrected[1] if (corrected := _CORRECTION.fullmatch(comment)) else comment
    if _ASKS.search(text) or _JUDGES.search(text):
        return None
    is_a_name = corrected and question.lower().startswith("who") and text.istitle()
    is_to_the_point = (
        corrected or _HAS_A_VALUE.search(text) or set(key_terms(text)) & set(key_terms(question))
    )
    return (
        Told("correction", text, question)
        if is_a_name or (_STATES.search(text) and is_to_the_point)
        else None
    )


def _stands_alone(message: str, told: str) -> bool:
    """Whether a correction makes sense without the answer that it corrects."""
    is_marked = not message.lower().startswith("actually")
    return message.lower().startswith("correction") or (is_marked and len(key_terms(told)) > 2)


def to_forget(message: str) -> str | None:
    asked = _FORGET.fullmatch(" ".join(message.split()))
    return asked[1] if asked and not _ASKS.search(asked[1]) else None
