"""Finds the few excerpts that say most of what a claim says."""

import re
from collections.abc import Mapping, Sequence

from wellread.agent.excerpts import Excerpt
from wellread.agent.judge.phrasing import held
from wellread.text.blocks import without_bullet

MOST_PREMISES = 4
_ELSEWHERE = 0.75  # what a term counts for in a section that has not been drawn on yet
_LONGEST_PREMISE = 600  # characters of one excerpt, which bounds the checker's time
_RUN_ON = re.compile(r"(?<=[a-z]{2})\.(?=[A-Z][a-z])")  # text taken from a page may have lost a line break
_CELL_EDGE = re.compile(r"(?<!\\)\|")


def stated(excerpt: Excerpt) -> str:
    """A row is spelt out, with each cell after the name of its column."""
    if excerpt.kind == "sentence" and "`" not in excerpt.text:
        return _RUN_ON.sub(". ", without_bullet(excerpt.text))
    if excerpt.kind != "row" or not excerpt.header:
        return excerpt.text
    columns, cells = (
        _CELL_EDGE.split(row.strip().strip("|")) for row in (excerpt.header.partition("\n")[0], excerpt.text)
    )
    columns += [""] * (len(cells) - len(columns))
    pairs = zip(columns, cells, strict=False)
    return "; ".join(f"{column.strip()}: {cell.strip()}".lstrip(": ") for column, cell in pairs) + "."


def terms_of(excerpt: Excerpt) -> frozenset[str]:
    """Its own, and those of its title and headings."""
    return held(stated(excerpt)) | held(excerpt.evidence.context)


def section_of(excerpt: Excerpt) -> tuple[str, str | None, str]:
    return excerpt.evidence.uri, excerpt.evidence.record_id, excerpt.evidence.heading


def cover(weights: Mapping[str, float], asked: frozenset[str], evidence: Sequence[Excerpt]) -> list[Excerpt]:
    """Greedily, so the first says most. Each further one must add at least a word.

    Of equals, the one that has most of the question's terms is taken.
    """
    chosen: list[Excerpt] = []
    missing = set(weights)

    def gain(excerpt: Excerpt) -> float:
        return sum(weights[term] for term in missing & terms_of(excerpt))

    def worth(excerpt: Excerpt) -> tuple[float, float, int, int]:
        is_near = not chosen or section_of(excerpt) in map(section_of, chosen)
        own = sum(weights[term] for term in weights.keys() & held(stated(excerpt)))
        # A long block of code has many words, and says less with them than a sentence does.
        share = (1 if is_near else _ELSEWHERE) * (_ELSEWHERE if excerpt.kind == "code" else 1)
        return (
            round(share * gain(excerpt), 6),
            round(own, 6),
            len(asked & terms_of(excerpt)),
            -len(excerpt.text),
        )

    while evidence and missing and len(chosen) < MOST_PREMISES:
        best = max(evidence, key=worth)
        if gain(best) < (1 if chosen else 1e-6):
            break
        chosen.append(best)
        missing -= terms_of(best)
    return chosen


def premise(excerpts: Sequence[Excerpt], evidence: Sequence[Excerpt]) -> str:
    """As the checker reads them: in the order of the source, under their headings."""
    parts: list[str] = []
    for excerpt in evidence:
        if any(excerpt is each for each in excerpts):
            if (context := excerpt.evidence.context) and f"{context}." not in parts:
                parts.append(f"{context}.")
            parts.append(stated(excerpt)[:_LONGEST_PREMISE])
    return " ".join(parts).replace("`", "")
