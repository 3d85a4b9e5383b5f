"""How something newly told stands to what is already remembered. Where in doubt, both are kept."""

import re
from typing import Literal

from wellread.core.learning import Memory
from wellread.memory.telling import Told
from wellread.text.terms import key_terms, terms

Bearing = Literal["repeats", "extends", "replaces"]

_DENIAL = re.compile(r"\b(?:not|never|no longer|no more|stopped)\b|n['’]t\b", re.IGNORECASE)
_EMPTY = frozenset(
    terms("now actually really always still only not never no longer more don doesn isn please from stopped")
)
# Each has one value at a time, which "I use" does not.
_HAS_ONE_VALUE = re.compile(
    r"(call me|I live in|I work (?:at|for)|I(?:['’]m| am) based in)\b|(.+?) (?:is|are|should be|must be) ",
    re.IGNORECASE,
)
_A_STATE = re.compile(
    r"(?:very |too )?(?:down|up|off|away|out|slow|fast|full|busy|broken|old|new|sick|ill|late|(?:on|off)line"
    r"|[a-z]{3,}(?:ed|ing|ful|less|ous|able|ible|ic|ive))"
)
_OPPOSITES = [
    (frozenset(terms(one)), frozenset(terms(other)))
    for one, other in (
        ("short shorter brief concise terse", "long longer detailed thorough"),
        ("formal", "casual informal"),
        ("simple", "technical"),
        ("metric", "imperial"),
    )
]


def bearing_on(told: Told, old: Memory) -> Bearing | None:
    new_terms, old_terms = _said(told.text), _said(old.text)
    if told.about and old.about and _said(told.about) != _said(old.about):
        is_about_both = bool(new_terms & _said(old.about) and old_terms & _said(told.about))
        return "replaces" if is_about_both and _subject(told.text) == (_subject(old.text) or None) else None
    is_denied = is_denial(told.text) != is_denial(old.text)
    agrees = not is_denied and _in_the_same_order(told.text, old.text)
    if new_terms == old_terms:
        return "repeats" if agrees else "replaces"
    if agrees and min(len(new_terms), len(old_terms)) > 1:
        if new_terms < old_terms:
            return "repeats"
        if old_terms < new_terms:
            return "extends"
    return "replaces" if (told.about and old.about) or _conflict(told, old, is_denied) else None


def is_denial(text: str) -> bool:
    return bool(_DENIAL.search(text))


def _conflict(told: Told, old: Memory, is_denied: bool) -> bool:
    new, before = _said(told.text), _said(old.text)
    if is_denied:
        return len(new) > 1 and new < before and is_denial(told.text)
    if (subject := _subject(told.text)) or _subject(old.text):
        return subject == _subject(old.text) and _is_one_property(told.text, old.text)
    if all(any(map(str.isdigit, term)) for term in new ^ before):
        return bool(new & before) and terms(told.text)[:2] == terms(old.text)[:2]
    return told.kind == old.kind == "preference" and (
        any((new & one and before & other) or (new & other and before & one) for one, other in _OPPOSITES)
        or (len(new - before) == len(before - new) == 1 and bool(new & before) and _ends_alike(told, old))
    )


def _is_one_property(new: str, old: str) -> bool:
    """A printer may be both "on the second floor" and "out of toner". A name or a figure outdates another."""
    one, other = (
        _HAS_ONE_VALUE.sub("", text, count=1).strip(" .!").removeprefix("now ") for text in (new, old)
    )
    is_short = max(len(one.split()), len(other.split())) <= 2
    return (is_short and _sort_of(one) == _sort_of(other)) or one.lower().split()[
        :1
    ] == other.lower().split()[:1]


def _sort_of(value: str) -> str:
    if _A_STATE.fullmatch(value):
        return value.lower()  # each can hold beside any other
    return "figure" if value[:1].isdigit() else "name"


def _in_the_same_order(new: str, old: str) -> bool:
    """ "I prefer Go to Python" has the same words as its opposite."""
    shared = _said(new) & _said(old)
    one, other = ([term for term in dict.fromkeys(terms(text)) if term in shared] for text in (new, old))
    return one == other


def _ends_alike(told: Told, old: Memory) -> bool:
    """As "Answer in French" and "Answer in German" do."""
    return told.text.lower().split()[-2:-1] == old.text.lower().split()[-2:-1] == ["in"]


def _subject(text: str) -> frozenset[str]:
    found = _HAS_ONE_VALUE.match(text)
    return _said(found[1] or found[2]) if found else frozenset()


def _said(text: str) -> frozenset[str]:
    return frozenset(key_terms(text)) - _EMPTY
