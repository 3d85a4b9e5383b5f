"""The parts of an answer that are in the sources' own words."""

import re
from collections import defaultdict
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

_LEAD_IN = 8  # words; a longer one says something by itself
_WORTH_ADDING = 0.1  # the chance that a section holds the answer
_CODE_SPAN = re.compile(r"`([^`\n]+)`")


def best_runs(
    dossier: Dossier, budget: int = QUOTE_TOKENS, meant: Sequence[Excerpt] = ()
) -> list[list[Excerpt]]:
    """What answers best. A section with the reader's words and all of the question's needs no other."""
    if dossier.span and (rows := dossier.keyed_rows):
        return [rows]
    asked = set(key_terms(dossier.matter)) & set().union(*(each.terms for each in dossier.sections))
    own = dossier.section_with(dossier.key)
    if dossier.span and (dossier.span.logit > 0 or own.evidence.why.defines) and asked <= own.terms:
        dossier = replace(dossier, sections=(own,))
    runs = pack_paragraphs(dossier, min(budget, QUOTE_TOKENS), [*dossier.musts, *meant])
    return list({joined(run): run for run in reversed(runs)}.values())[::-1]


def quote(draft: Draft, runs: Sequence[Sequence[Excerpt]], *, labelled: bool = False) -> Iterator[Wrote]:
    """Quotes from several sections say which each is from, since they may be about different things."""
    for run in map(_without_loose_end, runs):
        if labelled or len(runs) > 1:
            yield draft.say(f"From “{run[0].evidence.label}”:")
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
    runs = (_without(run, covered) for run in best_runs(dossier) if run[0].evidence.place in places)
    return list(filter(None, runs))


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


def _without_loose_end(run: Sequence[Excerpt]) -> Sequence[Excerpt]:
    """A last line such as "For example:" would introduce nothing."""
    is_loose = (
        run[-1].kind == "sentence" and run[-1].text.endswith(":") and len(run[-1].text.split()) < _LEAD_IN
    )
    return run[:-1] if is_loose and run[1:] else run


def _without(run: Sequence[Excerpt], texts: set[str]) -> list[Excerpt]:
    """A line such as "For example:" goes with what it introduces."""
    following = [*(each.text for each in run[1:]), None]
    return [
        each
        for each, after in zip(run, following, strict=True)
        if each.text not in texts and not (each.text.endswith(":") and (after is None or after in texts))
    ]


def _is_an_example(excerpt: Excerpt) -> bool:
    is_short = excerpt.text.count("\n") <= LONGEST_EXAMPLE + 1
    return excerpt.kind == "code" and is_short and not (excerpt.is_continuation or excerpt.breaks_off)


def _names_in(text: str) -> set[str]:
    return {*identifiers(text), *_CODE_SPAN.findall(text)}
