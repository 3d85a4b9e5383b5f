"""The words by which questions and column names are matched. The lists are English."""

import calendar
import re

from wellread.text.terms import key_terms, terms

_ORDINALS = ("first|1st", "second|2nd", "third|3rd", "fourth|4th|final")
_SHORT = {
    **dict(qty="quantity", amt="amount", dept="department", desc="description", addr="address"),  # noqa: C408
    **dict(hq="headquarters", tel="phone", telephone="phone", mgr="manager", ids="id", pct="percent"),  # noqa: C408
    **dict(jan="january", feb="february", apr="april", aug="august", sep="september", oct="october"),  # noqa: C408
    **dict(nov="november", dec="december"),  # noqa: C408
}
_ALIKE = [
    "price cost expensive cheap cheapest cheaper priciest",
    "revenue sales turnover earn earned",
    "employees headcount staff employ people",
    "salary paid pay wage",
    "age old oldest youngest older younger",
    "weight weigh heavy heaviest lightest heavier lighter",
    "height tall tallest shortest taller",
    "city town based located",
    "stock inventory",
]
_SAME = {term: each.split()[0] for each in _ALIKE for term in terms(each)}

RECKONING = re.compile(
    r"\b(?:how many|number of|count|total|sum|average|avg|mean|median|combined|altogether|(?:max|min)(?:imum)?"
    r"|most|least|fewest|top \w+|bottom \w+|(?!(?:requ|lat|inter|sugg|t|r|w|gu)est\b)\w+est|rank\w*|sort\w*|list"
    r"|(?:more|less|fewer|greater|higher|lower) than|(?:over|under|above|below) \W?\d|each|per|distinct|all)\b",
    re.IGNORECASE,
)
"""What is asked of a table, and seldom of prose."""
_OF_ANY_QUERY = frozenset(
    terms(
        """all altogether ascending average avg best biggest bottom combined count current currently descending
        different distinct each every far fewer fewest find get give greater greatest high higher highest
        largest least less list low lower lowest many max maximum mean min minimum more most much no not
        number over per please rank return show smallest sort sum tell top total under unique above below
        across both either one two three five ten whats"""
    )
)


def terms_of(text: str) -> list[str]:
    """Of a question or a name: "fourth-quarter" is Q4, and `UnitPrice` is "unit price"."""
    for number, ordinal in enumerate(_ORDINALS, 1):
        text = re.sub(rf"\b(?:(?:{ordinal})[ -]quarter|quarter {number})\b", f"Q{number}", text, flags=re.I)
    parts = re.split(r"[\W_]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", text)
    return key_terms(" ".join(_SHORT.get(part.lower(), part.lower()) for part in parts))


def without_orders(question: str) -> str:
    """ "Show the names" is not about a table of shows."""
    return re.sub(
        r"(?:^|(?<=[.?,] )|(?<=please ))(?:list|show|return|count|order|sort)\b|\blisted\b|\b(?:in \w+ing order|ordered by)\b",
        " ",
        question,
        flags=re.I,
    )


def subject_terms(question: str) -> set[str]:
    """Without numbers, and the words that say only what to do with the rows."""
    return {
        term
        for term in terms_of(without_orders(question))
        if term not in _OF_ANY_QUERY and not term.isdigit()
    }


def is_everyday_name(word: str) -> bool:
    """A month or a currency, which a query has in another form or not at all."""
    return word in {
        *calendar.month_name,
        *calendar.month_abbr,
        *calendar.day_name,
        *["EUR", "USD", "GBP", "ID"],
    }


def sense(term: str) -> str:
    return _SAME.get(term, term)
