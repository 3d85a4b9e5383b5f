"""A model's opinion of what the judge cannot see: whether true sentences answer all of this question."""

from collections.abc import Sequence
from dataclasses import dataclass

from wellread.agent import prompts
from wellread.agent.consulting import Consult, Steps
from wellread.core.events import Decided
from wellread.llm import Misfit, Schema, parse_reply

CRITIQUE_TOKENS = 150
_VERDICT: Schema = {
    "type": "object",
    "properties": {
        "relevant": {"type": "boolean"},
        "complete": {"type": "boolean"},
        "advice": {"type": "string"},
    },
    "required": ["relevant", "complete", "advice"],
    "additionalProperties": False,
}


@dataclass(frozen=True, slots=True)
class Fault:
    is_relevant: bool
    advice: str


def criticise(question: str, sources: Sequence[str], answer: str, consult: Consult) -> Steps[Fault | None]:
    """None if the answer will do, or there is no usable opinion."""
    messages = prompts.messages(question, sources, prompts.read("critique").format(answer=answer))
    reply = yield from consult("critique", messages, CRITIQUE_TOKENS, _VERDICT)
    try:
        verdict = parse_reply(reply or "", _VERDICT)
    except Misfit:
        return None
    if verdict["relevant"] and verdict["complete"]:
        yield Decided("check", "keep the answer", "its critique finds it relevant and complete")
        return None
    fault = "incomplete" if verdict["relevant"] else "beside the point"
    yield Decided("check", "revise", f"its critique finds it {fault}: {verdict['advice']}")
    return Fault(verdict["relevant"], verdict["advice"] or f"It is {fault}.")
