"""The words by which questions and the names of columns are matched. The lists are English."""

import calendar
import re
from difflib import SequenceMatcher

from wellread.text.terms import key_terms, terms

RECKONING = re.compile(
    r"\b(?:how many|number of|count|total|sum|add(?:s|ed)? up|average|avg|median|combined|altogether|rank\w*"
    r"|(?:max|min)(?:imum)?|most|least|top|bottom|(?!(?:requ|lat|inter|sugg|inv|t|r|w|gu)est\b)\w+est|list"
    r"|sort\w*|(?:more|less|\w+er) than|(?:over|under|above|below|between|after|before) \S*\s?\d+"
    r"|each|per|distinct|all|every(?:one)?|break ?down)\b",
    re.IGNORECASE,
)
"""What is asked of a table, and seldom of prose."""
DENYING = re.compile(r"\b(?:no|not|never|without|none|zero|neither|except|excluding|lacks?)\b|n['’]t\b", re.I)
OF_DATES = frozenset(terms(" ".join([*calendar.month_name, "day week month year quarter when date"])))

_ORDINALS = ("first|1st", "second|2nd", "third|3rd", "fourth|4th|final")
_SHORTENED = """qty:quantity amt:amount dept:department desc:description addr:address hq:headquarters
    headquartered:headquarters tel:phone telephone:phone mgr:manager ids:id pct:percent ext:extension
    jan:january feb:february apr:april aug:august sep:september oct:october nov:november dec:december
    spent:spend"""
_SHORT = dict(pair.split(":") for pair in _SHORTENED.split())
_ALIKE = (
    "price cost expensive cheap cheapest cheaper priciest charge",
    "revenue sales turnover earn earnings sold",
    "employees headcount staff employ people everyone workers",
    "salary paid pay wage",
    "age old oldest youngest older younger",
    "weight weigh heavy heaviest lightest heavier lighter",
    "height tall tallest shortest taller",
    "city town based located location headquarters office",
    "stock inventory units",
    "start joined hired hire",
    "value worth amount",
)
_SAME = {term: each.split()[0] for each in _ALIKE for term in terms(each)}
_OF_ANY_QUERY = frozenset(
    terms(
        """all altogether ascending average avg best big biggest bottom combined count current currently
        descending different distinct each every far fewer fewest find get got give greater greatest high
        higher highest large largest least less list long longest low lower lowest many max maximum mean min
        minimum more most much no not number over per please rank return show small smallest sort sum tell
        top total under unique above below across both either one two three five ten whats wheres whos
        between after before since first last still single just only out up down off here m d ve ll re
        need want know like make made come came bring brought take took put add break share percentage
        euro dollar pound eur usd gbp far right now figure quick quickly check pull"""
    )
)
VAGUE = frozenset(terms("company firm business organisation anything anyone someone use work recent change"))
"""These may name a column, and are no loss if they do not."""
_ORDERS = re.compile(
    r"(?:^|(?<=[.?,] )|(?<=please ))(?:list|show|return|count|sort)\b|\b(?:listed|in \w+ing order"
    r"|ordered by)\b",
    re.IGNORECASE,
)
_EVERYDAY_NAMES = {*calendar.month_name, *calendar.month_abbr, *calendar.day_name, "EUR", "USD", "GBP", "ID"}
_EVERYDAY_NAMES |= {"SQL", "SQLite", "CSV", "Excel", "PostgreSQL", "Postgres"}


def terms_of(text: str) -> list[str]:
    """Of a question or a name: "fourth-quarter" is Q4, and `UnitPrice` is "unit price"."""
    for number, ordinal in enumerate(_ORDINALS if "quarter" in text.lower() else (), 1):
        text = re.sub(rf"\b(?:(?:{ordinal})[ -]quarter|quarter {number})\b", f"Q{number}", text, flags=re.I)
    parts = re.split(r"[\W_]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", text)
    return key_terms(" ".join(_SHORT.get(part.lower(), part.lower()) for part in parts))


def without_orders(question: str) -> str:
    """ "Show the names" is not about a table of shows."""
    return _ORDERS.sub(" ", question)


def subject_terms(question: str) -> set[str]:
    """Without numbers, and the words that say only what to do with the rows."""
    return {term for term in terms_of(without_orders(question)) if is_telling(term)}


def is_telling(term: str) -> bool:
    return term not in _OF_ANY_QUERY and not term.isdigit()


def is_everyday_name(word: str) -> bool:
    """A month, a currency or a kind of file, which a query has in another form or not at all."""
    return word in _EVERYDAY_NAMES


def are_akin(one: str, other: str) -> bool:
    """Synonyms, forms of one word that stemming leaves apart, or a word and its misspelling."""
    if _SAME.get(one, one) == _SAME.get(other, other):
        return True
    if one[:2] != other[:2] or min(len(one), len(other)) < 5:
        return False
    is_misspelt = SequenceMatcher(None, one, other).ratio() > (0.76 if one[:4] == other[:4] else 0.85)
    return one.startswith(other) or other.startswith(one) or is_misspelt
