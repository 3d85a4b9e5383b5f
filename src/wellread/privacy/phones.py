"""Phone numbers. They have no check digit, so one must be written as only they are, or be called one."""

import re
from collections.abc import Iterator

from wellread.core.privacy import PiiSpan
from wellread.privacy.surroundings import Surroundings

_NUMBER = re.compile(
    r"(?<![A-Za-z\d_$€£#])(?<!\d[.,:/-])"
    r"(?P<number>\+?(?:\(\+?\d{1,5}\)|\d{1,15}+)(?:[ \xa0.‑-]?(?:\(\d{1,5}\)|\d{1,12}+(?![:/]\d))){0,7})"
    r"(?: ?(?:x|ext\.? ?)\d{1,6})?(?![A-Za-z\d_%]|[,.:-]\d)",
    re.ASCII,
)
_TELLING_SHAPE = re.compile(
    r"\(?\+[1-9](?!\d*\.\d+$).{7,}"  # international
    r"|(?:(?:00)?1[ .-])?(?:\(\d{3}\) ?\d{3}[ .-]?|\d{3}([.‑-])\d{3}\1|[2-9]\d\d \d{3} )\d{4}"  # American
    r"|\(\d{2,5}\) ?\d{3,5}[ -]?\d{3,5}"  # an area code in brackets
    r"|\d{3}-\d{3}-\d{3}|\d\d-\d\d-\d\d-\d\d|[2-9]\d\d \d\d \d\d \d\d"  # European, with no prefix
    r"|0(?=(?:\D?\d){8,13}$)\d{1,4}([ .-])\d{2,8}(?:(?:\2|-)\d{2,6}){0,4}"  # a trunk prefix
)
_SOMETHING_ELSE = re.compile(
    r"(?:19|20)\d\d([.-])[01]?\d\1[0-3]?\d(?: .*)?|[0-3]?\d([.-])[0-3]?\d\2(?:19|20)\d\d(?: .*)?"
    r"|(?:19|20)\d\d ?[ -](?:19|20)\d\d|\+?\d+\.\d+|\d{1,3}(?:\.\d{1,3}){3}|[1-9]\d{0,2}(?: ?000)+|(?:\d )+\d"
)
_CALLED = re.compile(
    r"\b(?:(?:tele|cell)?phones?|tel|mobile|mob|cell|fax|whatsapp|sms|hotline|helpline|landline|voicemail|dial"
    r"|tel[eé]fono?|t[eé]l[eé]phone|(?:my|his|her|their|your|our|contact) number"
    r"|(?:call|ring|text|reach|contact|answer|messag)\w*+(?: [\w'’]++){0,4} (?:at|on|to)|call|ring)\b"
    r"\D{0,24}$|(?:电话|電話|手机)\D{0,4}$|\b(?:office|home|work|desk|direct|contact)\W{0,2}:\W{0,3}$"
)
_CALLED_AFTER = re.compile(r"[ (-]{1,3}(?:mobile|cell|fax|phone|office|home|work)\b")
_OR = re.compile(r",? or (?:on |at )?| ?/ ?")
_DIGITS = range(7, 16)


def phones(around: Surroundings) -> Iterator[PiiSpan]:
    last_end = None
    for match in _NUMBER.finditer(around.text):
        number = match["number"].replace("\xa0", " ")
        if sum(map(str.isdigit, number)) > _DIGITS[-1]:
            yield from _one_after_another(match)
        elif sum(map(str.isdigit, number)) in _DIGITS and not _SOMETHING_ELSE.fullmatch(number):
            is_called_one = _CALLED.search(around.before(match.start())) or _CALLED_AFTER.match(
                around.after(match.end())
            )
            is_another = last_end is not None and _OR.fullmatch(around.text, last_end, match.start())
            if is_called_one or is_another or _TELLING_SHAPE.fullmatch(number):
                last_end = match.end()
                yield PiiSpan(*match.span(), "phone")
            else:
                yield from _one_after_another(match)


def _one_after_another(match: re.Match[str]) -> Iterator[PiiSpan]:
    """A phone number may stand beside other numbers, with only a space between."""
    parts = list(re.compile(r"\S+").finditer(match.string, *match.span("number")))
    while parts:
        for last in reversed(parts):
            number = match.string[parts[0].start() : last.end()]
            is_sure = _TELLING_SHAPE.fullmatch(number) and re.search(r"[+(-]", number)
            if is_sure and sum(map(str.isdigit, number)) in _DIGITS and not _SOMETHING_ELSE.fullmatch(number):
                yield PiiSpan(parts[0].start(), last.end(), "phone")
                break
        del parts[0]
