"""A value that has been recognised in one place, wherever else it stands."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import pairwise

from wellread.core.privacy import PiiKind, PiiSpan
from wellread.text.terms import is_stop_word

Values = Mapping[str, PiiKind]

_WORD = re.compile(r"(?:(?<=%20)|(?<![^\W_])(?!(?<=%)20))[^\W_]+")
_WIDEST_GAP = 3  # characters between the words of a name, as in `%20`
_MOST_WORDS = 8
_SHORTEST_PART = 3  # letters of a name that count by themselves


class Recurrences:
    """A whole name counts however it is joined, as in `#jane-doe`; a part of one, as it was written."""

    def __init__(self, values: Values, nouns: Container[str] = ()) -> None:
        """A part that is one of the `nouns`, as "Web" may be, does not count by itself."""
        names = [_WORD.findall(value) for value, kind in values.items() if kind == "person"]
        parts: Values = {
            word: "person" for name in names for word in name if _tells(word) and word.lower() not in nouns
        }
        self._values = {**parts, **values}
        self._names = {tuple(map(str.lower, name)) for name in names if 1 < len(name) <= _MOST_WORDS}
        self._name_lengths = {len(name) for name in self._names}
        self._extents: dict[str, set[tuple[int, int]]] = defaultdict(set)
        """By a value's first word: how far into it that word is, and how long the value is."""
        for value in self._values:
            if first := _WORD.search(value):
                self._extents[first[0]].add((first.start(), len(value)))

    def find(self, text: str) -> Iterator[PiiSpan]:
        words = list(_WORD.finditer(text)) if self._values else []
        for at, word in enumerate(words):
            for lead, length in self._extents.get(word[0], ()):
                start, end = word.start() - lead, word.start() - lead + length
                is_whole = 0 <= start < end <= len(text) and not text[end : end + 1].isalnum()
                if is_whole and (kind := self._values.get(text[start:end])):
                    yield PiiSpan(start, end, kind)
            for run in (words[at : at + length] for length in self._name_lengths):
                if tuple(each[0].lower() for each in run) in self._names and _are_close(run):
                    yield PiiSpan(word.start(), run[-1].end(), "person")


def _tells(part: str) -> bool:
    return len(part) >= _SHORTEST_PART and part[0].isupper() and not is_stop_word(part.lower())


def _are_close(words: Sequence[re.Match[str]]) -> bool:
    return all(right.start() - left.end() <= _WIDEST_GAP for left, right in pairwise(words))
