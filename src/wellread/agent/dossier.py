"""The graded evidence for one question."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from wellread.agent.excerpts import Excerpt, headings_over
from wellread.agent.nearness import Nearness
from wellread.agent.paragraphs import WITH_READER, WITHOUT_READER, Paragraph, Promise
from wellread.core.answers import Evidence
from wellread.encoders.reader import Span
from wellread.search.signals import total
from wellread.text.terms import key_terms, terms


@dataclass(frozen=True, slots=True)
class Graded:
    excerpt: Excerpt
    worth: float


@dataclass(frozen=True, slots=True)
class Section:
    graded: tuple[Graded, ...]
    """In reading order, and never empty."""
    fit: float
    """The reranker's logit, which can be compared between questions."""
    standing: float
    """Among the sections found for this question."""
    paragraphs: tuple[Paragraph, ...]
    """The same excerpts, grouped."""
    nearness: Nearness

    @property
    def best(self) -> Excerpt:
        return max(self.graded, key=lambda item: item.worth).excerpt

    @property
    def evidence(self) -> Evidence:
        return self.best.evidence

    @property
    def excerpts(self) -> list[Excerpt]:
        return [item.excerpt for item in self.graded]

    @property
    def place(self) -> tuple[str, str]:
        return self.graded[0].excerpt.evidence.place

    def only(self, excerpt: Excerpt) -> "Section":
        return replace(self, graded=(Graded(excerpt, self.standing),))

    def cut_to(self, kept: Sequence[Excerpt]) -> "Section":
        graded = tuple(item for item in self.graded if item.excerpt in kept)
        paragraphs = tuple(each for each in self.paragraphs if any(one in kept for one in each.excerpts))
        return replace(self, graded=graded, paragraphs=paragraphs)

    @property
    def terms(self) -> set[str]:
        return set(terms(" ".join([headings_over(self.excerpts), *(part.text for part in self.excerpts)])))


@dataclass(frozen=True, slots=True)
class Dossier:
    question: str
    matter: str
    """What of the question the evidence was graded against."""
    sections: tuple[Section, ...]
    """Best first."""
    unknown_names: tuple[str, ...]
    span: Span | None
    """The reader's answer, where the question is of its kind."""
    confidence: float = 0.0
    """The chance that the best of the evidence answers the question."""
    rows: tuple[Excerpt, ...] = ()
    """Those of tables that the question names, and what is remarked beside them."""

    @property
    def graded(self) -> list[Graded]:
        return [item for section in self.sections for item in section.graded]

    @property
    def excerpts(self) -> list[Excerpt]:
        return [item.excerpt for item in self.graded]

    @property
    def outlook(self) -> str:
        return f"the chance that the evidence answers the question is {self.confidence:.0%}"

    @property
    def follows_hops(self) -> bool:
        return any(section.evidence.why.path for section in self.sections[:2])

    @property
    def holding_the_span(self) -> Excerpt | None:
        text = self.span.text if self.span else ""
        return _best([item for item in self.graded if text and text in item.excerpt.text])

    @property
    def key(self) -> Excerpt:
        """The one excerpt that is likeliest to answer. There must be a section."""
        return self.holding_the_span or _best(self.graded) or self.sections[0].best

    @property
    def is_looked_up(self) -> bool:
        """Whether the named rows are all that it has."""
        return bool(self.rows) and all(each in self.rows for each in self.excerpts)

    @property
    def musts(self) -> list[Excerpt]:
        """What no answer should leave out: the reader's words, named rows, and each side of a comparison."""
        sides = [each.best for each in self.sections if each.standing == self.sections[0].standing]
        return [*filter(None, [self.holding_the_span]), *self.rows, *(sides if sides[1:] else [])]

    def section_with(self, excerpt: Excerpt) -> Section:
        return next(section for section in self.sections if section.place == excerpt.evidence.place)

    def promises(self) -> list[tuple[Paragraph, Promise]]:
        """In reading order, with what depends on the other sections filled in."""
        read = self.span.text if self.span else ""
        return [
            (each, each.promise._replace(standing=section.standing, read=bool(read) and read in each.text))
            for section in self.sections
            for each in section.paragraphs
        ]

    def prospects(self) -> list[tuple[Paragraph, float]]:
        """Each paragraph's chance of holding the answer if any does, best first. There must be a section."""
        weights = WITH_READER if self.span else WITHOUT_READER
        totals = sorted(((each, total(its, weights)) for each, its in self.promises()), key=lambda p: -p[1])
        odds = [math.exp(score - totals[0][1]) for _, score in totals]
        whole = sum(odds)
        return [(each, its / whole) for (each, _), its in zip(totals, odds, strict=True)]

    @property
    def likeliest(self) -> Section:
        return self.section_with(self.prospects()[0][0].excerpts[0])

    def section_meant(self, said: Sequence[str]) -> Section:
        """Of the best two, the one that has more of what a model added to the question."""
        added = set(key_terms(" ".join(said))) - set(terms(self.question))
        return max(self.sections[:2], key=lambda section: len(added & section.terms))


def side_by_side(whole: Dossier, sides: Sequence[Dossier]) -> Dossier:
    """Each side's best section is made as good as the best for the whole question."""
    if not whole.sections or not all(side.sections for side in sides):
        return whole
    top, sections = whole.sections[0].standing, {each.place: each for each in whole.sections}
    for best in (side.sections[0] for side in sides):
        known = sections.get(best.place, best)
        lift = top - known.standing
        graded = tuple(replace(item, worth=item.worth + lift) for item in known.graded)
        sections[best.place] = replace(known, graded=graded, standing=top)
    in_order = sorted(sections.values(), key=lambda section: -section.standing)
    weakest = 0.0 if whole.unknown_names else min(side.confidence for side in sides)
    return replace(whole, sections=tuple(in_order), span=None, confidence=max(whole.confidence, weakest))


def _best(graded: Sequence[Graded]) -> Excerpt | None:
    return max(graded, key=lambda item: item.worth).excerpt if graded else None
