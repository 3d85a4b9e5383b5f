"""The parts of an answer that tell what tools have worked out or done, and what that rested on."""

from collections.abc import Iterator, Sequence

from wellread.agent import prompts
from wellread.agent.actions import CallTool
from wellread.agent.composing import Composer, Prompt
from wellread.agent.declining import no_answer_to
from wellread.agent.draft import Draft
from wellread.agent.outcomes import Outcome
from wellread.core.events import Event, Reviewed, Wrote

MOST_PUT_IN_WORDS = 2000  # characters; more rows than that are only shown


def in_words(outcomes: Sequence[Outcome], composer: Composer) -> Iterator[Event]:
    """A capable model may draw the conclusion from several results. Its sentences are checked as any are."""
    quotes = [each.quote for one in outcomes for each in one.chain() if each.quote]
    sources = list(dict.fromkeys(f"{each.evidence.label}\n{each.text}" for each in reversed(quotes)))
    if len(sources) > 1 and sum(map(len, sources)) <= MOST_PUT_IN_WORDS and not composer.budget.spent():
        prompt = Prompt(composer.draft.notes.question, sources, quotes, prompts.read("open"))
        yield from composer.within_budget(composer.generate(prompt, "answer"))


def state(outcome: Outcome, draft: Draft) -> Iterator[Wrote]:
    """In its own words, unless the answer has it already."""
    if (quote := outcome.quote) is None:
        return
    if outcome.dossier:
        draft.doubt(1 - outcome.dossier.confidence)
    draft.doubt(outcome.risk)
    if not draft.cites(quote) or (
        outcome.values[1:] and all(claim.text != quote.text for claim in draft.claims)
    ):
        yield draft.claim(quote.text, [quote], "supported")


def state_briefly(outcome: Outcome, draft: Draft) -> Iterator[Wrote]:
    quotes = [each.quote for each in outcome.chain() if each.quote]
    yield draft.claim(", ".join(outcome.values) or outcome.gist, quotes, "supported", outcome.risk)


def cannot_tell(outcome: Outcome, draft: Draft) -> Iterator[Wrote]:
    is_whole = draft.notes.question == outcome.request or not draft.has_text
    yield draft.say("I don't know." if is_whole else no_answer_to(outcome.request))
    if not draft.notes.task.brief:
        trouble = str(outcome.trouble)
        yield draft.point(trouble, outcome.quote, " ") if outcome.quote else draft.say(trouble, " ")


def deeds(draft: Draft) -> Iterator[Wrote]:
    """Whatever came of a write that a person approved, they are told."""
    for review in (each for each in draft.notes.events if isinstance(each, Reviewed) and each.approved):
        result = draft.notes.result_of(CallTool(review.tool_name, review.arguments))
        if result and result.evidence:
            yield from state(Outcome(review.tool_name, result=result.evidence[0]), draft)
        elif result and result.error and not draft.has_said(result.error):
            yield draft.say(result.error)
