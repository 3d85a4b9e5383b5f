"""Finds what has become of a quote: the same words, an edited form of them, or nothing."""

from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import lru_cache

from wellread.agent.excerpts import Excerpt, excerpts
from wellread.core.answers import Evidence, Pin
from wellread.core.clock import now
from wellread.store import revisions, stale
from wellread.store.catalog import Catalog
from wellread.text.inline import plain
from wellread.text.places import section_uri
from wellread.text.sections import sections
from wellread.text.terms import operators, words

# Shares of words in common. Text is known by its place too, so less is asked of it there.
ALIKE_IN_PLACE, ALIKE_ELSEWHERE = 0.45, 0.7
_DISTINCTIVE = 12  # words, which are unlikely to stand together elsewhere about another thing

Elsewhere = Callable[[str], Sequence[Excerpt]]
"""What a search of the library finds for a text."""


@dataclass(frozen=True, slots=True)
class Counterpart:
    old: Excerpt
    new: Excerpt | None
    section: Sequence[Excerpt] = ()
    """What now stands under the old one's heading."""

    @property
    def is_same(self) -> bool:
        """In prose, a name may be respelt with a space or without."""
        gap = "" if self.old.kind == "sentence" and "`" not in self.old.text else " "
        return self.new is not None and gap.join(wording(self.new.text)) == gap.join(wording(self.old.text))


class Editions:
    """It keeps the versions that it has lately read."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._excerpts = lru_cache(64)(self._read)

    def counterparts(self, pin: Pin, elsewhere: Elsewhere) -> list[Counterpart]:
        with self._catalog.read() as db:
            current = stale.successor(db, pin.version)
        quoted = [each for each in self._excerpts(pin.version) if _overlaps(each, pin)]
        if current == pin.version:
            return [Counterpart(each, each) for each in quoted]
        document = self._excerpts(current) if current else []
        before = {wording(each.text) for each in self._excerpts(pin.version)}
        return [_find(each, document, elsewhere, before - {wording(each.text)}) for each in quoted]

    def _read(self, version_id: int) -> list[Excerpt]:
        with self._catalog.read() as db:
            document = revisions.version(db, version_id)
        found: list[Excerpt] = []
        for section in sections(document) if document else ():
            assert document
            pin = Pin(version_id, section.blocks[0].start, section.blocks[-1].end)
            markdown, uri = document.markdown[pin.start : pin.end], section_uri(document.uri, section.anchor)
            evidence = Evidence("passage", uri, document.title, markdown, plain(markdown), now())
            found += excerpts(replace(evidence, heading=" > ".join(section.headings), pin=pin))
        return found


@lru_cache(4096)
def wording(text: str) -> tuple[str, ...]:
    """Without case, markup or the language of a fence."""
    text = text.partition("\n")[2] if text.startswith(("```", "~~~")) else text
    return tuple(word.lower() for word in [*words(text), *(each for each in operators(text) if "=" in each)])


def _find(
    old: Excerpt, document: Sequence[Excerpt], elsewhere: Elsewhere, others: Set[tuple[str, ...]]
) -> Counterpart:
    """An edit in place comes before the old words elsewhere, which may be about another thing.

    `others` stood beside it before, so however like it one of them is, that is not what it has become.
    """
    section = [each for each in document if each.evidence.heading == old.evidence.heading]
    in_place, likeness = _nearest(old, section)
    if likeness >= ALIKE_ELSEWHERE:
        return Counterpart(old, in_place, section)
    for is_far in (False, True):
        candidates = elsewhere(old.text) if is_far else document
        moved, its_likeness = _nearest(old, (each for each in candidates if wording(each.text) not in others))
        if its_likeness >= ALIKE_ELSEWHERE and (
            likeness < ALIKE_IN_PLACE or len(wording(old.text)) > _DISTINCTIVE
        ):
            return Counterpart(old, moved, section)
    return Counterpart(old, in_place if likeness >= ALIKE_IN_PLACE else None, section)


def _nearest(old: Excerpt, candidates: Iterable[Excerpt]) -> tuple[Excerpt | None, float]:
    was, best, most = wording(old.text), None, 0.0
    matcher = SequenceMatcher(None, (), was, autojunk=False)
    for each in (each for each in candidates if (each.kind == "code") == (old.kind == "code")):
        matcher.set_seq1(wording(each.text))
        measure = matcher.quick_ratio if old.kind == "row" else matcher.ratio  # columns may change places
        if matcher.quick_ratio() > most and (likeness := measure()) > most:
            best, most = each, likeness
    return best, most


def _overlaps(excerpt: Excerpt, pin: Pin) -> bool:
    offset = excerpt.evidence.pin.start if excerpt.evidence.pin else 0
    return offset + excerpt.start < pin.end and pin.start < offset + excerpt.end
