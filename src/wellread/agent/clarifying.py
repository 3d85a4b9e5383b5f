"""Notices when a question fits several different things in the library equally well."""

import re
from collections.abc import Callable, Sequence

from wellread.agent.dossier import Dossier, Section
from wellread.text.concepts import bare_title, key
from wellread.text.terms import key_terms, terms

# In reranker logits. Chosen so that hardly any question of the tuning sets is asked back.
LEAST_FIT = -2.5
MARGIN = 4.0
LONGEST_VAGUE = 5  # key terms; a longer question says enough to go on
LONGEST_BARE = 3

_EDITION = re.compile(r"v?\d[\d.]*")
_SAY_NOTHING = frozenset(
    terms("old new draft final copy archive archived current latest previous update updated revised version")
    + terms("document documentation faq guide handbook manual memo note page policy readme wiki")
)


def rivals(dossier: Dossier) -> dict[str, str]:
    """The things that it may be about, each with the question made precise for it. Empty if it is clear."""
    asked = set(key_terms(dossier.question))
    if not dossier.sections or not 0 < len(asked) <= LONGEST_VAGUE:
        return {}
    least = max(LEAST_FIT, max(section.fit for section in dossier.sections) - MARGIN)
    fitting = {
        s.evidence.title: s for s in reversed(dossier.sections) if s.fit >= least and _has_all(s, asked)
    }
    candidates = [section for section in dossier.sections if fitting.get(section.evidence.title) is section]
    if not candidates or _is_singled_out(candidates, asked):
        return {}
    for alike in (_are_namesakes, _are_unnamed_parallels, _speak_of_themselves):
        group = _group(candidates, alike, asked)
        if len(group) > 1:
            return {s.evidence.title: _made_precise(dossier.question, s.evidence.title) for s in group}
    return {}


def _group(
    candidates: Sequence[Section], alike: Callable[[Section, Section, set[str]], bool], asked: set[str]
) -> list[Section]:
    best, *others = candidates
    return [best, *(other for other in others if _differ(best, other) and alike(best, other, asked))]


def _has_all(section: Section, asked: set[str]) -> bool:
    """All but one word, which may be the asker's own, as "long" in "How long is the warranty?"."""
    return len(asked - section.terms) <= (len(asked) > 1)


def _is_singled_out(candidates: Sequence[Section], asked: set[str]) -> bool:
    """Whether the question has a word of one title that not all have."""
    return len({frozenset(subject_of(each) & asked) for each in candidates}) > 1


def _differ(one: Section, other: Section) -> bool:
    """Two editions of a document are one thing, about which they may disagree."""
    return subject_of(one) != subject_of(other) and one.best.text != other.best.text


def _are_namesakes(one: Section, other: Section, asked: set[str]) -> bool:
    """`Mercury (planet)` and `Mercury (element)`."""
    name = bare_title(one.evidence.title)
    return key(name) == key(bare_title(other.evidence.title)) and set(key_terms(name)) <= asked


def are_parallel(one: Section, other: Section) -> bool:
    """The same section of two pages that are made to one pattern, such as one for each product."""
    return bool(one.evidence.heading) and one.evidence.heading == other.evidence.heading


def _are_unnamed_parallels(one: Section, other: Section, asked: set[str]) -> bool:
    """A heading such as "Description" is no sign of vagueness in a question that says much."""
    is_vague = len(asked) <= LONGEST_BARE or not asked.isdisjoint(key_terms(one.evidence.heading))
    return is_vague and are_parallel(one, other) and not subject_of(one) & asked


def _speak_of_themselves(one: Section, other: Section, asked: set[str]) -> bool:
    """ "The kettle has a two-year warranty" in one manual, and "The toaster has one year's" in another."""
    said = [set(key_terms(each.best.text)) for each in (one, other)]
    own = [subject_of(one) - subject_of(other), subject_of(other) - subject_of(one)]
    is_alike = 2 * len(said[0] & said[1]) >= min(map(len, said))
    return is_alike and all(own[at] & (said[at] - said[1 - at] - asked) for at in (0, 1))


def subject_of(section: Section) -> set[str]:
    """What its title says that it is about, whichever the edition."""
    return {term for term in key_terms(section.evidence.title) if not _EDITION.fullmatch(term)} - _SAY_NOTHING


def _made_precise(question: str, title: str) -> str:
    bare = re.compile(rf"\b{re.escape(bare_title(title))}\b", re.IGNORECASE)
    if bare.search(question):
        return bare.sub(lambda _: title, question, count=1)
    return f"{question.rstrip('?. ')} for {title}?"
