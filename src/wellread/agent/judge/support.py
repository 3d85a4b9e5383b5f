"""Finds the excerpts that bear out code, or a sentence where it or its source is not in English."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from wellread.agent.excerpts import Excerpt, joined
from wellread.agent.likeness import Likeness
from wellread.agent.segments import Segment
from wellread.agent.wording import Wording
from wellread.text.blocks import opens_fence, without_bullet
from wellread.text.language import ENGLISH, language_of
from wellread.text.terms import terms, whole_term, words

# Tuned on the "tune" half of benchmarks/questions.jsonl.
MIN_COVERAGE = 0.7  # the share of a sentence's terms, by weight, that its quotes must hold
MAX_QUOTES = 3
_LITERAL_WEIGHT = 2.0
_ASKED_WEIGHT = 0.4  # an answer may echo the question in words that the source does not use
# The likeness that a translation needs. Chosen on the "tune" half of benchmarks/multilingual.toml.
MIN_LIKENESS = 0.65


@dataclass(frozen=True, slots=True)
class Support:
    excerpts: tuple[Excerpt, ...]
    coverage: float
    """From 0 to 1; 0 if it states a number or a name that the evidence does not."""

    @property
    def sufficient(self) -> bool:
        return bool(self.excerpts) and self.coverage >= MIN_COVERAGE


def find_support(segment: Segment, question: str, evidence: Sequence[Excerpt], likeness: Likeness) -> Support:
    """From one section: a sentence stitched together from several is most often an invention."""
    by_section: dict[tuple[str, str], list[Excerpt]] = {}
    for excerpt in evidence:
        by_section.setdefault((excerpt.evidence.uri, excerpt.evidence.heading), []).append(excerpt)
    found = (
        _for_code(segment.text, set(terms(question)), section)
        if segment.is_code
        else _for_sentence(without_bullet(segment.text), question, section, likeness)
        for section in by_section.values()
    )
    return max(found, key=lambda support: support.coverage, default=Support((), 0.0))


def _for_sentence(sentence: str, question: str, section: Sequence[Excerpt], likeness: Likeness) -> Support:
    asking = language_of(question)
    written, read = language_of(sentence, asking), language_of(section[0].evidence.text, asking)
    wording = Wording(written)
    asked = set(terms(question)) if written == ENGLISH else wording.held(question)
    support = _by_words(sentence, asked, section, wording)
    if support.sufficient or written == read:
        return support
    return _by_meaning(sentence, asked, section, wording, Wording(read), likeness)


def _by_words(sentence: str, asked: set[str], section: Sequence[Excerpt], wording: Wording) -> Support:
    literals = wording.literals(sentence)
    weights = {
        term: _LITERAL_WEIGHT if term in literals else _ASKED_WEIGHT if term in asked else 1.0
        for term in wording.asserted(sentence) | literals
    }
    numbers = wording.numbers(sentence)
    other_rows = [e for e in section if e.kind == "row" and numbers and not numbers & wording.numbers(e.text)]
    chosen, missing = _cover(weights, [excerpt for excerpt in section if excerpt not in other_rows], wording)
    invented = (missing & literals) - (asked - numbers)  # a name may come from the question; a number may not
    # One row's subject, with another's figure.
    borrowed = any(missing & wording.held(row.text) for row in other_rows)
    if invented or borrowed or not weights:
        return Support(chosen, 0.0)
    return Support(chosen, 1 - sum(weights[term] for term in missing) / sum(weights.values()))


def _by_meaning(
    sentence: str,
    asked: set[str],
    section: Sequence[Excerpt],
    written: Wording,
    read: Wording,
    likeness: Likeness,
) -> Support:
    """A translation shares only its numbers and names with the excerpt, or the two, that it comes from."""
    needed = written.literals(sentence) - (asked - written.numbers(sentence))
    pairs = [
        pair for pair in pairwise(section) if pair[0].evidence is pair[1].evidence and pair[1].kind != "row"
    ]
    runs = [
        run
        for run in (*zip(section), *pairs)
        if needed <= read.held(f"{run[0].evidence.context} {joined(run)}")
    ]
    alike = likeness.between(sentence, [joined(run) for run in runs])
    found = (
        Support(run, min(1.0, MIN_COVERAGE * each / MIN_LIKENESS))
        for run, each in zip(runs, alike, strict=True)
    )
    return max([Support((), 0.0), *found], key=lambda support: support.coverage)


def _for_code(code: str, asked: set[str], section: Sequence[Excerpt]) -> Support:
    """Every word of it must be in the evidence or the question: invented code is worse than none."""
    lines = (line for line in code.splitlines() if not opens_fence(line))
    weights = dict.fromkeys(map(whole_term, words("\n".join(lines))), 1.0)
    chosen, missing = _cover(weights, section, Wording())
    return Support(chosen, 0.0 if missing - asked or not weights else 1.0)


def _cover(
    weights: dict[str, float], section: Sequence[Excerpt], wording: Wording
) -> tuple[tuple[Excerpt, ...], set[str]]:
    """Greedily, the few excerpts that hold most of the terms; and what they and their heading lack."""
    held = [(excerpt, wording.held(excerpt.header + excerpt.text)) for excerpt in section]
    chosen: list[Excerpt] = []
    missing = set(weights)
    while held and len(chosen) < MAX_QUOTES:
        gains = [sum(weights[term] for term in missing & own) for _, own in held]
        if chosen and max(gains) < 1:
            break
        excerpt, own = held[gains.index(max(gains))]
        chosen.append(excerpt)
        missing -= own | wording.held(excerpt.evidence.context)
    return tuple(chosen), missing
