"""What a conversation is about, so far."""

import re
from collections.abc import Sequence

from wellread.agent.conversation import lexicon as known
from wellread.agent.conversation.grammar import Phrase, Word, parse, things
from wellread.agent.conversation.references import pronoun_in
from wellread.agent.conversation.rewrites import covers
from wellread.core.sessions import Turn
from wellread.text.inline import plain
from wellread.text.terms import terms

_TURNS_BACK = 8
_HOW_TO = re.compile(
    r"\b(?:(?:do|can|could|should|would) (?:i|we|you)|(?:how|ways?|possible|want|need|like) to) ([^,?!]+)",
    re.I,
)
_MARKS = re.compile(r"\s*(?<![\w\]])(?:\[\d+\])+")
_CODE_BLOCK = re.compile(r"```.*?(?:```|$)", re.DOTALL)
_ITEM = re.compile(r"^(?:[-*]|\d+\.) +(.+)", re.MULTILINE)
_DOUBLING = re.compile(r"^[^aeiou]*[aeiou][bdgmnpt]$")


def candidates(turns: Sequence[Turn]) -> list[Phrase]:
    """What "it" may be, likeliest first. What the last turn left unsaid is still the subject."""
    found: list[Phrase] = []
    for turn in turns[-_TURNS_BACK:]:
        if pronoun_in(turn.understood):
            continue
        carried = [old for old in found if old.text.lower() in turn.understood.lower()]
        unsaid = [old for old in carried if not covers(turn.question, old.text)]
        new = [
            own for own in things(turn.understood) if not any(covers(own.text, old.text) for old in unsaid)
        ]
        new.sort(key=lambda own: (covers(turn.question, own.text), _is_part(own, turn.understood)))
        found = list({phrase.text.lower(): phrase for phrase in [*unsaid, *new, *found]}.values())
    return found


def subject(turns: Sequence[Turn], plural: bool | None = None, verb: Word | None = None) -> str | None:
    """`verb` is the one whose object is wanted."""
    found = candidates(turns)
    if verb and turns[-1].question == turns[-1].understood:
        # After "Does Groq support streaming?", "Is it fast?" is about Groq and "Can I stop it?" is not.
        verbs = {word.end + 1 for word in parse(turns[-1].question) if word.role == "verb"}
        found = [phrase for phrase in things(turns[-1].question) if phrase.words[0].start in verbs] + found
    agreeing = [phrase for phrase in found[:5] if plural in (None, phrase.is_plural)]
    wants_thing = plural or (verb and verb.stem not in known.CONTROLLING_VERBS)
    task = None if wants_thing else action(turns[-1].understood)
    if task and terms(task)[0] not in known.LIGHT_VERBS and not pronoun_in(task):
        return _gerund(task)
    return spoken(best[0]) if (best := agreeing or found) else None


def setting(turn: Turn, subject: str) -> str:
    """ " for OpenAI", where the turn asked about "the API key for OpenAI"."""
    after = turn.understood.partition(subject)[2]
    named = next(iter(things(after)), None)
    if named and named.words[0].is_name and after[: named.words[0].start] in (" for ", " of "):
        return after[: named.words[-1].end]
    return ""


def listed(turn: Turn) -> list[str]:
    """The things that its answer enumerates: its list's items, or else the names that it brings in."""
    items = _ITEM.findall(_MARKS.sub("", turn.answer.text)) if turn.answer else []
    if len(items) > 1:
        return [found[0].text for item in items if (found := things(plain(item).replace("**", "")))]
    asked = set(terms(turn.understood))
    names = [word for word in parse(said(turn)) if word.is_name and word.stem not in asked]
    return list(dict.fromkeys(word.text for word in names))


def person(turns: Sequence[Turn]) -> str | None:
    named = (phrase for phrase in candidates(turns) if all(word.is_name for word in phrase.words))
    return next((re.sub(r"['’]s\b.*", "", phrase.text) for phrase in named), None)


def spoken(phrase: Phrase) -> str:
    """As it would be written in the middle of a sentence."""
    first = phrase.words[0]
    return phrase.text if first.is_name else first.lower + phrase.text[len(first.text) :]


def action(question: str) -> str | None:
    """ "retry a call", of "How do I retry a call?"."""
    task = found[1].rstrip(". ") if (found := _HOW_TO.search(question)) else ""
    return task if len(parse(task)) > 1 and task[0].isalpha() else None


def said(turn: Turn) -> str:
    """The prose of its answer, on one line."""
    if not turn.answer or turn.answer.status != "answered":
        return ""
    return " ".join(plain(_MARKS.sub("", _CODE_BLOCK.sub(" ", turn.answer.text))).split())


def _is_part(phrase: Phrase, question: str) -> bool:
    """As "the return type" is, in "the return type of a tool"."""
    head = phrase.words[-1]
    return head.stem in known.ASPECTS and question.startswith(" of ", head.end)


def _gerund(task: str) -> str:
    verb, _, rest = task.partition(" ")
    if _DOUBLING.match(verb):
        verb += verb[-1]
    return f"{re.sub(r'(?<=[^e])e$', '', verb)}ing {rest}"
