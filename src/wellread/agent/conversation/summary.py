"""Folds a session's oldest turns into a summary, once they outgrow the budget."""

import re
from collections.abc import Sequence

from wellread.agent import prompts
from wellread.agent.consulting import Consult, Steps
from wellread.agent.conversation import subjects
from wellread.agent.conversation.grammar import things
from wellread.agent.conversation.rewrites import covers
from wellread.core.events import Decided
from wellread.core.sessions import History, Turn
from wellread.llm.protocols import Message
from wellread.text.tokens import BYTES_A_TOKEN, rough_tokens

KEPT_TURNS = 3
_FEWEST_FOLDED = 4  # so that a small budget does not cost a model call every turn
_MOST_KEPT = 30  # fewer than the store reads back
_SUMMARY_SHARE = 4  # it may take a quarter of the budget
_QUESTION_TOKENS = 40
# Asked for prose, a small model answers the questions that it was to summarise.
_SCHEMA = {
    "type": "object",
    "properties": {"subjects": {"type": "array", "items": {"type": "string"}, "maxItems": 8}},
    "required": ["subjects"],
    "additionalProperties": False,
}
_JSON_TOKENS = 24
_STRING = re.compile(r'"((?:[^"\\]|\\.)*)"')


def within_budget(history: History, consult: Consult, budget_tokens: int) -> Steps[History]:
    """Only the earlier summary and the turns since are read, so the cost does not grow with the session."""
    old = history.turns[:-KEPT_TURNS]
    spent = rough_tokens(" ".join([history.summary, *(turn.understood for turn in history.turns)]))
    if len(old) < _FEWEST_FOLDED or (spent <= budget_tokens and len(history.turns) < _MOST_KEPT):
        return history
    yield Decided("prompt", "summarise", f"{len(old)} old turns no longer fit in the history")
    room = max(budget_tokens // _SUMMARY_SHARE, 1)
    lines = [history.summary, *(clipped(turn.understood, _QUESTION_TOKENS) for turn in old)]
    conversation = "\n".join(filter(None, lines))
    request = Message("user", prompts.read("summary").format(conversation=conversation))
    reply = yield from consult("summary", [request], room + _JSON_TOKENS, _SCHEMA)
    found = _faithful(reply or "", conversation) or _subjects_of(old)
    summary = "; ".join(dict.fromkeys(filter(None, [*found, *history.summary.split("; ")])))
    return History(history.turns[-KEPT_TURNS:], clipped(summary, room), history.summarised + len(old))


def clipped(text: str, tokens: int) -> str:
    text = " ".join(text.split())
    if rough_tokens(text) <= tokens:
        return text
    cut = text.encode()[: tokens * BYTES_A_TOKEN].decode(errors="ignore")
    return cut.rsplit(" ", 1)[0].rstrip(",;")


def _faithful(reply: str, conversation: str) -> list[str]:
    """The subjects that use only the conversation's words. The list may have been cut off at the limit."""
    listed = _STRING.findall(reply.partition("[")[2])
    # A small model may give a whole question, or spell two words as one identifier.
    spelled = (subject if subject in conversation else subject.replace("_", " ") for subject in listed)
    named = (phrase.text for subject in spelled for phrase in things(subject))
    return [subject for subject in named if covers(conversation, subject)]


def _subjects_of(turns: Sequence[Turn]) -> list[str]:
    """The latest first, so that it is the oldest that are clipped."""
    return [subjects.spoken(phrase) for turn in reversed(turns) for phrase in things(turn.understood)]
