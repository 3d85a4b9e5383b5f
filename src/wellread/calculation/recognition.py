"""Spots, with no model, a question that is wholly a sum, a conversion or a matter of dates.

Every question comes through here. A wrong match costs the user their answer and a miss costs only a step of
planning, so what is in doubt is left alone.
"""

import re
from datetime import UTC, datetime

from wellread.calculation import arithmetic
from wellread.calculation.date_requests import LONGEST_REQUEST, dates
from wellread.calculation.expressions import Apply
from wellread.calculation.units import LONGEST_QUANTITY, kind_of, unit_named
from wellread.calculation.wording import NUMBER_WORDS, NotUnderstood, tidied, without_opener
from wellread.core.errors import WrongArguments

Call = tuple[str, dict[str, str]]

# A request starts with a number, a sign or one of these, which rules out most questions at a glance.
_FIRST_WORDS = """
    what which when if on how the a an half convert change express add subtract multiply divide increase
    decrease reduce round sqrt square cube log ln natural abs absolute factorial pow exp floor ceil pi minus
    negative sum total product average mean median min max minimum maximum percent percentage number count
    days weeks months years hours minutes seconds working business weekdays weekday day date time current
    local today todays tomorrow yesterday now noon midday midnight
"""
_STARTS = frozenset(_FIRST_WORDS.split()) | frozenset(NUMBER_WORDS)
_HOW_TO = ("how do ", "how can ", "how to ", "how does ", "how should ", "how is ")
_CONVERSIONS = (
    r"(?:(?P<told>convert) |change |express )?(?P<quantity>.+) (?:to|into|in|as) (?P<to>.+)",
    r"how (?:many|much) (?P<to>.+?) (?:(?:are |is )?(?:there )?in|is|are|makes?|equals?) (?P<quantity>.+)",
    r"(?P<quantity>.+?) (?:is|are|equals|=) how many (?P<to>.+)",
)
_NOT_SUMS = (
    r"24[/x]7(?:[/x]365)?|9/11|7/7|20/20|50/50|60/40|70/30|80/20|90/10|4x4|2x4"  # sayings
    r"|\d+(?:-\d+){2,}|\d+(?:/\d+){2,}|0\d+[-/]\d+|\d+[-/]0\d+"  # dates and telephone numbers
    r"|(?:19|20)\d\d[-/]\d\d|\d\d?/(?:19|20)\d\d|(?:19|20)\d\d/(?:19|20)\d\d"
    r"|\d+\.\d+[-/]\d+\.\d+|0x\d+|\d{3,}[x×]\d{3,}"  # versions, addresses, screens
    r"|[\d.]+(?: ?\(\d+\))+|\d+ of \d+"  # sections, pages
)
_ONLY_A_NUMBER = ("negate", "%", "scale", "pi", "e")
_OF_TIME = (
    r"\b(?:(?:week|work)?days?|weeks?|fortnights?|months?|years?|hours?|minutes?|seconds?|long|time|date"
    r"|today|tomorrow|yesterday|noon|midday|midnight)\b|\d ?[ap]\.?m\b|\d:\d\d"
)
_NOT_DATES = (  # each may ask what the word means, or follow up on an earlier question
    r"(?:local )?time|date|(?:the )?(?:day|year)|date and time|today|tomorrow|yesterday"
    r"|\d\S*(?: [ap]m)? (?:to|until) \d\S*(?: [ap]m)?"
)
_ANY_DAY = datetime(2028, 1, 1, tzinfo=UTC)  # of a leap year


def recognise(question: str) -> Call | None:
    """The tool that answers it and the tool's arguments."""
    if len(question) > LONGEST_REQUEST:
        return None
    asked = tidied(question, LONGEST_REQUEST)
    text = without_opener(asked).strip("`")
    lower = text.lower()
    first = re.match("[a-z]*", lower)
    if not text or (first and first[0] and first[0] not in _STARTS) or lower.startswith(_HOW_TO):
        return None
    told = asked.lower().startswith(("calculate", "compute", "work out", "evaluate"))
    return _conversion(text) or _sum(text, told) or _dates(asked, lower)


def _conversion(text: str) -> Call | None:
    if len(text) > LONGEST_QUANTITY:
        return None
    for pattern in _CONVERSIONS:
        found = re.fullmatch(pattern, text, re.IGNORECASE)
        if found and (to := unit_named(found["to"])) and (kind := kind_of(found["quantity"])):
            kinds = {kind, to.kind}
            is_liquid = kinds == {"mass", "volume"} and re.search(r"(?i)ounce|oz\b", text)
            if len(kinds) == 1 or is_liquid or found.groupdict().get("told"):
                return "convert_units", {"quantity": found["quantity"], "to": found["to"]}
    return None


def _sum(text: str, told: bool) -> Call | None:
    if not re.search(r"(?i)\d|\b(?:plus|minus|times|divided|squared|root)\b", text):
        return None
    span = re.fullmatch(r"(\d+)[-–](\d+)", text)
    if not told and (re.fullmatch(_NOT_SUMS, text.lower()) or (span and int(span[1]) < int(span[2]))):
        return None
    try:
        steps, _ = arithmetic.read(text)
    except NotUnderstood:
        return None
    works = any(isinstance(step, Apply) and step.operation not in _ONLY_A_NUMBER for step in steps)
    return ("calculate", {"expression": text}) if works else None


def _dates(request: str, text: str) -> Call | None:
    if not re.search(_OF_TIME, text) or re.fullmatch(_NOT_DATES, text):
        return None
    try:
        dates(request, _ANY_DAY)
    except NotUnderstood:
        return None
    except WrongArguments:
        if not _is_whole(request):
            return None
    return "dates", {"request": request}


def _is_whole(request: str) -> bool:
    """Whether only the way a date is written is at fault, so that the error is the best answer."""
    try:
        dates(re.sub(r"\b\d+([-/.])\d+\1\d+\b", "2028-01-01", request), _ANY_DAY)
    except WrongArguments:
        return False
    return True
