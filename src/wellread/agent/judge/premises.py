"""Finds the few excerpts that say most of what a claim says."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from wellread.agent.excerpts import Excerpt, cells_of
from wellread.agent.judge.phrasing import Word, held, phrasing
from wellread.text.blocks import without_bullet

MOST_PREMISES = 4
_ELSEWHERE = 0.75  # what a term counts for in a section that has not been drawn on yet
_IN_ORDER = 0.5
_LONGEST_PREMISE = 600  # characters of one excerpt, which bounds the checker's time
_RUN_ON = re.compile(r"(?<=[a-z]{2})\.(?=[A-Z][a-z])")  # text taken from a page may have lost a line break
_TICK = re.compile("^[✅✓✔☑]\ufe0f?$")
_CROSS = re.compile("^[❌✗✘✖☒]\ufe0f?$")


def stated(excerpt: Excerpt) -> str:
    """Its text as a statement."""
    return _stated(excerpt.kind, excerpt.header, excerpt.text)


@lru_cache(maxsize=2**14)
def _stated(kind: str, header: str, text: str) -> str:
    if kind == "sentence" and "`" not in text:
        return _RUN_ON.sub(". ", without_bullet(text))
    return spelt_out(header, text) if header else text


def spelt_out(head: str, row: str) -> str:
    """A table's row, with each cell after the name of its column."""
    columns, cells = cells_of(head), cells_of(row)
    columns += [""] * (len(cells) - len(columns))
    return "; ".join(_in_words(*pair, name=cells[0]) for pair in zip(columns, cells, strict=False)) + "."


def _in_words(column: str, cell: str, name: str) -> str:
    """No model reads a tick or a cross."""
    if _CROSS.match(cell) and column:
        return f"not {column} for {name}"
    return f"{column}: {_TICK.sub('yes', cell)}".lstrip(": ")


def terms_of(excerpt: Excerpt) -> frozenset[str]:
    """Its own, and those of its title and headings."""
    return held(stated(excerpt)) | held(excerpt.evidence.context)


def section_of(excerpt: Excerpt) -> tuple[str, str | None, str]:
    return excerpt.evidence.uri, excerpt.evidence.record_id, excerpt.evidence.heading


def about_its_subject(claim: str, evidence: Sequence[Excerpt]) -> list[Excerpt]:
    """Where two manuals have a section "Warranty", a claim about one product cannot rest on the other's."""
    said = held(claim)
    named: dict[str, set[frozenset[str]]] = defaultdict(set)
    for source in {each.evidence.place: each.evidence for each in evidence if each.evidence.heading}.values():
        named[source.heading].add(said & held(source.title))
    return [
        each
        for each in evidence
        if not any(
            others > said & held(each.evidence.title) and not others <= terms_of(each)
            for others in named[each.evidence.heading]
        )
    ]


def cover(
    claim: Sequence[Word], weights: Mapping[str, float], asked: frozenset[str], evidence: Sequence[Excerpt]
) -> list[Excerpt]:
    """Greedily, so the first says most. Each further one must add at least a word.

    Words count for more in the claim's own order. Of equals, the one most like the question is taken.
    """
    chosen: list[Excerpt] = []
    missing, pairs = set(weights), _pairs(claim)

    def gain(excerpt: Excerpt) -> float:
        return sum(weights[term] for term in missing & terms_of(excerpt))

    def worth(excerpt: Excerpt) -> tuple[float, ...]:
        in_order = sum(not missing.isdisjoint(pair) for pair in pairs & _pairs(phrasing(stated(excerpt))))
        is_near = not chosen or section_of(excerpt) in map(section_of, chosen)
        # A long block of code has many words, and says less with them than a sentence does.
        share = (1 if is_near else _ELSEWHERE) * (_ELSEWHERE if excerpt.kind == "code" else 1)
        return (
            round(share * (gain(excerpt) + _IN_ORDER * in_order), 6),
            len(weights.keys() & held(stated(excerpt))),
            len(asked & terms_of(excerpt)),
            -len(excerpt.text),
        )

    while missing and len(chosen) < MOST_PREMISES:
        if not (useful := [each for each in evidence if gain(each) >= (1 if chosen else 1e-6)]):
            break
        chosen.append(max(useful, key=worth))
        missing -= terms_of(chosen[-1])
    return chosen


def _pairs(row: Sequence[Word]) -> set[tuple[str, str]]:
    return set(pairwise(word.term for word in row))


def premise(excerpts: Sequence[Excerpt], evidence: Sequence[Excerpt]) -> str:
    """As the checker reads them: in the order of the source, under their headings."""
    parts: list[str] = []
    for excerpt in evidence:
        if any(excerpt is each for each in excerpts):
            if (context := excerpt.evidence.context) and f"{context}." not in parts:
                parts.append(f"{context}.")
            parts.append(stated(excerpt)[:_LONGEST_PREMISE])
    return " ".join(parts).replace("`", "")
