"""What an English sentence asserts, once its manners and its talk of the sources are taken off."""

import re

from wellread.agent.judge.phrasing import phrasing
from wellread.text.blocks import without_bullet
from wellread.text.inline import plain


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_NUMBERED = r"(?:passages?|sources?|documents?|excerpts?) \d{1,2}(?:(?:,? and|,? or|,| &) \d{1,2})*\b"
_SOURCES = (
    r"(?:(?:the|these|those|this|all|both|any) )?(?:(?:two|three|first|second|third|given|provided|above) )*"
    rf"(?:{_NUMBERED}|passages?\b(?! of)|documentation|docs|excerpts?|(?<=the )(?:evidence|sources)"
    r"|(?:(?<=given )|(?<=provided ))(?:text|context|information)"
    r"|(?:text|context|information)(?= provided| given))(?: provided| given)?\b"
)
_TEXT = rf"(?:{_SOURCES}|the (?:text|context|article))"
_SAYS = r"(?:state|say|mention|note|suggest|explain|indicate|describe|provide|add|discuss|highlight)s?"
_DOES_NOT = r"do(?:es)?(?: not|n['’]t) (?:\w+ly )?"

_FRAMES = _any_of(
    r"^(?:step|option|method) \d+\s*[:.)-]",
    r"^(?:sure|certainly|of course|okay|yes|no|note|answer)\s*(?:[,.!:]|$)",
    r"^(?:in (?:summary|short|conclusion|addition|contrast)|on the other hand|to summari[sz]e),",
    r"\bthe (?:correct |short )?answer (?:to (?:the|your) question (?:\"[^\"]*\" )?)?is\b(?! not):?",
    r"\b(?:it['’]s|it is) (?:also )?(?:important to note|worth noting) that\b",
    rf"\b(?:based (?:solely )?on|according to) (?:the information (?:provided |given )?in )?{_TEXT},?",
    rf"\b(?:as )?(?:mentioned|stated|described|noted|shown|provided|outlined) (?:in|by) {_SOURCES}",
    rf"[(\[](?:see |from |sources?: )?{_NUMBERED}[^()\[\]]{{0,40}}[)\]]",
    rf"\b{_SOURCES}(?::| (?:also |further |only )?{_SAYS}\b(?: that)?)",
    rf"\b(?:in |from )?{_NUMBERED}",
)
_NO_CLAIM = _any_of(
    r"\b(?:unable|not possible|impossible|difficult) to (?:answer|(?:provide|give) [\w ]{0,30}answer)",
    r"\bwithout (?:further|more|additional) (?:information|context)\b.*\b(?:difficult|impossible|cannot)\b",
    r"\banswer cannot be (?:given|provided|determined)",
    r"\bI (?:(?:do|could) ?n[o'’]t|cannot|can['’]t|hope|apologi[sz]e)\b",
    r"\bI(?:['’]m| am) (?:sorry|unable|not sure|happy to)\b",
    r"^hope (?:this|that)|\blet me know\b|\bfeel free to ask\b|^(?:thank you|good luck)\b[^,]{0,30}$",
    r"\b(?:is no|not enough|insufficient) (?:\w+ )?(?:information|mention) "
    r"(?:provided|given|about|on|of|in|to)\b",
    rf"\bnot (?:\w+ly )?(?:mentioned|specified|stated|provided) in {_TEXT}",
    rf"\b{_SOURCES} {_DOES_NOT}"
    r"(?:mention|provide|specify|say|state|contain|give|include|address|discuss|cover)",
    rf"\b(?:the text|the context|it|they|but) {_DOES_NOT}"
    r"(?:mention|say|explain|(?:provide|give|contain) (?:\w+ ){0,2}(?:information|instructions|details))",
)
_TURN = re.compile(r", (?=(?:but|however|although|though|yet)\b)|; ", re.IGNORECASE)
_CONCESSION = re.compile(r"(?:although|though|while|since|as)\b[^,]*,", re.IGNORECASE)
_ANNOUNCES = _any_of(r"\b(?:here(?:['’]s| is| are)|the following|as follows|these steps|below)\b")
_EXACT = re.compile(r"[`_]|(?<![A-Za-z] )\b\d|\b[a-z]+ \d")  # code, or a figure other than a name's version
_HEADING = re.compile(r"#{1,6} |[^\n]+\n(?:=+|-{2,})$|[-*_]{3,}$|<!--")
_BOLD = re.compile(r"\*\*[^*\d`]{1,60}[^*\d`.]\*\*")
_EMPHASIS = re.compile(r"(?<![\w`*])\*{1,3}(?=\w)|(?<=[\w.:)])\*{2,3}(?![\w`])")
_LONGEST_LABEL = 4  # meaningful words, as in "Side effects of aspirin:"


def may_be_title(sentence: str) -> bool:
    """A few words in bold are either a heading or a brief answer."""
    return _BOLD.fullmatch(without_bullet(sentence.strip())) is not None


def is_refusal(sentence: str) -> bool:
    """Whether all that it says is that there is no answer, or a courtesy."""
    return bool(_NO_CLAIM.search(sentence)) and not assertion(sentence)


def assertion(sentence: str) -> str:
    """Empty for a heading, a question, a courtesy, a refusal, or words that only lead up to a list."""
    sentence = without_bullet(sentence.strip())
    if _HEADING.match(sentence) or sentence.endswith("?"):
        return ""
    sentence = " ".join(_EMPHASIS.sub("", plain(sentence)).split())
    if (concession := _CONCESSION.match(sentence)) and _NO_CLAIM.search(concession[0]):
        sentence = sentence[concession.end() :]
    if _NO_CLAIM.search(sentence):
        sentence = ", ".join(part for part in _TURN.split(sentence) if not _NO_CLAIM.search(part))
    said = " ".join(_FRAMES.sub("", sentence).split()).lstrip(",;: ").removeprefix(". ")
    leads_up = sentence.endswith(":") and (_ANNOUNCES.search(said) or len(phrasing(said)) <= _LONGEST_LABEL)
    return "" if (leads_up and not _EXACT.search(said)) or not any(map(str.isalnum, said)) else said
