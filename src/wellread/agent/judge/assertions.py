"""What an English sentence asserts, once its manners and its talk of the sources are taken off."""

import re

from wellread.text.blocks import without_bullet
from wellread.text.inline import plain
from wellread.text.terms import key_terms

_NUMBERED = r"(?:passages?|sources?|documents?|excerpts?) \d{1,2}(?:(?:,? and|,? or|,| &) \d{1,2})*\b"
_SOURCES = (
    r"(?:(?:the|these|those|this|all|both|any) )?(?:(?:two|three|given|provided|above|other) )*"
    rf"(?:{_NUMBERED}"
    r"|passages?|documentation|docs|excerpts?|evidence|sources"
    r"|(?<=given )(?:text|context|information)|(?<=provided )(?:text|context|information)"
    r"|(?:text|context|information)(?= provided| given))(?: provided| given)?\b"
)
_TEXT = rf"(?:{_SOURCES}|the (?:text|context|article))"
_SAYS = (
    r"(?:also |further |only )?"
    r"(?:state|say|mention|note|suggest|explain|indicate|describe|provide|add|discuss|highlight)(?:e?s)?"
)
_FRAMES = re.compile(
    r"""^(?:step|option|method)\ \d+\s*[:.)-]
    |^(?:sure|certainly|of\ course|okay|yes|no|note|answer)\s*(?:[,.!:]|$)
    |\bthe\ (?:correct\ |short\ )?answer\ (?:to\ (?:the|your)\ question\ (?:"[^"]*"\ )?)?is\b:?(?:\ that)?
    |\b(?:it['’]s|it\ is)\ (?:also\ )?(?:important\ to\ note|worth\ noting)\ that\b"""
    + "".join(
        "|" + frame.replace(" ", r"\ ")
        for frame in (
            rf"\b(?:based (?:solely )?on|according to) (?:the information (?:provided |given )?in )?{_TEXT},?",
            rf"\b(?:as )?(?:(?:mentioned|stated|described|noted|shown|provided|outlined) )?(?:in|from|by) {_SOURCES}",
            rf"[(\[](?:see |sources?: )?{_SOURCES}[)\]]",
            rf"\b{_SOURCES}(?::| {_SAYS}\b(?: that)?)",
            rf"\b{_NUMBERED}",
        )
    ),
    re.IGNORECASE | re.VERBOSE,
)
_TURN = re.compile(r"[,;] (?=(?:but|however|although|though|so|yet)\b)|; ", re.IGNORECASE)
_CONCESSION = re.compile(r"(?:although|though|while|since|as)\b[^,]*,", re.IGNORECASE)
_TELLS = r"(?:mention|provide|specif|say|state|contain|give|include|address|discuss|offer|cover|answer)"
_NO_CLAIM = re.compile(
    rf"""\b(?:unable|not\ possible|impossible|difficult)\ to\ (?:answer|(?:provide|give)\ [\w ]{{0,30}}answer)
    |\bI(?:\ (?:do\ not|don['’]t|cannot|can['’]t|could\ not|couldn['’]t|hope|apologi[sz]e)|(?:['’]m|\ am)\ (?:sorry|unable|not|happy))\b
    |^hope\ (?:this|that)|\blet\ me\ know\b|\bfeel\ free\ to\ ask\b|^(?:thanks|thank\ you|good\ luck|enjoy)\b[^,]{{0,30}}$
    |\b(?:no|not\ enough|insufficient)\ (?:\w+\ )?(?:information|mention)\ (?:is\ )?(?:provided|given|about|on|of|in|to)\b
    |\bnot\ (?:\w+ly\ )?(?:mentioned|specified|stated|provided)\ in\ {_TEXT.replace(" ", "[ ]")}
    |\b{_SOURCES.replace(" ", "[ ]")}\ (?:do|does|did)(?:\ not|n['’]t)\ (?:\w+ly\ )?{_TELLS}
    |\b(?:the\ text|the\ context|it|they)\ do(?:es)?(?:\ not|n['’]t)\ (?:\w+ly\ )?
        (?:mention|say|explain|(?:provide|give|contain)\ (?:\w+\ )?(?:information|instructions|details))""",
    re.IGNORECASE | re.VERBOSE,
)
_ANNOUNCES = re.compile(
    r"\b(?:here(?:['’]s| is| are)|the following|as follows|these steps|below)\b", re.IGNORECASE
)
_EXACT = re.compile(r"[`_]|(?<![A-Za-z] )\d|\b[a-z]+ \d")  # code, or a figure other than a name's version
_HEADING = re.compile(r"#{1,6} |(\*\*|__)[^*\n]{1,80}[^*.\n]\1:?$|[-*_]{3,}$|<!--")
_EMPHASIS = re.compile(r"(?<![\w`*])\*{1,3}(?=\w)|(?<=[\w.:)])\*{2,3}(?![\w`])")
_LONGEST_LABEL = 4  # terms, as in "Side effects of aspirin:"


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
    said = " ".join(_FRAMES.sub("", sentence).split()).lstrip(",.;: ")
    leads_up = sentence.endswith(":") and (_ANNOUNCES.search(said) or len(key_terms(said)) <= _LONGEST_LABEL)
    return "" if (leads_up and not _EXACT.search(said)) or not any(map(str.isalnum, said)) else said
