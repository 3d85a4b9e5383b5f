"""What a person can read by itself: a paragraph, a list, a row, or code with the line that introduces it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wellread.agent.excerpts import Excerpt, joined
from wellread.agent.nearness import Nearness
from wellread.agent.worth import by_its_words
from wellread.text.terms import key_terms
from wellread.text.tokens import rough_tokens

LONGEST = 130  # tokens


class Promise(NamedTuple):
    """What makes it likely that a paragraph holds the answer."""

    section_nearness: float
    nearness: float
    coverage: float
    """The share of the question's terms that it has. Beside `nearness`, it tells of a mere echo."""
    logit: float
    """The reranker's, less the best of its section."""
    names: float
    """It has code or an identifier."""
    length: float
    rivals: float
    """How many paragraphs its section has. Both are logarithmic."""
    standing: float = 0.0
    """Its section's."""
    read: float = 0.0
    """It has the reader's words."""


# Printed by benchmarks/paragraphs.py, which fits them on the tuning halves of several sets at once.
WITH_READER = Promise(
    section_nearness=-0.67,
    nearness=0.55,
    coverage=-0.45,
    logit=0.25,
    names=0.04,
    length=0.58,
    rivals=-0.03,
    standing=0.13,
    read=2.03,
)
WITHOUT_READER = Promise(
    section_nearness=1.09,
    nearness=2.34,
    coverage=-0.85,
    logit=0.03,
    names=1.39,
    length=0.18,
    rivals=-0.17,
    standing=0.28,
    read=0.0,
)


@dataclass(frozen=True, slots=True, eq=False)
class Paragraph:
    excerpts: tuple[Excerpt, ...]
    promise: Promise

    @property
    def place(self) -> tuple[str, str]:
        return self.excerpts[0].evidence.place

    @property
    def text(self) -> str:
        return joined(self.excerpts)

    def has(self, excerpt: Excerpt) -> bool:
        return any(each is excerpt for each in self.excerpts)


def paragraphs(
    question: str, parts: Sequence[Excerpt], logits: Sequence[float], nearness: Nearness
) -> list[Paragraph]:
    """Of one section. `nearness` is that of each part, and lastly of the section's headings."""
    asked, groups, found = set(key_terms(question)), _grouped(parts), []
    for group in groups:
        text = " ".join(parts[at].text for at in group)
        promise = Promise(
            section_nearness=nearness.overall,
            nearness=nearness.among(group).overall,
            logit=max(logits[at] for at in group) - max(logits),
            rivals=math.log(len(groups)),
            **by_its_words(text, asked),
        )
        found.append(Paragraph(tuple(parts[at] for at in group), promise))
    return found


def _grouped(parts: Sequence[Excerpt]) -> list[list[int]]:
    groups: list[list[int]] = []
    for at, part in enumerate(parts):
        if groups and _belongs(part, [parts[each] for each in groups[-1]]):
            groups[-1].append(at)
        else:
            groups.append([at])
    return groups


def _belongs(part: Excerpt, group: Sequence[Excerpt]) -> bool:
    last = group[-1]
    if part.evidence is not last.evidence or part.kind == "row" or last.kind != "sentence":
        return False
    if last.text.endswith(":") or (part.kind == "code" and last.text[-1].isalnum()):
        return True
    goes_on = part.follows(last) or (part.is_item and any(each.is_item for each in group))
    return part.kind == "sentence" and goes_on and rough_tokens(joined([*group, part])) <= LONGEST
