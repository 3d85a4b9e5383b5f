"""Just enough parsing of an English question to find the things that it is about."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from wellread.agent.conversation import lexicon as known
from wellread.text.names import identifiers
from wellread.text.terms import terms

Role = Literal["noun", "verb", "quality", "function", "pause"]

# Code and quotations are one word each, so that no pronoun inside them is touched.
_WORD = re.compile(r"""`+[^`]+`+|"[^"]+"|“[^”]+”|-{0,2}\w+(?:[-.'’/=]\w+)*(?:\(\)|\+\+|#)?|[,;:.?!]""")
_LOOKING_AHEAD, _LOOKING_BACK = 6, 12  # words
_PRONOUNS = known.SINGULAR | known.PLURAL | known.PERSONAL
_FUNCTION_WORDS = _PRONOUNS.union(
    *(known.ASKING, known.BE, known.HELPING, known.HAVE, known.SPEAKERS, known.ARTICLES),
    *(known.PREPOSITIONS, known.JOINING, known.OTHER_FUNCTION_WORDS),
)
_SUBJECTS = known.SPEAKERS | {"it", "they", "he", "she"}
_BEFORE_TO = frozenset({"how", "way", "ways", "want", "need", "possible", "like"})
_OPENING_A_PHRASE = known.ARTICLES | known.POSSESSIVE | known.PREPOSITIONS - {"to"}


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    start: int
    role: Role

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def lower(self) -> str:
        return _lower(self.text)

    @property
    def stem(self) -> str:
        return _stem(self.text)

    @property
    def is_code(self) -> bool:
        return self.text[0] in '`"“-' or bool(identifiers(self.text))

    @property
    def is_name(self) -> bool:
        capitals = self.text if self.start else self.text[1:]
        return self.role == "noun" and (self.is_code or capitals != capitals.lower())


@dataclass(frozen=True, slots=True)
class Phrase:
    """A noun with what goes before it: "a failed tool call"."""

    text: str
    words: tuple[Word, ...]

    @property
    def is_plural(self) -> bool:
        head = self.words[-1].lower
        return " and " in self.text or head == "people" or bool(re.search(r"[^sui'’]s$", head))

    @property
    def is_aspect(self) -> bool:
        """As "the main benefits" is, of something else."""
        nouns = [word for word in self.words if word.role == "noun"]
        return all(word.stem in known.ASPECTS and not word.is_name for word in nouns)


def parse(question: str) -> list[Word]:
    found = list(_WORD.finditer(question))
    words: list[Word] = []
    for at, match in enumerate(found):
        after = [_lower(later[0]) for later in found[at + 1 : at + _LOOKING_AHEAD]] or ["?"]
        words.append(Word(match[0], match.start(), _role(match[0], words[-_LOOKING_BACK:], after)))
    return words


def phrases(question: str) -> list[Phrase]:
    words = parse(question)
    found = []
    for inside, run in groupby(range(len(words)), lambda at: _in_phrase(words, at)):
        places = list(run)
        nouns = [at for at in places if words[at].role == "noun"]
        if inside and nouns:
            first = places[0] - (places[0] > 0 and words[places[0] - 1].lower in known.ARTICLES)
            span = words[first : nouns[-1] + 1]
            found.append(Phrase(question[span[0].start : span[-1].end], tuple(span)))
    return found


def things(question: str) -> list[Phrase]:
    """The phrases that mean something by themselves."""
    return [phrase for phrase in phrases(question) if not phrase.is_aspect]


def _in_phrase(words: Sequence[Word], at: int) -> bool:
    if words[at].lower in ("and", "of") and 0 < at < len(words) - 1:
        return words[at - 1].is_name and words[at + 1].is_name
    return words[at].role in ("noun", "quality")


def _role(text: str, before: Sequence[Word], after: Sequence[str]) -> Role:
    lower = _lower(text)
    if text in ",;:.?!":
        return "pause"
    if lower in _FUNCTION_WORDS:
        return "verb" if lower in ("do", "have") and _awaits_verb(before) else "function"
    if Word(text, len(before), "noun").is_name:
        return "noun"
    if lower in known.QUALITIES and not (lower == "key" and before and before[-1].role == "noun"):
        return "quality"
    if before and before[-1].lower == "how" and after[0] in known.BE | known.HELPING:
        return "quality"
    return "verb" if _is_verb(lower, before, after) else "noun"


def _is_verb(word: str, before: Sequence[Word], after: Sequence[str]) -> bool:
    listed, following = _stem(word) in known.VERBS, after[0]
    if not before or before[-1].role == "pause":
        return listed or following in known.ARTICLES
    previous = before[-1].lower
    ends_phrase = following in _FUNCTION_WORDS or following in ",;:.?!"
    if previous in _SUBJECTS or previous in ("who", "not", "please"):
        return True
    if previous in ("and", "or"):  # "… and stop it"
        return following in known.ARTICLES | {"it", "them"}
    if previous == "to":
        return listed or following in known.ARTICLES or (len(before) > 1 and before[-2].lower in _BEFORE_TO)
    if previous in _OPENING_A_PHRASE or before[-1].role in ("verb", "quality"):
        return False
    if previous in ("what", "which"):
        return listed and word.endswith(("s", "ed")) and following not in known.BE | known.HELPING | {"of"}
    if _awaits_verb(before):  # "How does the cache work?"
        if previous in known.POINTING and (following == "do" or _stem(following) in known.VERBS):
            return False  # "What does that option do?"
        verb_to_come = following in ("of", "and", "or") or any(
            later == "have" or _stem(later) in known.VERBS - known.ASPECTS for later in after
        )
        has_subject = before[-1].role == "noun" or previous in known.POINTING
        return has_subject and (listed or (ends_phrase and not verb_to_come))
    if any(earlier.lower in known.BE | known.HAVE for earlier in before):  # "How is the cache cleared?"
        return ends_phrase and (word.endswith("ed") or (listed and word.endswith(("en", "wn", "lt", "ne"))))
    return listed and all(earlier.role != "verb" for earlier in before)


def _awaits_verb(before: Sequence[Word]) -> bool:
    """Since the last "does" or "can"."""
    for word in reversed(before):
        if word.role in ("verb", "pause") or word.lower in known.BE:
            return False
        if word.lower in known.HELPING:
            return True
    return False


def _lower(text: str) -> str:
    """In capitals a word is a name, as IT and US are."""
    return text if len(text) > 1 and text.isupper() else text.lower().replace("’", "'")


def _stem(text: str) -> str:
    return next(iter(terms(text)), "")
