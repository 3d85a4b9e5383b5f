"""Has a model rewrite a follow-up, and checks what it wrote."""

from collections.abc import Sequence

from wellread.agent import prompts
from wellread.agent.consulting import Consult, Steps
from wellread.agent.conversation import subjects
from wellread.agent.conversation.grammar import parse, things
from wellread.agent.conversation.references import pronoun_in
from wellread.agent.conversation.rewrites import covers
from wellread.agent.conversation.summary import clipped, tokens_in
from wellread.core.sessions import History, Turn
from wellread.llm.protocols import Message
from wellread.text.terms import key_terms, terms

_ANSWER_TOKENS = 40  # the thing that an answer is about comes early in it
_QUESTION_TOKENS = 50
_TURNS = 3
_ADDED_WORDS = 16


def draft(question: str, history: History, consult: Consult, budget_tokens: int) -> Steps[str | None]:
    instruction, *examples = prompts.read("follow_up").split("\n---\n")
    messages = [
        Message("system", instruction),
        *(Message("assistant" if at % 2 else "user", text) for at, text in enumerate(examples)),
        Message("user", f"{_earlier(history, budget_tokens)}\nFollow-up: {question}"),
    ]
    reply = yield from consult("follow_up", messages, tokens_in(question) + 2 * _ADDED_WORDS)
    return None if reply is None else reply.strip().partition("\n")[0].strip()


def fault(rewritten: str, question: str, history: History) -> str | None:
    """What is wrong with a model's rewrite, if anything."""
    words = parse(rewritten)
    heard = " ".join([question, history.summary, *map(_all_of, history.turns)])
    if not words or len(words) > len(parse(question)) + _ADDED_WORDS or not rewritten.isprintable():
        return "is not a short question"
    if not rewritten.endswith(("?", "？")) and words[0].lower != parse(question)[0].lower:
        return "is not a question"
    invented = [word for word in words if word.role in ("noun", "verb") and not covers(heard, word.text)]
    if any(word.role == "noun" for word in invented) or len(invented) > 1:
        return f"invents “{invented[0].text}”"
    if lost := [word for word in _essentials(question) if not set(terms(word)) <= set(terms(rewritten))]:
        return f"leaves out “{lost[0]}”"
    if _denies(rewritten) != _denies(question) and not _denies(history.turns[-1].understood):
        return "changes what is denied"
    if covers(question, rewritten) or pronoun_in(rewritten) or not things(rewritten):
        return "does not stand alone"
    return None


def _earlier(history: History, budget_tokens: int) -> str:
    """The latest first, while they fit. Only the last answer is given, as every token is slow to read."""
    last, *older = reversed(history.turns[-_TURNS:])
    lines = [f"Earlier: {clipped(last.understood, _QUESTION_TOKENS)}"]
    if said := subjects.said(last):
        lines.append(f"Answer: {clipped(said, _ANSWER_TOKENS)}")
    for text in filter(
        None, [*(clipped(turn.understood, _QUESTION_TOKENS) for turn in older), history.summary]
    ):
        if tokens_in("\n".join([text, *lines])) <= budget_tokens:
            lines.insert(0, f"Earlier: {text}")
    return "\n".join(lines)


def _all_of(turn: Turn) -> str:
    return f"{turn.understood} {subjects.said(turn)}"


def _essentials(question: str) -> Sequence[str]:
    meaningful = (word for word in parse(question) if word.role in ("noun", "verb", "quality"))
    return [word.text for word in meaningful if key_terms(word.text) and word.lower not in ("same", "meant")]


def _denies(text: str) -> bool:
    return any(
        word.lower in ("not", "without", "never", "cannot") or "n't" in word.lower for word in parse(text)
    )
