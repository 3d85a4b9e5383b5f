"""The parts of an answer that are in the sources' own words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from wellread.agent.dossier import Dossier
from wellread.agent.draft import Draft
from wellread.agent.excerpts import Excerpt, joined
from wellread.agent.generation import Sentence
from wellread.agent.packing import pack_paragraphs
from wellread.core.events import Wrote
from wellread.text.names import identifiers
from wellread.text.terms import key_terms

QUOTE_TOKENS = 380
LONGEST_EXAMPLE = 30  # lines

_CODE_SPAN = re.compile(r"`([^`\n]+)`")


def best_runs(
    dossier: Dossier, budget: int = QUOTE_TOKENS, meant: Sequence[Excerpt] = ()
) -> list[list[Excerpt]]:
    """What answers best. A section with the reader's words and all of the question's needs no other."""
    asked = set(key_terms(dossier.question)) & set().union(*(each.terms for each in dossier.sections))
    own = dossier.section_with(dossier.key)
    if dossier.span and (dossier.span.logit > 0 or own.evidence.why.defines) and asked <= own.terms:
        dossier = replace(dossier, sections=(own,))
    runs = pack_paragraphs(dossier, min(budget, QUOTE_TOKENS), [*dossier.musts, *meant])
    return list({joined(run): run for run in reversed(runs)}.values())[::-1]


def quote(draft: Draft, runs: Sequence[Sequence[Excerpt]], *, labelled: bool = False) -> Iterator[Wrote]:
    """Quotes from several sections say which each is from, since they may be about different things."""
    for run in runs:
        if labelled or len(runs) > 1:
            yield draft.say(f"From “{run[0].evidence.label}”:")
        yield draft.claim(joined(run), run, "supported")


def left_out(said: Sequence[Sentence], dossier: Dossier) -> list[list[Excerpt]]:
    """What would have been quoted without a small model's sentences, less what they cover."""
    cited = [each for sentence in said for each in sentence.finding.excerpts] + example_for(said, dossier)
    named = _names_in(" ".join(sentence.segment.text for sentence in said))
    covered = {
        id(excerpt)
        for paragraph, _ in dossier.promises()
        if any(map(paragraph.has, cited))
        for excerpt in paragraph.excerpts
        if _names_in(excerpt.text) <= named or (excerpt.kind == "code" and excerpt in cited)
    }
    runs = ([each for each in run if id(each) not in covered] for run in best_runs(dossier))
    return [run for run in runs if run and not (len(run) == 1 and run[0].text.endswith(":"))]


def example_for(said: Sequence[Sentence], dossier: Dossier) -> list[Excerpt]:
    """The cited section's code, which a small model would copy slowly or spoil; or what a colon promised."""
    sections = [dossier.section_with(each) for sentence in said for each in sentence.finding.excerpts]
    names = {
        name
        for sentence in said
        for span in _CODE_SPAN.findall(sentence.segment.text)
        for name in re.findall(r"\w{3,}", span.partition("(")[0])[-1:]
    }
    is_promised = said[-1].segment.text.endswith(":")
    if any(sentence.segment.is_code for sentence in said) and not is_promised:
        return []
    examples = [
        item
        for section in sections
        for item in section.graded
        if item.excerpt.kind == "code"
        and not item.excerpt.text.partition("\n")[2].startswith(" ")  # the middle of a longer one
        and item.excerpt.text.count("\n") <= LONGEST_EXAMPLE + 1
        and (is_promised or names & set(re.findall(r"\w+", item.excerpt.text)))
    ]
    if examples:
        return [max(examples, key=lambda item: item.worth).excerpt]
    return best_runs(replace(dossier, sections=(sections[-1],)))[0] if is_promised else []


def _names_in(text: str) -> set[str]:
    return {*identifiers(text), *_CODE_SPAN.findall(text)}
