"""Decides what the evidence allows: the model's sentences, quotes, or "I don't know"."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from wellread.agent.draft import Draft
from wellread.agent.excerpts import excerpts, joined
from wellread.agent.generation import Generation
from wellread.agent.packing import Graded, Judged, Packer, relevance
from wellread.agent.scratchpad import Scratchpad
from wellread.core.answers import Evidence
from wellread.core.events import Event
from wellread.core.settings import Settings
from wellread.llm import ChatModel
from wellread.text.language import names_to_find
from wellread.text.names import identifiers
from wellread.text.terms import key_terms, terms

# The logit that the best passage needs. Tuned on the "tune" half of benchmarks/questions.jsonl.
WORTH_POINTING_TO = -6.0
WORTH_ANSWERING_FROM = -2.5
WORTH_QUOTING = 0.0  # after the model has failed to make an answer of it
OUTWEIGHS_A_NAME = 4.0  # a capitalised word that the library lacks may be only the user's way of putting it

QUOTE_MARGIN = 2.0
QUOTE_TOKENS = 260


@dataclass(frozen=True, slots=True)
class Writer:
    packer: Packer
    open_model: Callable[[], ChatModel | None]
    settings: Settings

    def respond(self, notes: Scratchpad, truncated: bool) -> Iterator[Event]:
        draft = Draft(notes, truncated)
        judged = self.packer.judge(notes.task, notes.evidence)
        if notes.task.strategy == "plain":
            yield from self._textbook(draft, judged)
        elif _answerable(notes, judged):
            yield from self._checked(draft, judged)
        if not draft.claims:
            yield draft.say(_not_known(notes, judged))
        elif notes.unknown_names and not notes.task.brief:
            yield draft.say(_never_mentioned(notes.unknown_names))
        yield draft.finish("answered" if draft.claims else "unknown")

    def _checked(self, draft: Draft, judged: Judged) -> Iterator[Event]:
        graded = judged.grade(draft.notes.task.question)
        if not graded or not (model := self.open_model()):
            yield from self._quote(draft, graded)
            return
        packed = self.packer.pack(graded, self.settings.evidence_tokens)
        sources = [f"{run[0].evidence.context}\n{joined(run)}" for run in packed]
        yield from Generation(draft, [item.excerpt for item in graded], judged.likeness).run(
            model, sources, self.settings.answer_tokens
        )
        closest = _best_passage(graded)
        if draft.claims and draft.claims[-1].text.endswith(":"):  # what it led up to was dropped
            yield from self._quote(draft, closest)
        elif not draft.claims and _speaks_to(closest[0].excerpt.evidence, draft.notes.task.question):
            if not draft.notes.task.brief:
                yield draft.say("The closest that the sources come is this:")
            yield from self._quote(draft, closest)

    def _textbook(self, draft: Draft, judged: Judged) -> Iterator[Event]:
        """The yardstick: whole passages, one model call, nothing held back."""
        evidence = judged.evidence
        if evidence and (model := self.open_model()):
            sources = [item.in_context for item in evidence]
            quotable = [excerpt for item in evidence for excerpt in excerpts(item)]
            yield from Generation(draft, quotable, judged.likeness).run(
                model, sources, self.settings.answer_tokens
            )
        else:
            yield from self._quote(draft, judged.grade(draft.notes.task.question))

    def _quote(self, draft: Draft, graded: Sequence[Graded]) -> Iterator[Event]:
        budget = 0 if draft.notes.task.brief else min(QUOTE_TOKENS, self.settings.evidence_tokens)
        for run in self.packer.pack(graded, budget, QUOTE_MARGIN):
            yield draft.claim(joined(run), run, "supported")


def _best_passage(graded: Sequence[Graded]) -> list[Graded]:
    return [item for item in graded if item.excerpt.evidence is graded[0].excerpt.evidence]


def _speaks_to(evidence: Evidence, question: str) -> bool:
    """Whether it is relevant, and has every name that the question has."""
    names = key_terms(" ".join(names_to_find(question, evidence.text)))
    return relevance(evidence) >= WORTH_QUOTING and set(names) <= set(
        terms(f"{evidence.context} {evidence.text}")
    )


def _answerable(notes: Scratchpad, judged: Judged) -> bool:
    """The reranker likes passages that lack the question's key name, so a name found nowhere counts too."""
    if any(map(identifiers, notes.unknown_names)):
        return False
    return judged.best >= (OUTWEIGHS_A_NAME if notes.unknown_names else WORTH_ANSWERING_FROM)


def _not_known(notes: Scratchpad, judged: Judged) -> str:
    if not notes.evidence:
        return "I don't know. The library has nothing to search yet; add a source first."
    if notes.task.brief:
        return "I don't know."
    why = (
        _never_mentioned(notes.unknown_names) if notes.unknown_names else "I found nothing that answers this."
    )
    closest = judged.evidence[0].context if judged.best >= WORTH_POINTING_TO else ""
    said = f"I don't know. {why}" + (f" The closest section is “{closest}”." if closest else "")
    if not notes.unknown_names and any(
        map(judged.likeness.misreads, (notes.task.question, notes.evidence[0].text))
    ):
        said += (
            " The embedder may not know this language; set it to `multilingual` and run `wellread reindex`."
        )
    return said


def _never_mentioned(names: Sequence[str]) -> str:
    return f"Nothing that I have read mentions {' or '.join(f'`{name}`' for name in names)}."
