"""What a request's own words say about where its answer is. The rules are for English."""

import re

from wellread import calculation
from wellread.text.terms import key_terms

EVERYDAY_FIGURES = {*range(13), 24, 52, 60, 100, 365, 1000}

_TIMELY = re.compile(
    r"\b(?:todays?|tonight|tomorrow|yesterday|right now|at the moment|these days|latest|newest|lately"
    r"|(?<!most )recent(?:ly)?|news|headlines?|breaking|weather|forecasts?|exchange rate|(?:stock"
    r"|share) price"
    r"|trading at|announced|rumou?rs?|(?:this|next) (?:morning|afternoon|evening|week|weekend))\b",
    re.IGNORECASE,
)
_FAINTLY_TIMELY = re.compile(r"\b(?:current(?:ly)?|now|(?:this|next) (?:month|year|season))\b", re.IGNORECASE)
_OUTWARD = re.compile(
    r"\b(?:(?:the|going|current) market|market (?:rate|average|price)|industry|competitors?|rivals?|analysts?"
    r"|inflation|national average|global|worldwide|find out (?:whether|if))\b",
    re.IGNORECASE,
)
_COMPARING = re.compile(r"\b(?:compar\w+|than|versus|vs|differ\w*|in line with|stacks? up|cover)\b", re.I)
_PRICED_TODAY = re.compile(r"\S+ .*\b(?:at|using) (?:today'?s|the (?:current|latest)|this week's) ", re.I)
_PERMISSION = re.compile(
    r"\b(?:why|explain|allowed|entitled|what happens|(?:can|may|must) (?:I|we|they))\b", re.I
)
_PERSONAL = re.compile(
    r"\b(?:(?:do|can|may|should|must|am) I|I need to"
    r"|(?:do|can) they|they need|what happens|who (?:has|needs) to)\b",
    re.I,
)
_BARS = frozenset(key_terms("target threshold limit cap enough eligible qualify approval breach"))
_COURTESIES = re.compile(r"(?:,? (?:pls|plz|please|thanks|thx|for me))+\W*$", re.IGNORECASE)
_NUMBER_WORDS = re.compile(
    r"\b(?:two|three|four|five|six|seven|eight|nine|ten|twelve|\w+teen|(?:twen|thir|for|fif|six|seven"
    r"|eigh|nine)ty"
    r"|half)\b",
    re.IGNORECASE,
)
_SENT_TO_THE_WEB = re.compile(
    r"\b(?:(?:on|from|search|check) (?:the )?(?:web|internet)|(?:search|look|check|find)\b.* online)\b"
    r"|^google\b",
    re.IGNORECASE,
)
_OURS = re.compile(r"\b(?:our|ours|we|us)\b|\b(?:Our|We|[Mm]y)\b")
_A_DOCUMENT = re.compile(
    r"\b(?:polic(?:y|ies)|handbook|manual|guide(?:lines?)?|procedures?|terms|minutes of|meeting|memo|rules?"
    r"|docs|documentation|notes)\b",
    re.IGNORECASE,
)
_EXPLAINING = re.compile(
    r"\b(?:why|how (?:do|does|can|should|to|often)|what is an?|can it|explain|summari[sz]e|describe"
    r"|walk me|steps?|what happens"
    r"|should|allowed|rules?|(?:can|may|must) (?:I|we)|ha(?:s|ve) to|needs? to)\b(?<!I need to)",
    re.IGNORECASE,
)
_A_PERIOD = re.compile(
    r"\b(?:today|yesterday|ago|so far|overdue|(?:this|last|next|past) (?:\d+ )?(?:day|week|month"
    r"|quarter|year))",
    re.IGNORECASE,
)
_REMEMBERING = re.compile(
    r"\b(?:what|which|when)\b.{0,30}\b(?:did|have|had) (?:I (?:\w+ )?ask|we (?:\w+ )?(?:discuss|talk)"
    r"|you (?:say|said|tell|told))"
    r"|\bI (?:already )?asked (?:you )?.{0,60}\b(?:earlier|before|yesterday|last \w+|the other day)"
    r"|\b(?:remind me )?what (?:you (?:said|told)|I asked)\b|\b(?:my|our) (?:last|previous"
    r"|earlier) (?:question|conversation|chat)",
    re.IGNORECASE,
)
_URL = re.compile(r"\bhttps?://[^\s<>\"'`]*[^\s<>\"'`.,;:!?)\]]")
_NUMBER = re.compile(r"(?<![\w.-])\d[\d,]*(?:[.:]\d+)?")
_YEAR = re.compile(r"(?:19|20)\d\d")
_SUMS = re.compile(
    r"[%+*×÷=^]| [-/x] |\b(?:how (?:much|many|long|far|old)|calculate|compute|work out|split|divided?"
    r"|multipl\w+"
    r"|add|subtract|plus|minus|times|sum|total|average|mean|per ?cent\w*|interest|each|per|convert|cost"
    r"|come to"
    r"|ratio|margin|discount|tax|tip|off)\b",
    re.IGNORECASE,
)
_A_SUM_TO_DO = re.compile(
    r"\b(?:what would|how much (?:would|will|can|do|is|does|in)|work out|calculate|convert"
    r"|at .{0,30}(?:rate|price))\b",
    re.IGNORECASE,
)
_WORKING = re.compile(
    r"\b(?:calculat|comput|convert|twice|double|half|percent|difference|ratio|sum\b|count up|work out|python"
    r"|prime|code\b|how (?:old|long ago|many (?:days|times)))",
    re.IGNORECASE,
)
_DATE = re.compile(
    r"\b\d{4}-\d\d-\d\d|\b(?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov"
    r"|Dec)\w* (?:\d\d?(?:\w\w)?,? )?\d{4}|\d:\d\d|\d ?[ap]m\b",
    re.IGNORECASE,
)
_OF_TIME = re.compile(
    r"\bwhat(?:'?s| is)? (?:the )?(?:time|day|date)\b(?! (?:is|does|do|are) the)|\bday of the week\b"
    r"|\btime ?zone\b"
    r"|\b(?:day|week|month|hour)s? (?:until+|till?|since|from|ago)\b|\bhow (?:many \w+|long) .*\bbetween\b",
    re.IGNORECASE,
)
_IN_A_UNIT = re.compile(r".* (?:in|into|to) (?P<unit>(?:[\w°/²]+ ){0,2}?[\w°/²]+)(?:,? please)?\W*$")
_AN_ORDER = re.compile(r"^\W*(?:what|which|who|whose|when|where|why|how|is|are|was|were|does|do|did)\b", re.I)


def is_timely(request: str) -> bool:
    return bool(_TIMELY.search(request))


def is_faintly_timely(request: str) -> bool:
    """ "The current rate" is as often in a policy as in the news."""
    return bool(_FAINTLY_TIMELY.search(request))


def without_timing(request: str) -> str:
    return _FAINTLY_TIMELY.sub("", request)


def without_courtesies(request: str) -> str:
    return _COURTESIES.sub("", request) if len(request) < 300 else request


def is_priced_today(request: str) -> bool:
    return bool(_PRICED_TODAY.match(request))


def looks_outward(request: str) -> bool:
    return bool(_OUTWARD.search(request))


def asks_a_meaning(request: str) -> bool:
    return bool(
        re.search(r"\bwhat (?:does|do) .{1,60} mean\b|\bwhat (?:sort|kind) of\b", request, re.IGNORECASE)
    )


def asks_for_a_due_date(request: str) -> bool:
    return names_a_document(request) and bool(re.search(r"\b(?:date|due|deadline|by when)\b", request))


def compares(request: str) -> bool:
    return bool(_COMPARING.search(request))


def is_personal(request: str) -> bool:
    return bool(_PERSONAL.search(request))


def bars_in(request: str) -> frozenset[str]:
    """Its terms for a line that a document draws, and that rows may be over or under."""
    return _BARS.intersection(key_terms(request))


def needs_a_source(request: str) -> bool:
    """Its figures alone do not settle it."""
    is_rated = re.search(r"\b(?:[Oo]ur|[Mm]y) (?:\w+ ){0,2}(?:rate|price|allowance)", request)
    return is_timely(request) or names_a_document(request) or bool(is_rated or _PERMISSION.search(request))


def is_only_figures(request: str) -> bool:
    """It has several figures, or nearly as many as other words."""
    amounts = amounts_in(request)
    return amounts > 2 or 2 * amounts >= sum(term.isalpha() for term in key_terms(request))


def may_want_a_figure(request: str) -> bool:
    is_otherwise = re.search(r"\b(?:who|which|where|name|how (?:do|to|can))\b", request, re.IGNORECASE)
    return not is_otherwise and len(request.split()) <= 20


def is_a_riddle(request: str) -> bool:
    """It supposes something, and then asks for a figure."""
    return asks_for_a_sum(request) and bool(
        re.match(r"(?:if|suppose|say) |(?!I\b|we\b)[^?]+\. \w", request, re.I)
    )


def is_a_conversion(request: str) -> bool:
    found = re.fullmatch(r"(?:\w+ )?-?[\d.,]+ ?([^\d]{1,25}?) (?:in|to|into) [^\d]{1,25}", request)
    return found is not None and calculation.is_unit(found[1])


def says_to_work_out(request: str) -> bool:
    return bool(re.search(r"\b(?:work out|calculate|what would|how much (?:do|can|will) I)\b", request, re.I))


def is_sent_to_the_web(request: str) -> bool:
    return bool(_SENT_TO_THE_WEB.search(request))


def is_ours(request: str) -> bool:
    return bool(_OURS.search(request))


def names_a_document(request: str) -> bool:
    return bool(_A_DOCUMENT.search(request))


def wants_explaining(request: str) -> bool:
    """A method, a reason or a rule, which no cell holds."""
    return bool(_EXPLAINING.search(request))


def is_about_a_period(request: str) -> bool:
    return bool(_A_PERIOD.search(request))


def is_about_earlier_sessions(request: str) -> bool:
    return bool(_REMEMBERING.search(request))


def may_be_an_order(request: str) -> bool:
    return not _AN_ORDER.match(request)


def urls_in(text: str) -> list[str]:
    return _URL.findall(text)


def numbers_in(text: str) -> list[str]:
    return [each.rstrip(",") for each in _NUMBER.findall(text)]


def amounts_in(request: str) -> int:
    """How many of its numbers are neither years, subscripts nor part of a name."""
    request = re.sub(r"(?<=[\w\])])(?:\[[-\d:]+\])+", "", request)
    nameless = re.sub(r"(?<=\w )(?:[A-Z][a-z]+ )+\d+\b(?![%.,:]\d| ?%)", "", request)
    return sum(not _YEAR.fullmatch(each) for each in numbers_in(nameless)) + len(
        _NUMBER_WORDS.findall(nameless)
    )


def asks_for_a_sum(request: str) -> bool:
    return bool(_SUMS.search(request))


def has_a_sum_to_do(request: str) -> bool:
    return bool(amounts_in(request) and _A_SUM_TO_DO.search(request))


def asks_to_convert(request: str) -> bool:
    return bool(
        wanted_unit(request) and re.search(r"\b(?:convert|give|express)|, in ", request, re.IGNORECASE)
    )


def asks_for_working(request: str) -> bool:
    return asks_about_time(request) or has_a_date(request) or bool(_WORKING.search(request))


def has_a_date(request: str) -> bool:
    return bool(_DATE.search(request))


def asks_about_time(request: str) -> bool:
    return bool(
        _OF_TIME.search(request) and re.search(r"(?i)\d|\b(?:until+|till?|today|now|is it)\b", request)
    )


def figures_in(text: str) -> set[float]:
    return {float(each.replace(",", "")) for each in re.findall(r"\d[\d,]{0,30}(?:\.\d+)?", text)}


def wanted_unit(request: str) -> str | None:
    """As in "How high is it, in feet?"."""
    found = _IN_A_UNIT.match(request[-200:])
    return found["unit"] if found and calculation.is_unit(found["unit"]) else None
