"""How to say "I don't know", and still be of some use."""

from collections.abc import Iterator, Sequence

from wellread.agent.dossier import Dossier
from wellread.agent.draft import Draft
from wellread.agent.grading import Grader
from wellread.core.events import Wrote

WORTH_POINTING_TO = -6.0  # a reranker logit, tuned on the "tune" half of benchmarks/questions.jsonl
WORTH_A_LOOK = 0.35  # a confidence
MOST_POINTERS = 3

_OTHER_LANGUAGE = (
    "The embedder may not know this language; set it to `multilingual` and run `wellread reindex`."
)


def decline(draft: Draft, dossier: Dossier, grader: Grader) -> Iterator[Wrote]:
    if draft.notes.task.brief:
        yield draft.say("I don't know.")
        return
    near = [section for section in dossier.sections if section.fit >= WORTH_POINTING_TO][:MOST_POINTERS]
    if not near and dossier.confidence >= WORTH_A_LOOK:
        near = [*dossier.sections[:1]]
    is_whole = draft.notes.question.endswith(dossier.question) and not draft.claims
    yield draft.say("I don't know." if is_whole else no_answer_to(dossier.question))
    yield draft.say(_why(draft, dossier, bool(near)), " ")
    texts = [dossier.question, *(section.evidence.text for section in dossier.sections[:1])]
    if dossier.sections and not dossier.unknown_names and any(map(grader.misreads, texts)):
        yield draft.say(_OTHER_LANGUAGE, " ")
    if near:
        yield draft.say("These come closest:", " ")
        for section in near:
            yield draft.point(
                f"- {section.evidence.trail}", section.best, "\n" if section is not near[0] else "\n\n"
            )


def no_answer_to(part: str) -> str:
    return f"I don't know the answer to “{part}”" + "." * (not part.endswith(("?", ".", "!")))


def never_mentioned(names: Sequence[str]) -> str:
    return f"Nothing that I have read mentions {' or '.join(f'`{name}`' for name in names)}."


def _why(draft: Draft, dossier: Dossier, is_near: bool) -> str:
    if dossier.unknown_names and dossier.sections:
        return never_mentioned(dossier.unknown_names)
    if draft.truncated:
        return "I had to stop before I had found an answer."
    if not draft.notes.evidence and [each.tool_name for each in draft.notes.results][:1] == ["search"]:
        return "The library has nothing to search yet; add a source first."
    return "I found nothing that clearly answers this." if is_near else "I found nothing that answers this."
