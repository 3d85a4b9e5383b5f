"""Finds every kind of PII in texts."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from wellread.core.privacy import PiiKind, PiiSpan
from wellread.encoders import Tagger
from wellread.privacy.accounts import cards, ibans
from wellread.privacy.addresses import emails, ip_addresses
from wellread.privacy.credentials import secrets
from wellread.privacy.identities import national_ids
from wellread.privacy.names import Names, names_in_columns, nouns_in, without_subjects
from wellread.privacy.phones import phones
from wellread.privacy.recurrences import Recurrences, Values
from wellread.privacy.surroundings import Surroundings

Found = Mapping[str, Sequence[PiiSpan]]
"""The spans in each text."""

_PATTERNS = (secrets, emails, ibans, national_ids, cards, ip_addresses, phones, names_in_columns)
"""Where two overlap, the earlier names the kind."""


class Finder:
    """Threads may share it."""

    def __init__(self, tagger: Tagger | None) -> None:
        self._names = Names(tagger) if tagger else None

    def load(self) -> None:
        if self._names:
            self._names.load()

    def each(self, texts: Iterable[str]) -> Found:
        """What is found in a text does not depend on the others."""
        return {text: _spread({text: spans}, {})[text] for text, spans in self._recognised(texts).items()}

    def together(self, texts: Iterable[str], known: Values | None = None) -> Found:
        """What is found in one text, or is `known`, is then found in all."""
        return _spread(self._recognised(texts), known or {})

    def _recognised(self, texts: Iterable[str]) -> Found:
        distinct = list(dict.fromkeys(texts))
        names = self._names.find(distinct) if self._names else [[] for _ in distinct]
        return {text: settled([*by_pattern(text), *its]) for text, its in zip(distinct, names, strict=True)}


def _spread(found: Found, known: Values) -> Found:
    nouns = nouns_in(found) if known or any(found.values()) else set()
    found = {text: without_subjects(text, spans, nouns) for text, spans in found.items()}
    again = Recurrences({**known, **values_in(found)}, nouns)
    return {text: settled([*spans, *again.find(text)]) for text, spans in found.items()}


def by_pattern(text: str) -> list[PiiSpan]:
    """All but the names in prose, with no model."""
    around = Surroundings(text)
    return settled(span for find in _PATTERNS for span in find(around))


def values_in(found: Found) -> dict[str, PiiKind]:
    return {text[span.start : span.end]: span.kind for text, spans in found.items() for span in spans}


def replaced(text: str, spans: Sequence[PiiSpan], by: Callable[[str, PiiSpan], str]) -> str:
    pieces, at = [], 0
    for span in spans:
        pieces += [text[at : span.start], by(text[span.start : span.end], span)]
        at = span.end
    return "".join([*pieces, text[at:]])


def settled(spans: Iterable[PiiSpan]) -> list[PiiSpan]:
    """In order. Those that overlap become one, of the kind that was given first, so that none sticks out."""
    merged: list[tuple[int, PiiSpan]] = []
    for rank, span in sorted(enumerate(spans), key=lambda each: each[1].start):
        if merged and span.start < merged[-1][1].end:
            earlier, last = merged.pop()
            span = PiiSpan(last.start, max(last.end, span.end), last.kind if earlier < rank else span.kind)
            rank = min(rank, earlier)
        merged.append((rank, span))
    return [span for _, span in merged]
