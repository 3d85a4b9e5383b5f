"""Says which sections a piece has, in what order, and what each is written from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from wellread.agent import prompts
from wellread.agent.consulting import Steps
from wellread.agent.pieces.choosing import Candidate
from wellread.agent.pieces.commission import Commission
from wellread.agent.pieces.material import PART_WORDS, Part
from wellread.core.answers import Evidence
from wellread.core.events import Decided
from wellread.llm import Misfit, Schema, parse_reply
from wellread.text.terms import key_terms

OFFERED_TIMES = 3  # as many parts as the rules would take
OUTLINE_TOKENS = 40  # for each part offered

_LONGEST_HEADING = 100  # characters
_SHORT_TITLE = 25
_SHOWN_CHARACTERS = 160
_NUMBERING = re.compile(r"^(?:(?:Chapter|Appendix|Step) \w+[.:]|[A-Z]?[\d.]*\d\.|:[\w-]+:|#+)\s+")
_OPENING = re.compile(r"introduction|overview|description", re.IGNORECASE)
_GENERIC = re.compile(r"(?:basic )?usage|examples?|notes?|options|parameters|synopsis", re.IGNORECASE)
_SECTION: Schema = {
    "type": "object",
    "properties": {"heading": {"type": "string"}, "notes": {"type": "array", "items": {"type": "integer"}}},
    "required": ["heading", "notes"],
    "additionalProperties": False,
}
_OUTLINE: Schema = {
    "type": "object",
    "properties": {"title": {"type": "string"}, "sections": {"type": "array", "items": _SECTION}},
    "required": ["title", "sections"],
    "additionalProperties": False,
}


@dataclass(frozen=True, slots=True)
class Section:
    heading: str
    parts: tuple[Part, ...]


@dataclass(frozen=True, slots=True)
class Outline:
    title: str
    sections: tuple[Section, ...]

    @property
    def parts(self) -> list[Part]:
        return [part for each in self.sections for part in each.parts]


def by_rule(topic: str, candidates: Sequence[Candidate], words: float) -> Outline:
    """The best parts that have so many words between them, page by page."""
    outline = Outline(topic[:1].upper() + topic[1:] if topic.split()[0].isalpha() else topic, ())
    places: dict[tuple[str, str], list[Part]] = {}
    for each in candidates:
        if words > 0:
            places.setdefault(each.part.evidence.place, []).append(each.part)
            words -= each.part.words
    for parts in places.values():
        outline = _with(outline, sorted(parts, key=lambda part: part.start), candidates)
    return outline


def widened(outline: Outline, candidates: Sequence[Candidate]) -> Outline | None:
    """With one section more, if there is anything left for one."""
    used = {each.evidence.place for each in outline.parts}
    spare = [each.part for each in candidates if each.part.evidence.place not in used]
    spare.sort(
        key=lambda part: 2 * part.words < PART_WORDS
    )  # one full section reads better than three scraps
    return _with(outline, spare[:1], candidates) if spare else None


def by_model(ruled: Outline, candidates: Sequence[Candidate], commission: Commission) -> Steps[Outline]:
    """It picks from what was found, so it cannot plan a section that there is no evidence for."""
    offered = [each.part for each in candidates[: OFFERED_TIMES * len(ruled.parts)]]
    listed = "\n".join(
        f"{n}. {each.evidence.label} ({each.words} words{', with code' if each.examples else ''}): "
        + " ".join(each.prose[:_SHOWN_CHARACTERS].split())
        for n, each in enumerate(offered, 1)
    )
    request = prompts.read("outline").format(
        piece=commission.described, notes=listed, words=sum(each.words for each in ruled.parts)
    )
    tokens = OUTLINE_TOKENS * (len(offered) + 2)
    reply = yield from commission.ask("outline", ruled.title, request, tokens, _OUTLINE)
    try:
        planned = parse_reply(reply or "", _OUTLINE)
    except Misfit:
        planned = {"sections": []}
    left, sections = dict(enumerate(offered, 1)), dict[str, Section]()
    for each in planned["sections"]:
        heading = _tidied(each["heading"])
        is_new = heading and heading.casefold() not in (*sections, "sources")
        if is_new and (parts := tuple(left.pop(n) for n in each["notes"] if n in left)):
            sections[heading.casefold()] = Section(heading, parts)
    if not sections:
        yield Decided("strategy", "outline by rule", "the model gave no usable outline")
        return ruled
    return Outline(_tidied(planned["title"]) or ruled.title, tuple(sections.values()))


def _with(outline: Outline, parts: Sequence[Part], candidates: Sequence[Candidate]) -> Outline:
    """The new section goes before the first that is further on in its page, or on a later page."""
    places = {each.part: (each.stage, each.part.page, each.part.start) for each in candidates}
    taken = {"sources", *(each.heading.casefold() for each in outline.sections)}
    names = _names(parts[0].evidence, outline.title)
    names += [f"{names[-1]} ({n})" for n in range(2, len(taken) + 2)]
    new = Section(next(each for each in names if each.casefold() not in taken), tuple(parts))
    sections = outline.sections
    at = next(
        (at for at, each in enumerate(sections) if places[each.parts[0]] > places[parts[0]]), len(sections)
    )
    return replace(outline, sections=(*sections[:at], new, *sections[at:]))


def _names(item: Evidence, topic: str) -> list[str]:
    """The best first. "Examples" says nothing away from its page, and nor may a page's take on the topic."""
    title = _tidied(item.title.partition(" — ")[0]) or "Notes"
    title = title.capitalize() if item.title.isalpha() and title.islower() else title  # from a file's name
    if not (heading := _tidied(item.heading.rpartition(" > ")[2])) or heading == title:
        return [title]
    if _OPENING.fullmatch(heading):
        return [title, f"{title}: {heading}"]
    is_aside = (
        set(key_terms(title)).isdisjoint(key_terms(f"{topic} {heading}")) and len(title) <= _SHORT_TITLE
    )
    return (
        [f"{title}: {heading}"]
        if is_aside or _GENERIC.fullmatch(heading)
        else [heading, f"{title}: {heading}"]
    )


def _tidied(heading: str) -> str:
    return _NUMBERING.sub("", " ".join(heading.split()))[:_LONGEST_HEADING].rstrip(" :")
