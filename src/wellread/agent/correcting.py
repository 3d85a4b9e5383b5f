"""What to try when the first search has not found the answer."""

import re
from collections.abc import Iterator

from wellread.agent import prompts
from wellread.agent.actions import CallTool
from wellread.agent.consulting import Consult, Steps
from wellread.agent.dossier import Dossier
from wellread.llm import Message, Misfit, Schema, parse_reply
from wellread.text.names import identifiers
from wellread.text.terms import key_terms, words

GUESS_TOKENS = 14
QUERY_TOKENS = 100
MOST_QUERIES = 2
_QUERIES: Schema = {
    "type": "object",
    "properties": {"queries": {"type": "array", "items": {"type": "string"}}},
    "required": ["queries"],
    "additionalProperties": False,
}
_NAME = re.compile(r"([^\W\d]\w*(?:\.[^\W\d]\w*)*)(\()?")


def follow_up_search(dossier: Dossier) -> CallTool | None:
    """Search for what the best section leaves open, with the name that it offers in place of the rest."""
    if not dossier.sections:
        return None
    held = dossier.sections[0].terms
    left = [word for word in words(dossier.question) if not set(key_terms(word)) <= held]
    if not left or not dossier.span or not dossier.span.text:
        return None
    return CallTool("search", {"query": " ".join([dossier.span.text, *left]), "k": 3})


def guessed_lookups(question: str, subject: str | None, consult: Consult) -> Steps[list[CallTool]]:
    """A small model often knows the name of what is wanted, and as often invents one.

    Searching for its words does as much harm as good, so a name counts only if the library defines it.
    """
    messages = [
        Message("system", prompts.read("guess")),
        *prompts.examples("guess-examples"),
        Message("user", f"{subject}: {question}" if subject else question),
    ]
    reply = yield from consult("rewrite", messages, GUESS_TOKENS)
    code = re.search(r"`([^`]+)", reply or "")
    names = list(_names_in(code[1]))[:1] if code else []
    return [CallTool("neighbours", {"name": f"{name}()", "k": 1}) for name in names]


def rewritten_searches(dossier: Dossier, consult: Consult) -> Steps[list[CallTool]]:
    """A strong model's own queries, written in the light of what was found."""
    found = "\n".join(f"- {each.evidence.label}: {each.best.text[:200]}" for each in dossier.sections)
    prompt = prompts.read("queries").format(question=dossier.question, found=found or "Nothing.")
    reply = yield from consult("rewrite", [Message("user", prompt)], QUERY_TOKENS, _QUERIES)
    try:
        queries = parse_reply(reply, _QUERIES)["queries"] if reply else []
    except Misfit:
        return []
    return [CallTool("search", {"query": query, "k": 4}) for query in queries[:MOST_QUERIES] if query.strip()]


def _names_in(code: str) -> Iterator[str]:
    for name, called in _NAME.findall(code):
        if called or identifiers(name) or name == code.lstrip("@"):
            yield name
