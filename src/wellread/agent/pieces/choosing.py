"""Ranks the parts that were read by what each would add to a piece."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from wellread.agent.likeness import Likeness
from wellread.agent.pieces.material import PART_WORDS, Part, parts_of
from wellread.agent.pieces.repeats import Said
from wellread.agent.pieces.researching import Survey
from wellread.agent.pieces.topics import Topic
from wellread.core.pieces import PieceKind
from wellread.search.searcher import Searcher
from wellread.text.terms import key_terms, terms

# In reranker logits. Round figures, chosen by reading outlines made from the manuals of Pydantic AI,
# PostgreSQL, MkDocs and Python.
COVERED = -1.0  # what the best part needs, for there to be a piece at all
ON_TOPIC = -4.0
FURTHEST_BEHIND = 10.0  # the best part; a piece had better be short than padded
FIT_WEIGHT = 0.4
FOUND_WEIGHT = 2.0
LINKED_WEIGHT = 2.5
TITLE_WEIGHT = 3.0
LENGTH_WEIGHT = 4.0
DEPTH_PENALTY = 0.8  # for each doubling of the parts that come before it on its page
SAME_PAGE_PENALTY = 1.0  # for each part of its page that is already chosen
FOLDER_PENALTY = 1.5  # for each folder deeper that its page is
NEW_PAGE_BONUS = 5.0  # while a piece rests on too few pages for its length
ADVANCED_PENALTY = 2.5
SET_UP_BONUS = 3.0
FIRST_BONUS = 1.5  # for the part that opens a page
IN_ORDER_MARGIN = 3.0  # how much worse an earlier part of a section may be, and still be taken first
GUIDE_BONUS = 2.0
EXAMPLE_BONUS: dict[PieceKind, float] = {"tutorial": 3.0, "blog": 1.0, "report": 0.0, "summary": 0.0}

ENOUGH_PAGES = 5
WORDS_PER_PAGE = 220

_READ_CHARACTERS = 400
_MOST_GRADED = 30  # parts for each that is wanted, which bounds the time
_ASIDE = re.compile(
    r"\b(?:change ?log|release notes|release \d|version \d+\.\d|what['’]s new|upgrade guide|see also"
    r"|next steps|table of contents|further reading|getting help|deprecated|contributing"
    r"|licen[sc]e|acknowledge?ments|bibliography)\b",
    re.IGNORECASE,
)
_ADVANCED = re.compile(
    r"\b(?:advanced|internals?|third-party|custom|troubleshooting|migrat\w+|low.level|API"
    r"|extending|interfac\w+)\b",
    re.IGNORECASE,
)
_PICTURE = re.compile(r"\.(?:png|jpe?g|gif|webp)$", re.IGNORECASE)
_GUIDE = re.compile(r"\b(?:tutorial|how-?to|getting started)\b", re.IGNORECASE)
_NUMBERED = re.compile(r"(?:Chapter\s)?(\d{1,3}(?:\.\d{1,3})*)\.\s")
_SET_UP_HEADING = re.compile(r"install|set(?:ting)?[ -]?up", re.IGNORECASE)
_SET_UP = re.compile(r"\b(?:install(?:ation|ing)?|set(?:ting)?[ -]?up)$", re.I)


@dataclass(frozen=True, slots=True)
class Candidate:
    part: Part
    worth: float
    stage: tuple[float, ...]
    """The lower it is, the earlier its page comes in a piece."""


def choose(survey: Survey, topic: Topic, kind: PieceKind, wanted: int, searcher: Searcher) -> list[Candidate]:
    """The best first, each allowing for those before it. Empty if the library does not cover the topic."""
    parts = [each for each in parts_of(survey.passages) if not _has(_ASIDE, each.evidence.context, topic)]
    standing, depths = _standings(survey, parts, topic), _depths(parts)
    prior = {each: standing[each.page] + _merit(each, topic, kind, depths[each]) for each in parts}
    parts = sorted(parts, key=lambda each: -prior[each])[: _MOST_GRADED * wanted]
    fits = _fits(parts, topic, searcher)
    if survey.unknown_names or not key_terms(topic.text) or max(fits, default=-math.inf) < COVERED:
        return []
    # A page that opens with the topic is about it throughout, though its later parts may not name it.
    about = {each.page for each, fit in zip(parts, fits, strict=True) if fit >= COVERED and not depths[each]}
    best = max(fits)
    least = max(ON_TOPIC, best - FURTHEST_BEHIND)
    # The words in a screenshot are seldom prose. A scan's are, and then it may well be the best part.
    has_text = any(fit == best and not _is_picture(each) for each, fit in zip(parts, fits, strict=True))
    stages = _stages(parts, standing, topic)
    return _varied(
        [
            Candidate(each, prior[each] + FIT_WEIGHT * max(fit, ON_TOPIC), stages[each.page])
            for each, fit in zip(parts, fits, strict=True)
            if (fit >= least or each.page in about) and not (has_text and _is_picture(each))
        ],
        SAME_PAGE_PENALTY * (1 if topic.core else 2),
    )


def _is_picture(part: Part) -> bool:
    return bool(_PICTURE.search(part.page))


def _fits(parts: Sequence[Part], topic: Topic, searcher: Searcher) -> list[float]:
    if not (topic.core and parts):
        naming = {each.page for each in parts if topic.subject in each.evidence.in_context}
        return [0.0 if each.page in naming else -math.inf for each in parts]
    texts = [f"{each.evidence.context}\n{each.prose[:_READ_CHARACTERS]}" for each in parts]
    grader = searcher.reranker if searcher.reranker.suits(topic.core, texts) else Likeness(searcher.embedder)
    return list(grader.score(topic.core, texts))


def _standings(survey: Survey, parts: Sequence[Part], topic: Topic) -> dict[str, float]:
    """A page is central if search finds it, others link to it, and its title is the topic and little else."""
    titles = {each.page: each.evidence.title for each in parts}
    most_found = max((survey.found.get(page, 0) for page in titles), default=0) or 1
    most_linked = max((survey.linked[page] for page in titles), default=0) + 1
    shallowest = min((page.count("/") for page in titles), default=0)
    asked, standings = set(key_terms(topic.query)), {}
    for page, title in titles.items():
        named = _named(title)
        standings[page] = (
            FOUND_WEIGHT * math.sqrt(survey.found.get(page, 0) / most_found)
            + LINKED_WEIGHT * math.sqrt(survey.linked[page] / most_linked) * (1 if topic.core else 3)
            + TITLE_WEIGHT * (len(asked & named) / max(1, len(named)) if topic.core else 2 * (asked == named))
            - FOLDER_PENALTY * min(2, page.count("/") - shallowest)
            + GUIDE_BONUS * bool(_GUIDE.search(title))
            - ADVANCED_PENALTY * _has(_ADVANCED, title, topic)
        )
    best = _best_of_chapter(standings, titles)
    return {page: (standings[page] + best[page]) / 2 for page in titles}


def _best_of_chapter(standings: dict[str, float], titles: dict[str, str]) -> dict[str, float]:
    chapters = {page: _number(title)[:1] or page for page, title in titles.items()}
    return {
        page: max(standings[other] for other in titles if chapters[other] == chapters[page])
        for page in titles
    }


def _named(title: str) -> set[str]:
    return set(key_terms(_NUMBERED.sub("", title).partition(" — ")[0]))


def _number(title: str) -> tuple[int, ...]:
    numbered = _NUMBERED.match(title)
    return tuple(map(int, numbered[1].split("."))) if numbered else ()


def _depths(parts: Sequence[Part]) -> dict[Part, int]:
    pages: dict[str, list[Part]] = defaultdict(list)
    for each in sorted(parts, key=lambda part: part.start):
        pages[each.page].append(each)
    return {each: depth for its in pages.values() for depth, each in enumerate(its)}


def _merit(part: Part, topic: Topic, kind: PieceKind, depth: int) -> float:
    is_set_up = bool(
        _SET_UP.search(part.evidence.title) and _SET_UP_HEADING.match(part.evidence.heading or "install")
    )
    listed = sum(each.is_item for each in part.sentences) / len(part.sentences)
    return (
        LENGTH_WEIGHT * (min(1, 1.5 * part.words / PART_WORDS) - listed)
        + (-DEPTH_PENALTY * math.log2(1 + depth) if depth else FIRST_BONUS)
        + EXAMPLE_BONUS[kind] * bool(part.examples)
        + SET_UP_BONUS * (is_set_up and kind == "tutorial" and not topic.core)
        - ADVANCED_PENALTY * _has(_ADVANCED, part.evidence.heading, topic)
        - ADVANCED_PENALTY * bool(re.search(r"\(.*\)`$", part.evidence.heading))  # an entry in a reference
    )


def _stages(parts: Sequence[Part], standings: dict[str, float], topic: Topic) -> dict[str, tuple[float, ...]]:
    """The subject's own page, setting up, guides, then the most central. A chapter keeps its order."""
    titles = {each.page: each.evidence.title for each in parts}
    best = _best_of_chapter(standings, titles)
    return {
        page: (
            bool(topic.core) or _named(title) != set(key_terms(topic.subject)),
            not (_SET_UP.search(title) or _SET_UP_HEADING.match(title)),
            not _GUIDE.search(title),
            -best[page],
            *_number(title),
        )
        for page, title in titles.items()
    }


def _has(pattern: re.Pattern[str], text: str, topic: Topic) -> bool:
    """What the topic itself asks for is not held against a part."""
    asked = set(terms(topic.text))
    return any(asked.isdisjoint(key_terms(each)) for each in pattern.findall(text))


def _varied(candidates: list[Candidate], penalty: float) -> list[Candidate]:
    """A section is taken from its beginning, and what another part has said is left out."""
    chosen: list[Candidate] = []
    pages: Counter[str] = Counter()
    said, words = Said(), 0
    while candidates:
        is_narrow = len(pages) < min(ENOUGH_PAGES, (words + PART_WORDS) // WORDS_PER_PAGE + 1)
        best = max(
            candidates,
            key=lambda each: (
                each.worth
                - penalty * pages[each.part.page]
                + NEW_PAGE_BONUS * (is_narrow and each.part.page not in pages)
            ),
        )
        best = min(
            (each for each in candidates if each.part.evidence is best.part.evidence),
            key=lambda each: each.part.order if each.worth >= best.worth - IN_ORDER_MARGIN else math.inf,
        )
        candidates.remove(best)
        sentences = [each.text for each in best.part.sentences]
        if 2 * sum(map(said.has, sentences)) <= len(sentences):
            chosen.append(best)
            pages[best.part.page] += 1
            said, words = said.and_also(sentences), words + best.part.words
    return chosen
