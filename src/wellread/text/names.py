"""Phrases that look like the name of something."""

import re

from wellread.text.terms import STOP_WORDS, words

CAPITAL = f"[{''.join(filter(str.isupper, map(chr, [*range(0x590), *range(0x1E00, 0x1F00)])))}]"
_CAPITALISED = re.compile(rf"\b{CAPITAL}[\w'’-]*+(?: (?:(?:of|the|de|von|van) ){{0,2}}{CAPITAL}[\w'’-]*+)*")
_IDENTIFIER = re.compile(r"[^\W\d]\w*+(?:\.[^\W\d]\w++)*+")
_CODE_LIKE = re.compile(r"\w_|_\w|[a-z][A-Z]|\w\w\.\w\w")
_LONGEST_NAME = 80


def candidate_phrases(text: str) -> tuple[str, ...]:
    """Capitalised phrases and code identifiers, each once."""
    capitalised = (_without_opener(phrase) for phrase in _CAPITALISED.findall(text))
    found = dict.fromkeys([*capitalised, *identifiers(text)])
    return tuple(phrase for phrase in found if 1 < len(phrase) <= _LONGEST_NAME)


def identifiers(text: str) -> list[str]:
    """Words that only code would spell so: `max_wal_size`, `getUserName`, `os.path`."""
    marked = (word for word in text.split() if _CODE_LIKE.search(word))
    return [name for word in marked for name in _IDENTIFIER.findall(word) if _CODE_LIKE.search(name)]


def named_in(question: str) -> list[str]:
    """The words that name something: identifiers, and capitalised words that open no sentence."""
    names = [name for name in identifiers(question) if name.strip("_")]
    sentences = re.split(r"(?<=[.?!:])\s+", question.strip())
    # A greeting or a story around the question proper names things that need not be in the answer.
    for sentence in [sentence for sentence in sentences if sentence.endswith("?")] or sentences:
        later = [word for word in words(sentence)[1:] if word.lower() not in STOP_WORDS]
        capitalised = [word for word in later if word[0].isupper()]
        if len(capitalised) < len(later) or len(later) < 3:  # In Title Case, Capitals Say Nothing
            names += capitalised
    return list(dict.fromkeys(names))


def _without_opener(phrase: str) -> str:
    first, _, rest = phrase.partition(" ")
    return _without_opener(rest) if first.lower() in STOP_WORDS else phrase
