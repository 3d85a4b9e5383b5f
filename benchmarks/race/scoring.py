"""Recall and F1 as `wellread eval` has them, for a driver that cannot import wellread."""

import re
import string
from collections import Counter
from collections.abc import Collection, Sequence

from .terms import TOP

_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


def recall(found: Sequence[str], relevant: Collection[str]) -> float:
    return len(set(found[:TOP]) & set(relevant)) / len(relevant)


def f1(reply: str, answers: Sequence[str]) -> float:
    """Of its first line, since a small model may go on to explain itself."""
    words = _words(reply.strip().partition("\n")[0])
    return max(_overlap(words, _words(answer)) for answer in answers)


def holds_answer(reply: str, answers: Sequence[str]) -> bool:
    """Unlike F1, this does not mind how much else is said."""
    said = f" {' '.join(_words(reply))} "
    return any(f" {' '.join(words)} " in said for words in map(_words, answers) if words)


def _overlap(words: list[str], wanted: list[str]) -> float:
    if not words or not wanted:
        return float(words == wanted)
    return 2 * (Counter(words) & Counter(wanted)).total() / (len(words) + len(wanted))


def _words(text: str) -> list[str]:
    return re.sub(r"\b(a|an|the)\b", " ", text.lower().translate(_NO_PUNCTUATION)).split()
