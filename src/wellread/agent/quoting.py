"""The parts of an answer that are in the sources' own words."""

import re
from collections.abc import Iterator, Sequence

from wellread.agent.dossier import Dossier, Graded
from wellread.agent.draft import Draft
from wellread.agent.excerpts import Excerpt, joined
from wellread.agent.generation import Sentence
from wellread.agent.judge import Finding, Judge
from wellread.agent.packing import pack
from wellread.agent.segments import Segment
from wellread.core.events import Wrote

QUOTE_MARGIN = 2.5
QUOTE_TOKENS = 260
LONGEST_EXAMPLE = 30  # lines

_CODE_SPAN = re.compile(r"`([^`\n]+)`")


def best_runs(graded: Sequence[Graded], budget: int) -> list[list[Excerpt]]:
    return pack(graded, min(budget, QUOTE_TOKENS), QUOTE_MARGIN)


def quote(draft: Draft, runs: Sequence[Sequence[Excerpt]]) -> Iterator[Wrote]:
    for run in runs:
        yield draft.claim(joined(run), run, "supported")


def as_sentence(excerpt: Excerpt) -> Sentence:
    return Sentence(Segment("", excerpt.text, excerpt.kind == "code"), Finding("supported", 0.0, (excerpt,)))


def holding_the_span(dossier: Dossier) -> Excerpt | None:
    text = dossier.span.text if dossier.span else ""
    holding = [item for item in dossier.graded if text and text in item.excerpt.text]
    return max(holding, key=lambda item: item.worth).excerpt if holding else None


def example_for(said: Sequence[Sentence], dossier: Dossier) -> list[Excerpt]:
    """The cited section's code, which a small model would copy slowly or spoil; or what a colon promised."""
    cited = {id(each) for sentence in said for each in sentence.finding.excerpts}
    names = {
        name
        for sentence in said
        for span in _CODE_SPAN.findall(sentence.segment.text)
        for name in re.findall(r"\w{3,}", span.partition("(")[0])[-1:]
    }
    is_promised = said[-1].segment.text.endswith(":")
    if any(sentence.segment.is_code for sentence in said) and not is_promised:
        return []
    sections = [section for section in dossier.sections if cited & set(map(id, section.excerpts))]
    examples = [
        item
        for section in sections
        for item in section.graded
        if item.excerpt.kind == "code"
        and item.excerpt.text.count("\n") <= LONGEST_EXAMPLE + 1
        and (is_promised or names & set(re.findall(r"\w+", item.excerpt.text)))
    ]
    if examples:
        return [max(examples, key=lambda item: item.worth).excerpt]
    return best_runs(sections[0].graded, QUOTE_TOKENS)[0] if is_promised and sections else []


def disagreements(said: Sequence[Sentence], dossier: Dossier, judge: Judge) -> list[Excerpt]:
    """Both sides of the first claim that another document disputes, the newest first."""
    for sentence in said:
        finding = sentence.finding
        if others := judge.disputing(sentence.segment.text, finding, dossier.question, dossier.excerpts):
            sides = [finding.excerpts[0], *others]
            return sorted(
                sides, key=lambda each: each.evidence.dated or each.evidence.fetched_at, reverse=True
            )
    return []


def show_disagreement(draft: Draft, sides: Sequence[Excerpt]) -> Iterator[Wrote]:
    yield draft.say("The sources disagree.")
    for side in sides:
        source = side.evidence
        date = (
            f"dated {source.dated:%Y-%m-%d}"
            if source.dated
            else f"undated, read {source.fetched_at:%Y-%m-%d}"
        )
        yield draft.say(f"{source.title} ({date}):")
        yield draft.claim(joined([side]), [side], "supported", risk=0.5 / len(sides), gap=" ")
