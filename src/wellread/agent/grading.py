"""Grades what the tools found: which sections and sentences matter, and how likely they hold the answer."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from wellread.agent import confidence
from wellread.agent.commissions import matter_of
from wellread.agent.dossier import Dossier, Graded, Section
from wellread.agent.excerpts import Excerpt, excerpts, headings_over, joined
from wellread.agent.judge.premises import about_its_subject
from wellread.agent.kinds import seeks_a_phrase
from wellread.agent.likeness import Likeness
from wellread.agent.nearness import Gauge
from wellread.agent.packing import pack
from wellread.agent.paragraphs import paragraphs
from wellread.agent.rows import look_up, narrowed
from wellread.agent.scratchpad import is_text
from wellread.agent.stories import is_their_own, without
from wellread.agent.worth import worths
from wellread.core.answers import Evidence
from wellread.core.events import ToolFinished
from wellread.encoders import Reranker
from wellread.encoders.reader import Reader, Span
from wellread.search.lessons import is_voted_down, is_voted_up
from wellread.search.searcher import Searcher
from wellread.text.language import is_english

# In reranker logits. Round figures, chosen on the tuning questions of benchmarks/documentation and the
# tuning halves of the multi-hop sets, for how often the answer ends up in the prompt.
SEARCH_WEIGHT = 2.0  # for each unit of the log-odds that search gave a passage
FIT_WEIGHT = 0.4
LATER_SEARCH_PENALTY = 2.0
LOOKED_UP_CHANCE = 0.3  # what stands for search's chance, where a tool found the passage by name
AGREEMENT_BONUS = 3.0  # where search had found it too
HOP_PENALTY = 3.0
MOST_SECTIONS = 5
READ_TOKENS = 260  # given more, the reader is distracted

_LEAST_CHANCE = 0.02


@dataclass(frozen=True, slots=True)
class _Found:
    passages: dict[str, Evidence]
    lead: float
    """How strongly the tools put it forward."""


class Grader:
    """For one run: it keeps the scores that it works out."""

    def __init__(self, searcher: Searcher, reader: Reader | None) -> None:
        self._reranker, self._reader = searcher.reranker, reader
        self._passages = searcher.size
        self._likeness = Likeness(searcher.embedder)
        self._searcher = searcher
        self._matters: dict[str, str] = {}
        self._logits: dict[tuple[str, str], float] = {}
        self._spans: dict[tuple[str, str], Span] = {}

    @cached_property
    def _gauge(self) -> Gauge:
        """It reads the catalog, which a run that grades nothing need not."""
        return Gauge(self._searcher.embedder, self._searcher.postings())

    def matter(self, question: str) -> str:
        """What a page could say of it: neither the form that it asks for, nor the user's own names."""
        if question not in self._matters:
            own = (name for name in self._searcher.unknown_names(question) if is_their_own(name, question))
            self._matters[question] = without(own, matter_of(question))
        return self._matters[question]

    def dossier(self, question: str, results: Sequence[ToolFinished]) -> Dossier:
        """The first result is taken to be the search for the question itself.

        Where ratings have put one source in another's place, the other is left out if the rest will do, or
        its words might still win.
        """
        found = sorted(_by_section(results), key=lambda each: -each.lead)[:MOST_SECTIONS]
        others = [each for each in found if not all(map(is_voted_down, each.passages.values()))]
        if len(others) < len(found) and any(
            is_voted_up(e) for each in others for e in each.passages.values()
        ):
            without = self._dossier(question, others, results)
            if without.confidence >= self._searcher.settings.min_confidence:
                return without
        return self._dossier(question, found, results)

    def _dossier(self, question: str, found: Sequence[_Found], results: Sequence[ToolFinished]) -> Dossier:
        matter = self.matter(question)
        texts = [item.in_context for each in found for item in each.passages.values()]
        grader = self._reranker if self._reranker.suits(matter, texts) else self._likeness
        sections = sorted(self._sections(matter, found, grader), key=lambda each: -each.standing)
        sections = _on_its_subject(matter, sections)
        unknown = results[0].unknown_names if results else ()
        unknown = tuple(name for name in unknown if name in matter or name not in question)
        lookups = look_up(matter, sections)
        sections, rows = narrowed(sections, lookups), tuple(one for each in lookups for one in each.excerpts)
        is_reranked = grader is self._reranker
        span = self._read(question, sections) if is_reranked else None
        dossier = Dossier(question, matter, tuple(sections), unknown, span, rows=rows)
        chance = confidence.chance(dossier, self.signs(dossier), lookups, is_reranked=is_reranked)
        return replace(dossier, confidence=chance)

    def signs(self, dossier: Dossier) -> confidence.Signs | None:
        if not dossier.sections:
            return None
        [likeness] = self._likeness.between(dossier.matter, [dossier.sections[0].evidence.in_context])
        return confidence.signs(dossier, likeness, self._passages)

    def misreads(self, text: str) -> bool:
        return self._likeness.misreads(text)

    def _sections(self, question: str, found: Sequence[_Found], grader: Reranker | Likeness) -> list[Section]:
        parts = [_excerpts(each) for each in found]
        if new := list({_shown(part) for its in parts for part in its if self._is_new(question, part)}):
            self._logits.update(
                zip(((question, text) for text in new), grader.score(question, new), strict=True)
            )
        sections: list[Section] = []
        for each, its in zip(found, parts, strict=True):
            if its:
                logits = [self._logits[question, _shown(part)] for part in its]
                fit = max([*logits, *_inherited(each, sections), *_whole(each, grader is self._reranker)])
                standing = each.lead + FIT_WEIGHT * fit
                graded = map(Graded, its, worths(question, its, logits, standing, fit))
                near = self._gauge.nearness(question, [*(part.text for part in its), headings_over(its)])
                grouped = paragraphs(question, its, logits, near)
                sections.append(Section(tuple(graded), fit, standing, tuple(grouped), near))
        return sections

    def _is_new(self, question: str, part: Excerpt) -> bool:
        return (question, _shown(part)) not in self._logits

    def _read(self, question: str, sections: Sequence[Section]) -> Span | None:
        """The sections are read together, since the answer may need two of them."""
        if not (self._reader and sections and seeks_a_phrase(question) and is_english(question)):
            return None
        runs = pack([item for section in sections for item in section.graded], READ_TOKENS, math.inf)
        text = "\n".join(f"{run[0].evidence.label}: {joined(run)}" for run in runs)
        if (question, text) not in self._spans:
            [span] = self._reader.read(question, [text])
            labels = (f"{run[0].evidence.label}: " for run in runs)  # it may have begun in one
            rest = min((span.text.removeprefix(label) for label in labels), key=len)
            self._spans[question, text] = Span(rest, span.logit)
        return self._spans[question, text]


def _on_its_subject(question: str, sections: Sequence[Section]) -> list[Section]:
    """A question about the 2025 policy is not answered from the same section of the 2023 one."""
    kept = about_its_subject(question, [section.best for section in sections])
    return [section for section in sections if any(section.best is each for each in kept)]


def _by_section(results: Sequence[ToolFinished]) -> list[_Found]:
    passages: dict[tuple[str, str], dict[str, Evidence]] = defaultdict(dict)
    leads: dict[tuple[str, str], float] = {}
    for order, result in enumerate(results):
        for item in filter(is_text, result.evidence):
            passages[item.place].setdefault(item.markdown, item)
            leads[item.place] = _lead(item, leads.get(item.place), is_later=order > 0)
    return [_Found(passages[place], leads[place]) for place in passages]


def _lead(item: Evidence, so_far: float | None, is_later: bool) -> float:
    is_looked_up = bool(item.why.defines) and not item.score
    chance = LOOKED_UP_CHANCE if is_looked_up else min(max(item.score, _LEAST_CHANCE), 1 - _LEAST_CHANCE)
    lead = SEARCH_WEIGHT * math.log(chance / (1 - chance))
    if is_later and item.score:
        lead -= LATER_SEARCH_PENALTY
    return lead if so_far is None else max(lead, so_far + AGREEMENT_BONUS * is_looked_up)


def _excerpts(found: _Found) -> list[Excerpt]:
    """In order, and once where passages overlap."""
    distinct: dict[tuple[int, int] | int, Excerpt] = {}
    for item in sorted(found.passages.values(), key=lambda item: item.pin.start if item.pin else 0):
        for part in excerpts(item):
            offset = item.pin.start - item.lead if item.pin else None
            distinct.setdefault(
                id(part) if offset is None else (offset + part.start, offset + part.end), part
            )
    return list(distinct.values())


def _shown(part: Excerpt) -> str:
    return f"{part.evidence.context}\n{part.header}{part.text}"


def _whole(found: _Found, is_reranked: bool) -> list[float]:
    """What search made of its passages, whose sentences may fit only together."""
    return [item.relevance for item in found.passages.values() if is_reranked and item.relevance is not None]


def _inherited(found: _Found, better: Sequence[Section]) -> list[float]:
    """What a hop reaches seldom resembles the question, so it is judged by where the hop began."""
    parents = {item.why.path[-1].uri for item in found.passages.values() if item.why.path}
    return [section.fit - HOP_PENALTY for section in better if section.evidence.uri in parents]
