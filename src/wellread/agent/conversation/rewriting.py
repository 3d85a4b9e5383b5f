"""Has a model rewrite a follow-up, and checks what it wrote."""

from collections.abc import Sequence

from wellread.agent import prompts
from wellread.agent.consulting import Consult, Steps
from wellread.agent.conversation import lexicon as known
from wellread.agent.conversation import subjects
from wellread.agent.conversation.fragments import fragment_in
from wellread.agent.conversation.grammar import parse
from wellread.agent.conversation.references import pronoun_in
from wellread.agent.conversation.rewrites import covers
from wellread.agent.conversation.summary import clipped
from wellread.core.sessions import History, Turn
from wellread.llm.protocols import Message
from wellread.text.language import is_function_word, language_of
from wellread.text.terms import key_terms
from wellread.text.tokens import rough_tokens

_ANSWER_TOKENS = 40  # the thing that an answer is about comes early in it
_QUESTION_TOKENS = 50
_TURNS = 2
_ADDED_WORDS = 16
_REQUESTS = frozenset({"describe", "explain", "give", "show", "tell"})


def draft(question: str, history: History, consult: Consult, budget_tokens: int) -> Steps[str | None]:
    """The examples are turns of a chat: given them in one message, a small model answers the question."""
    instruction, *examples = prompts.read("follow_up").split("\n---\n")
    messages = [
        Message("system", instruction),
        *(Message("assistant" if at % 2 else "user", text) for at, text in enumerate(examples)),
        Message("user", f'{_earlier(history, budget_tokens)}\nRewrite: "{question}"'),
    ]
    reply = yield from consult("follow_up", messages, rough_tokens(question) + 2 * _ADDED_WORDS)
    if reply is None:
        return None
    line = reply.strip().partition("\n")[0].strip()
    return line[1:-1] if line.startswith('"') and line.endswith('"') else line


def fault(rewritten: str, question: str, history: History) -> str | None:
    """What is wrong with a model's rewrite, if anything."""
    words = parse(rewritten)
    heard = " ".join([question, history.summary, *map(_all_of, history.turns)])
    if not words or len(words) > len(parse(question)) + _ADDED_WORDS or not rewritten.isprintable():
        return "is not a short question"
    opens_alike = words[0].lower == parse(question)[0].lower
    if not opens_alike and (not rewritten.endswith(("?", "？")) or words[0].lower in ("yes", "no")):
        return "is not a question"
    if _questions_in(rewritten) > max(_questions_in(question), _questions_in(history.turns[-1].understood)):
        return "asks something more"
    if language_of(rewritten) != language_of(question, language_of(history.turns[-1].understood)):
        return "is in another language"
    invented = [word for word in words if word.role in ("noun", "verb") and not _is_in(heard, word.text)]
    if any(word.role == "noun" for word in invented) or len(invented) > 1:
        return f"invents “{invented[0].text}”"
    if lost := [word for word in _essentials(question) if not _is_in(rewritten, word)]:
        return f"leaves out “{lost[0]}”"
    if _denies(rewritten) != _denies(question) and not _denies(history.turns[-1].understood):
        return "changes what is denied"
    if covers(question, rewritten) or pronoun_in(rewritten) or fragment_in(rewritten):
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
        if rough_tokens("\n".join([text, *lines])) <= budget_tokens:
            lines.insert(0, f"Earlier: {text}")
    return "\n".join(lines)


def _is_in(text: str, word: str) -> bool:
    """With or without its hyphens."""
    return covers(text, word.replace("-", " "))


def _all_of(turn: Turn) -> str:
    return f"{turn.understood} {subjects.said(turn)}"


def _essentials(question: str) -> Sequence[str]:
    words = parse(fragment_in(question) or question)
    meaningful = [
        word.text
        for word in words
        if word.role in ("noun", "verb", "quality") and word.lower not in _REQUESTS
    ]
    return [word for word in meaningful if key_terms(word) and not is_function_word(word)]


def _questions_in(text: str) -> int:
    return max(1, text.count("?"), sum(word.lower in known.ASKING for word in parse(text)))


def _denies(text: str) -> bool:
    return any(
        word.lower in ("not", "without", "never", "cannot") or "n't" in word.lower for word in parse(text)
    )
