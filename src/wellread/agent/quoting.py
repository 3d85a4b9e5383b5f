"""The parts of an answer that are in the sources' own words."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from wellread.agent.dossier import Dossier, Section
from wellread.agent.draft import Draft
from wellread.agent.excerpts import Excerpt, joined
from wellread.agent.generation import Sentence
from wellread.agent.packing import pack_paragraphs
from wellread.core.events import Wrote
from wellread.text.names import identifiers
from wellread.text.terms import key_terms

QUOTE_TOKENS = 380
LONGEST_EXAMPLE = 30  # lines

_LEAD_IN = 8  # words; a longer one says something by itself
_WORTH_ADDING = 0.1  # the chance that a section holds the answer
_CODE_SPAN = re.compile(r"`([^`\n]+)`")


def best_runs(
    dossier: Dossier, budget: int = QUOTE_TOKENS, meant: Sequence[Excerpt] = ()
) -> list[list[Excerpt]]:
    """What answers best."""
    runs = _likeliest(dossier, budget, meant)
    return _tidied(runs, dossier) or runs


def quote(draft: Draft, runs: Sequence[Sequence[Excerpt]], *, labelled: bool = False) -> Iterator[Wrote]:
    """Quotes from several sections say which each is from, since they may be about different things."""
    for run in runs:
        if labelled or len(runs) > 1:
            yield draft.say(f"From “{run[0].evidence.trail}”:")
        yield draft.claim(joined(run), run, "supported")


def left_out(said: Sequence[Sentence], example: Sequence[Excerpt], dossier: Dossier) -> list[list[Excerpt]]:
    """What would have been quoted without a small model's sentences, less what they cover."""
    cited = [each for one in said for each in one.finding.excerpts]
    named = _names_in(" ".join(sentence.segment.text for sentence in said))
    covered = {
        excerpt.text
        for section in dossier.sections
        for paragraph in section.paragraphs
        if any(map(paragraph.has, cited))
        for excerpt in paragraph.excerpts
        if excerpt.kind != "code" and _names_in(excerpt.text) <= named
    }
    covered |= {each.text for each in [*example, *cited] if each.kind == "code"}
    chances = defaultdict[tuple[str, str], float](float)
    for paragraph, chance in dossier.prospects():
        chances[paragraph.place] += chance
    places = {each.evidence.place for each in [*cited, *dossier.musts]}
    places |= {place for place, chance in chances.items() if chance >= _WORTH_ADDING}
    runs = (run for run in _likeliest(dossier, QUOTE_TOKENS) if run[0].evidence.place in places)
    return _tidied([[each for each in run if each.text not in covered] for run in runs], dossier)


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
    places = {section.place for section in sections}
    for code in (each for paragraph, _ in dossier.prospects() for each in paragraph.excerpts):
        is_apt = code.evidence.place in places and (is_promised or names & set(re.findall(r"\w+", code.text)))
        if is_apt and _is_an_example(code):
            return [code]
    return best_runs(replace(dossier, sections=(sections[-1],)))[0] if is_promised else []


def _likeliest(dossier: Dossier, budget: int, meant: Sequence[Excerpt] = ()) -> list[list[Excerpt]]:
    """A section with the reader's words and all of the question's needs no other."""
    if dossier.is_looked_up:
        return [section.excerpts for section in dossier.sections]
    asked = set(key_terms(dossier.matter)) & set().union(*(each.terms for each in dossier.sections))
    own = dossier.section_with(dossier.key)
    is_sure = dossier.span and (dossier.span.logit > 0 or own.evidence.why.defines)
    if is_sure and asked <= own.terms and not dossier.rows:
        dossier = replace(dossier, sections=(own,))
    runs = pack_paragraphs(dossier, min(budget, QUOTE_TOKENS), [*dossier.musts, *meant])
    distinct = list({joined(run): run for run in reversed(runs)}.values())[::-1]
    return sorted(distinct, key=lambda run: not any(each in dossier.rows for each in run))


def _tidied(runs: Sequence[Sequence[Excerpt]], dossier: Dossier) -> list[list[Excerpt]]:
    tidied = (_without_loose_leads(run, dossier.section_with(run[0])) for run in runs if run)
    return list(filter(None, tidied))


def _without_loose_leads(run: Sequence[Excerpt], section: Section) -> list[Excerpt]:
    """A line such as "For example:" goes with what it introduces. A longer one stays, with the gap marked."""
    introduced = {id(each): after for each, after in pairwise(section.excerpts)}
    kept: list[Excerpt] = []
    for each, after in zip(run, [*run[1:], None], strict=True):
        is_followed = after is not None and (after.kind == "row" or after is introduced.get(id(each)))
        if is_followed or each.kind != "sentence" or not each.text.endswith(":"):
            kept.append(each)
        elif len(each.text.split()) >= _LEAD_IN:
            kept.append(replace(each, text=f"{each.text} …"))
    return kept


def _is_an_example(excerpt: Excerpt) -> bool:
    is_short = excerpt.text.count("\n") <= LONGEST_EXAMPLE + 1
    return excerpt.kind == "code" and is_short and not (excerpt.is_continuation or excerpt.breaks_off)


def _names_in(text: str) -> set[str]:
    return {*identifiers(text), *_CODE_SPAN.findall(text)}
