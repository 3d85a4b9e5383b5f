"""Card numbers and bank accounts."""

import re
from collections.abc import Iterator

from wellread.core.privacy import PiiSpan
from wellread.privacy.checksums import is_iban, passes_luhn
from wellread.privacy.surroundings import Surroundings

# In a look-ahead, so that a number which stands before a card's does not hide it.
_CARD = re.compile(
    r"(?<![A-Za-z\d+])(?<!\d\.)(?<![\da-f]{4}-)"
    r"(?=(\d{12,19}+|\d{4}([ \xa0.-])\d{4,6}+(?:\2\d{3,6}+){1,3})(?![A-Za-z]|\.\d))",
    re.ASCII,
)
_ISSUED = re.compile(r"[2-6]\d{13,18}|4\d{12}|(?:5[06-8]|6\d)\d{10,11}|(?:1800|8[12]\d\d)\d{11,12}")
_OF_A_CARD = re.compile(r"\b(?:cards?|cc|credit|debit|visa|mastercard|amex|maestro|pan)\b")
_SHORTEST_CARD = 12
_IBAN = re.compile(
    r"(?<![A-Za-z\d])(?=([A-Z]{2}\d\d(?:[A-Z\d]{11,30}+"
    r"|(?:[ \xa0-][A-Z\d]{4}\b){2,7}(?:[ \xa0-][A-Z\d]{1,3})?))(?![A-Za-z\d]))",
    re.ASCII | re.IGNORECASE,
)
_SHORTEST_IBAN = 15
_HASH = re.compile(r"[\da-f-]+")
_GROUP = re.compile(r"\w+")


def cards(around: Surroundings) -> Iterator[PiiSpan]:
    """One number in ten passes the check, so it must also begin as cards do, or be called one."""
    for match in _CARD.finditer(around.text):
        is_called_one = bool(_OF_A_CARD.search(around.before(match.start())))
        for digits, end in _shortenings(match, _SHORTEST_CARD):
            if passes_luhn(digits) and len(set(digits)) > 1 and (is_called_one or _ISSUED.fullmatch(digits)):
                yield PiiSpan(match.start(), end, "card")
                break
        else:
            if is_called_one and len(re.sub(r"\D", "", match[1])) in (15, 16):  # mistyped
                yield PiiSpan(*match.span(1), "card")


def ibans(around: Surroundings) -> Iterator[PiiSpan]:
    for match in _IBAN.finditer(around.text):
        is_called_one = "iban" in around.before(match.start())
        end = next((end for compact, end in _shortenings(match, _SHORTEST_IBAN) if is_iban(compact)), None)
        if is_called_one or (end and not _HASH.fullmatch(match[1])):
            yield PiiSpan(match.start(), end or match.end(1), "iban")


def _shortenings(match: re.Match[str], shortest: int) -> Iterator[tuple[str, int]]:
    """Without its gaps, and where it ends, the longest first. The last groups may be something else."""
    groups = list(_GROUP.finditer(match.string, *match.span(1)))
    while len(compact := "".join(group[0] for group in groups)) >= shortest:
        yield compact, groups.pop().end()
