"""A name that the library never mentions is a strong sign that the answer is not in it."""

import re

from wellread.store.postings import Postings
from wellread.text.names import identifiers, named_in
from wellread.text.terms import whole_term, words

# A text may cover these without naming them: "at weekends".
_CALENDAR = re.compile(r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)days?")
_INITIALS = 2  # letters; so short a name may well be spelt out in the text


def unknown_names(query: str, postings: Postings | None) -> tuple[str, ...]:
    names = (name for name in named_in(query) if not _CALENDAR.fullmatch(name))
    return tuple(name for name in names if not (postings and _mentioned(name, postings)))


def _mentioned(name: str, postings: Postings) -> bool:
    """`Agent.run` is if `Agent` and `run` both are; `Wi-Fi` if wifi is; `Python3` if Python is."""
    if identifiers(name):
        return all(postings.search([whole_term(word)], 1) for word in words(name.replace(".", " ")))
    spellings = [name, name.replace("-", ""), name.rstrip("0123456789.-")]
    return len(name) <= _INITIALS or bool(postings.search([*map(whole_term, spellings)], 1))
