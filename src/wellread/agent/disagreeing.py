"""Finds sources that give different answers to one question, and shows them side by side."""

from collections.abc import Iterator, Sequence

from wellread.agent.clarifying import are_parallel, subject_of
from wellread.agent.dossier import Dossier, Section
from wellread.agent.draft import Draft
from wellread.agent.excerpts import Excerpt, joined
from wellread.agent.judge import Finding, Judge
from wellread.core.events import Wrote
from wellread.text.terms import words

DISAGREE = "The sources disagree."
DEPENDS = "It depends on which you mean."
_EITHER_MAY_HOLD = 0.25  # the risk of each side


def sides_to(claim: str, finding: Finding, dossier: Dossier, judge: Judge) -> list[Section]:
    """The sections for and against a claim, each cut to its one excerpt. Empty if none is against it."""
    own = dossier.section_with(finding.excerpts[0])
    against = [*judge.disputing(claim, finding, dossier.question, dossier.excerpts)]
    against += [each.best for each in dossier.sections if _is_rewritten_in(each, own, finding.excerpts[0])]
    others = {each.evidence.place: dossier.section_with(each).only(each) for each in reversed(against)}
    sides = [own.only(finding.excerpts[0]), *others.values()] if others else []
    return sorted(sides, key=lambda side: side.evidence.dated or side.evidence.fetched_at, reverse=True)


def show(draft: Draft, sides: Sequence[Section]) -> Iterator[Wrote]:
    """Two products' manuals do not disagree: each is right about its own."""
    is_each_right = are_parallel(sides[0], sides[1]) and subject_of(sides[0]) != subject_of(sides[1])
    yield draft.say(DEPENDS if is_each_right else DISAGREE)
    for side in sides:
        source = side.evidence
        date = f"dated {source.dated:%Y-%m-%d}" if source.dated else f"read {source.fetched_at:%Y-%m-%d}"
        yield draft.say(f"{source.title} ({date}):")
        yield draft.claim(joined([side.best]), [side.best], "supported", _EITHER_MAY_HOLD, " ")


def _is_rewritten_in(other: Section, own: Section, excerpt: Excerpt) -> bool:
    """Another edition of the same document has the same section, without these words."""
    is_edition = other.evidence.title != own.evidence.title and subject_of(other) == subject_of(own)
    theirs = " ".join(words(joined(other.excerpts).lower()))
    return is_edition and are_parallel(own, other) and " ".join(words(excerpt.text.lower())) not in theirs
