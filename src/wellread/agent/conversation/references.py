"""Finds the word by which a question points back at an earlier turn."""

import re
from collections.abc import Sequence
from itertools import pairwise

from wellread.agent.conversation import lexicon as known
from wellread.agent.conversation.grammar import Word, parse, things

_EMPTY_IT = re.compile(
    r"""it(?:['’]s|\ is|\ be|\ was)?(?:\ (?:not|also|still|really|ever|a))*
        \ (?:possible|ok|okay|safe|better|best|necessary|true|wise|worth|normal|recommended|required|allowed
            |risky|unsafe|dangerous|legal|enough|faster|slower|cheaper|bad|wrong|advisable|mandatory
            |hard|easy|difficult|important|fine|common|good\ idea|bad\ idea|good\ practice)
        \ (?:to|that|if|for|\w+ing)\b(?=\ \S+\ \S|\ \w{5})
    | it\ (?:takes?|costs?|means?|makes?\ sense|matters?)\ (?:to|for|when|if|that|whether|which)\b
    | it\ (?:seems|looks\ like|says)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_THE_LIBRARY = frozenset(
    """app book code codebase company doc docs document documentation documents file folder framework guide
    handbook library manual month package paper product project quarter repo report repository site software
    week year""".split()  # noqa: SIM905
)
_STARTING_A_CLAUSE = known.JOINING | known.ASKING | {"before", "after", "without", "that", "until"}
_FAR_IN = 9  # words; by then a question has its own subject. Tuned on benchmarks/documentation/tune*.jsonl.


def pronoun_in(question: str) -> Word | None:
    """The first that nothing in the question itself explains."""
    words = parse(question)
    for at, word in enumerate(words):
        if _refers(question, words, at) and not _is_explained(question, words, at):
            return word
    return None


def _refers(question: str, words: Sequence[Word], at: int) -> bool:
    word, later = words[at], words[at + 1 :]
    if word.lower == "that's":
        return at == 0 or (words[at - 1].role not in ("noun", "verb") and words[at - 1].lower != "one")
    if word.lower not in known.POINTING:
        is_pronoun = word.lower in known.SINGULAR | known.PLURAL | known.PERSONAL
        return is_pronoun and not _EMPTY_IT.match(question, word.start)
    if any(other.text == ":" for other in later) or "\n" in question:  # "What does this mean: …"
        return False
    if later and (later[0].lower in _THE_LIBRARY or later[0].is_code):
        return False
    if word.lower != "that" or not later or later[0].role == "pause":
        return True
    # Otherwise it may begin a clause: "a tool that fails", "check that it works".
    previous = words[at - 1].lower if at else "is"
    after_verb = at > 0 and words[at - 1].role == "verb" and later[0].lower in known.PREPOSITIONS | {"off"}
    return after_verb or previous in known.BE | known.HELPING | known.HAVE | known.PREPOSITIONS


def _is_explained(question: str, words: Sequence[Word], at: int) -> bool:
    """ "What is a toolset, and how do I use it?" is. "How does a timeout affect it?" is not."""
    earlier = [phrase for phrase in things(question) if phrase.words[-1].end <= words[at].start]
    if not earlier:
        return False
    if len(earlier) > 1 or at >= _FAR_IN:
        return True
    since = [word for word in words[:at] if word.start >= earlier[0].words[-1].end]
    new_clause = any(
        word.role == "pause" or (word.lower in _STARTING_A_CLAUSE and not _joins_nouns(word, following))
        for word, following in pairwise([*since, words[at]])
    )
    is_pair = at > 0 and words[at - 1].lower == "and" and "between" in question
    return words[at].lower in known.POSSESSIVE or (new_clause and not is_pair)


def _joins_nouns(word: Word, following: Word) -> bool:
    return word.lower in ("and", "or") and following.role == "noun"
