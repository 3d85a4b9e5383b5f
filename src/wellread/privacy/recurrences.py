"""A value that has been recognised in one place, wherever else it stands."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from wellread.core.privacy import PiiKind, PiiSpan
from wellread.text.terms import is_stop_word

Values = Mapping[str, PiiKind]

_WORD = re.compile(r"[^\W_]+")
_BETWEEN_WORDS = r"(?:%20|[\W_]){1,3}"
_SHORTEST_PART = 3  # letters of a name that count by themselves


class Recurrences:
    """A whole name counts however it is joined, as in `#jane-doe`; a part of one, as it was written."""

    def __init__(self, values: Values) -> None:
        self._by_word: dict[str, dict[str, tuple[int, PiiKind]]] = defaultdict(dict)
        for value, kind in values.items():
            if not (first := _WORD.search(value)):
                continue
            words = _WORD.findall(value) if kind == "person" else []
            if len(words) > 1:
                self._by_word[first[0].lower()][f"(?i:{_BETWEEN_WORDS.join(words)})"] = (0, kind)
            self._by_word[first[0].lower()][re.escape(value)] = (first.start(), kind)
            for word in filter(_tells, words):
                self._by_word[word.lower()][word] = (0, kind)

    def find(self, text: str) -> Iterator[PiiSpan]:
        for word in _WORD.finditer(text) if self._by_word else ():
            for pattern, (lead, kind) in self._by_word.get(word[0].lower(), {}).items():
                if there := re.compile(rf"{pattern}(?![^\W_])").match(text, max(0, word.start() - lead)):
                    yield PiiSpan(*there.span(), kind)


def _tells(part: str) -> bool:
    return len(part) >= _SHORTEST_PART and part[0].isupper() and not is_stop_word(part.lower())
