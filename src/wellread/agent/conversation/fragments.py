"""Follow-ups that give only what differs from the last question: "And with a timeout?"."""

import re
from itertools import pairwise

from wellread.agent.conversation import lexicon as known
from wellread.agent.conversation.grammar import Phrase, Word, parse, phrases

_LEAD_IN = re.compile(
    r"""(?:(?:ok|okay|thanks|no|sorry)\b[,.!]?\s+)*
    (?P<marker>(?:(?:and|but|or|also|now|(?:what|how)\ about|(?:the\ )?same(?:\ thing|\ question)?|i\ meant?)
    \b,?\s+)*)(?P<rest>.*?)(?:,?\s+(?:instead|too|then|as\ well|please))?[\s?.!]*""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_CONDITIONS = frozenset({"if", "when", "while", "unless"})
_LINKS = known.PREPOSITIONS - {"about", "like"}
_OPPOSITES = {"with": "without", "without": "with", "before": "after", "after": "before"}
_LONGEST = 8  # words


def fragment_in(question: str) -> str | None:
    """Bare keywords are not one: they may be a new search."""
    found = _LEAD_IN.fullmatch(question)
    words = parse(found["rest"]) if found else []
    if not found or not 0 < len(words) <= _LONGEST or any(word.role == "pause" for word in words):
        return None
    if found["marker"] and words[0].lower in _CONDITIONS and len(words) > 1 and words[1].role != "verb":
        return None if words[1].lower in known.BE | known.HELPING else found["rest"]
    is_clause = words[0].role == "verb" and len(words) > 1 and not words[0].lower.endswith("ing")
    if is_clause or any(word.lower in known.ASKING | known.BE | known.HELPING for word in words):
        return None
    return found["rest"] if found["marker"] or words[0].lower in _LINKS else None


def completed(last: str, fragment: str) -> tuple[str, bool]:
    """The last question with the fragment in its place, and whether that place was plain to see."""
    if not (words := parse(fragment)):
        return last, True
    link = words[0].lower if words[0].lower in _LINKS | _CONDITIONS else None
    thing = fragment[words[1].start :] if link and len(words) > 1 else fragment
    asked = parse(last)
    if (
        len(words) == 1
        and words[0].role == "verb"
        and (verbs := [word for word in asked if word.role == "verb"])
    ):
        return last[: verbs[0].start] + fragment + last[verbs[0].end :], False
    if link and len(words) == 1 and (old := [word for word in asked if word.lower == _OPPOSITES.get(link)]):
        return last[: old[-1].start] + link + last[old[-1].end :], True
    if link not in _CONDITIONS and (span := _counterpart(asked, phrases(last), link, thing)):
        start, end, is_sure = span
        before = last[:start]
        if link in _OPPOSITES:
            before = re.sub(rf"\b{_OPPOSITES[link]} $", f"{link} ", before)
        return before + thing + last[end:], is_sure
    body = last.rstrip("?.! ")
    is_named = all(word.is_name for word in parse(f"- {thing}"))
    addition = f"{link} {thing}" if link and len(words) > 1 else f"{'with' if is_named else 'for'} {thing}"
    return f"{body} {addition}{last[len(body) :]}", link is not None or is_named


def _counterpart(
    asked: list[Word], old: list[Phrase], link: str | None, thing: str
) -> tuple[int, int, bool] | None:
    """Where the last question has the like of this thing: the same noun, a name, or the same preposition."""
    new = [word for word in parse(f"- {thing}") if word.role != "function"]
    if not new:
        return None
    for phrase in reversed(old):
        nouns = [word for word in phrase.words if word.role == "noun"]
        if phrase.words[-1].stem == new[-1].stem or (
            len(nouns) > 1 < len(new) and nouns[0].stem == new[0].stem
        ):
            return phrase.words[0].start, phrase.words[-1].end, True
    before = {word.start: earlier.lower for earlier, word in pairwise(asked)}
    linked = [phrase for phrase in old if before.get(phrase.words[0].start) in _LINKS]
    if any(word.is_name or word.text.isdigit() for word in new):
        alike = [run for phrase in old if (run := _like(phrase, new[0]))]
        placed = [run for run in alike if before.get(run[0].start) in ((link,) if link else _LINKS)]
        if runs := placed or (alike if link in (None, "for", "with") else []):
            return runs[-1][0].start, runs[-1][-1].end, len(runs) == 1
        if not link and any(word.lower in known.SPEAKERS for word in asked):
            return None
    same = [
        phrase for phrase in linked if before[phrase.words[0].start] in (link, _OPPOSITES.get(link or ""))
    ]
    if not link:
        same = [phrase for phrase in old if not phrase.is_aspect]
    if not same:
        return None
    # In lower case, "gemini" is still more like the name in a question than "streaming" is.
    names = [word for word in same[-1].words if word.is_name]
    is_bare = " " not in thing and not new[0].lower.endswith(("s", "ing"))
    span = names if names and is_bare else same[-1].words
    return span[0].start, span[-1].end, False


def _like(phrase: Phrase, new: Word) -> list[Word]:
    """A name is like a name, and a number like a number."""
    if new.text.isdigit():
        return [word for word in phrase.words if word.text.isdigit()][:1]
    return [word for word in phrase.words if word.is_name and ("_" in word.text) == ("_" in new.text)]
