"""What is kept of an answer, and how it is scored."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, Self

from wellread.core.answers import Answer, AnswerStatus, Claim, Step
from wellread.core.events import Event
from wellread.evaluate.conduct import Conduct
from wellread.evaluate.questions import Question
from wellread.evaluate.summary import BALANCED_ACCURACY, Layout
from wellread.evaluate.trials import Scores
from wellread.metrics import exact_match, token_f1

MISSTEPS = ("invalid_plans", "invalid_calls", "wrong_arguments", "failed_calls")
LAYOUT = Layout(
    names=(
        *("f1", "exact_match", "right_and_cited", "wrong", "wrong_answerable", "wrong_unanswerable"),
        *("answered_answerable", "declined_unanswerable", BALANCED_ACCURACY),
        *("declined", "clarified", "truncated", "model_calls", "prompt_tokens", "completion_tokens"),
        *("routed_right", "steps", "tool_calls", *MISSTEPS),
    ),
    balancing=("answered_answerable", "declined_unanswerable"),
)
GOOD = ("f1", "exact_match", "right_and_cited", "routed_right", *LAYOUT.balancing, BALANCED_ACCURACY)


@dataclass(frozen=True, slots=True)
class Reply:
    status: AnswerStatus | Literal["failed"]
    text: str = ""
    claims: tuple[Claim, ...] = ()
    citations: tuple[str, ...] = ()
    """Their URIs. The first is that of the mark [1]."""
    truncated: bool = False
    model: str = ""
    model_calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    steps: tuple[Step, ...] = ()
    kinds: tuple[str, ...] = ()
    """Of the citations behind its claims."""
    conduct: Conduct = field(default_factory=Conduct)
    error: str | None = None

    @classmethod
    def of(cls, answer: Answer, events: Sequence[Event] = ()) -> Self:
        behind = {n for claim in answer.claims for n in claim.citations}
        kinds = tuple(citation.kind for citation in answer.citations if citation.n in behind)
        uris = tuple(citation.uri for citation in answer.citations)
        used = answer.usage.model_calls, answer.usage.prompt_tokens, answer.usage.completion_tokens
        said = answer.status, answer.text, answer.claims, uris
        return cls(*said, answer.truncated, answer.model, *used, answer.steps, kinds, Conduct.of(events))

    @property
    def unmarked(self) -> str:
        """Other numbers in brackets are the answer's own."""
        marks = {f"[{number}]" for number in range(1, len(self.citations) + 1)}
        return re.sub(r"\[\d+\]", lambda found: " " if found[0] in marks else found[0], self.text)


def score(question: Question, reply: Reply, with_facts: bool) -> Scores:
    """`with_facts` says whether the set has any, without which no share of it can be called wrong."""
    answered, declined = reply.status == "answered", reply.status == "unknown"
    supported = [claim for claim in reply.claims if answered and claim.verdict == "supported"]
    scores: dict[str, float] = {}
    if question.answers:
        for name, measure in (("f1", token_f1), ("exact_match", exact_match)):
            best = max(measure(reply.unmarked, answer) for answer in question.answers)
            scores[name] = best if answered else 0.0
    if question.facts:
        # Claims count too, since taking out the mark [1] also spoils `sys.argv[1]`.
        stated = _has_fact(question, [reply.unmarked, *(claim.text for claim in reply.claims)])
        cited = _has_fact(question, [claim.text for claim in supported if claim.citations])
        scores["right_and_cited"] = (
            cited and _has_fact(question, [reply.text]) and set(question.cites) <= set(reply.kinds)
        )
        scores["wrong"] = scores["wrong_answerable"] = bool(supported) and not stated
    if question.answerable:
        scores["answered_answerable"] = answered
    else:
        scores["declined_unanswerable"] = declined
        if with_facts:
            scores["wrong"] = scores["wrong_unanswerable"] = bool(supported)
    if question.route:
        scores["routed_right"] = reply.conduct.route == question.route
    return scores | {
        **{name: getattr(reply.conduct, name) for name in MISSTEPS},
        "steps": len(reply.steps),
        "tool_calls": len(reply.conduct.tools),
        "declined": declined,
        "clarified": reply.status == "clarify",
        "truncated": reply.truncated,
        "model_calls": reply.model_calls,
        "prompt_tokens": reply.prompt_tokens,
        "completion_tokens": reply.completion_tokens,
    }


def _has_fact(question: Question, texts: Iterable[str]) -> bool:
    """Letter for letter, but for spacing; and 30 is not found in 300."""
    pattern = "|".join(
        r"(?<!\d)" * fact[0].isdecimal()
        + r"\s+".join(map(re.escape, fact.split()))
        + r"(?!\d)" * fact[-1].isdecimal()
        for fact in question.facts
    )
    return any(re.search(pattern, text) for text in texts)
