"""Decides what the evidence for one question allows: a model's sentences, quotes, or nothing."""

from collections.abc import Iterator

from wellread.agent import disagreeing, quoting
from wellread.agent.composing import Composer
from wellread.agent.dossier import Dossier
from wellread.agent.generation import Generation
from wellread.agent.judge import Finding
from wellread.agent.kinds import is_a_choice, seeks_a_phrase
from wellread.agent.packing import pack
from wellread.core.events import Decided, Event
from wellread.text.language import names_to_find
from wellread.text.terms import key_terms

READER_WILL_DO = -12.0  # the logit from which it beats SmolLM2-1.7B, on the tuning half of hotpotqa
STRONG_DARES = 0.25  # of `min_confidence`, since a strong model can tell a near miss for itself


def answer(dossier: Dossier, composer: Composer) -> Iterator[Event]:
    """It adds claims to the draft, or none if the question is to be declined."""
    draft, models, needed = composer.draft, composer.models, composer.settings.min_confidence
    is_enough = dossier.confidence >= needed
    is_worth_trying = is_enough or (models.is_strong and dossier.confidence >= STRONG_DARES * needed)
    yield Decided("evidence", "enough" if is_worth_trying else "not enough", dossier.outlook)
    if not is_worth_trying:
        return
    key = Finding("supported", 0.0, (dossier.key,))
    if is_enough and (sides := disagreeing.sides_to(dossier.key.text, key, dossier, composer.judge)):
        yield from disagreeing.show(draft, sides)
    elif draft.notes.task.brief and is_enough and not models.is_strong and _is_read(dossier):
        yield Decided("model", "none", "the reader has found the few words that answer")
        yield from quote(dossier, composer)
    elif dossier.is_looked_up and models.is_small and not draft.notes.task.brief:
        yield Decided("model", "none", "the rows of a table answer, and a small model misreads them")
        yield from quote(dossier, composer)
    elif (written := (yield from composer.within_budget(composer.compose(dossier)))) is None:
        if is_enough:
            yield from quote(dossier, composer)
    elif written.has_answered:
        yield from _supplement(written, dossier, composer)
    elif is_enough and _has_its_names(dossier) and not (written.undoing == "refusal" and not models.is_small):
        yield Decided("check", "quote instead", "nothing that the model wrote kept to the evidence")
        yield from quote(dossier, composer, written)


def quote(dossier: Dossier, composer: Composer, failed: Generation | None = None) -> Iterator[Event]:
    """A model that wrote too freely may yet have picked the right excerpts."""
    draft = composer.draft
    if not draft.notes.task.brief:
        runs = quoting.best_runs(dossier, composer.settings.evidence_tokens, failed.meant if failed else ())
        yield from quoting.quote(draft, runs, labelled=failed is not None or bool(dossier.rows))
    elif dossier.span and dossier.holding_the_span:
        yield draft.claim(dossier.span.text, [dossier.key], "supported")
    else:
        yield from quoting.quote(draft, pack(dossier.graded, 0))


def _supplement(written: Generation, dossier: Dossier, composer: Composer) -> Iterator[Event]:
    draft = composer.draft
    for said in (each for each in written.kept if each.finding.verdict == "supported"):
        if sides := disagreeing.sides_to(said.segment.text, said.finding, dossier, composer.judge):
            yield from disagreeing.show(draft, sides)
            return
    if draft.notes.task.brief:
        return
    if example := quoting.example_for(written.kept, dossier):
        yield from quoting.quote(draft, [example])
    if written.vetting.wants_closeness and not (
        seeks_a_phrase(dossier.question) or written.vetting.is_creative
    ):
        yield from quoting.quote(draft, quoting.left_out(written.kept, example, dossier), labelled=True)


def _is_read(dossier: Dossier) -> bool:
    """The reader points to words, and cannot weigh one thing against another."""
    is_sure = dossier.span is not None and dossier.span.logit >= READER_WILL_DO
    return is_sure and dossier.holding_the_span is not None and not is_a_choice(dossier.question)


def _has_its_names(dossier: Dossier) -> bool:
    """Once the model has failed, quotes that never mention what was asked about are no answer."""
    names = key_terms(" ".join(names_to_find(dossier.matter, dossier.key.evidence.text)))
    quoted = [dossier.section_with(run[0]) for run in quoting.best_runs(dossier)]
    return bool(dossier.span) or not set(names).difference(*(section.terms for section in quoted))
