"""Unwrapping lines, which means telling the typesetter's hyphens from the writer's."""

import re
from collections.abc import Iterable

_BROKEN = re.compile(r"(?<![\w-])([\w-]*\w)-\n(\w[\w-]*)")
_WORD = re.compile(r"\w+(?:-\w+)*")
# Breaks that stand for no space: between ideographs, after a dash, and inside an address.
_IDEOGRAPH = r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]"
_TIGHT = re.compile(rf"(?<={_IDEOGRAPH})\n(?={_IDEOGRAPH})|(?<=\w—)\n")
_BROKEN_ADDRESS = re.compile(r"(https?:(?://\S*[/_=?&.-]|//)?)\n(?=[a-z0-9/]\S*(?:/|\.\w))")

# For when the document itself gives no hint: English words that are hyphenated to their neighbours.
_COMPOUND_HEAD = re.compile(
    "built|cross|end|full|half|high|ill|left|long|low|non|open|read|real|right|self|short|third|three|two"
    "|user|well"
)
_COMPOUND_TAIL = re.compile(
    "aware|based|bit|defined|dependent|driven|free|friendly|independent|known|level|like|made|only|oriented"
    "|owned|party|purpose|readable|related|safe|scale|sensitive|side|specific|style|term|time|wide"
)
_ENDINGS = re.compile(
    r"(?:able|ably|e[dnr]s?|est|ings?|ful|ish|it(?:y|ies)|i[sz]\w+|less|ly|ment|ness|ow\w*)"
)
_LOOSE_CONJUNCTIONS = frozenset({"and", "or", "und", "oder"})
_CLOSED_HEADS = frozenset(
    {
        "some",
        "any",
        "like",
        "other",
        "out",
        "in",
        "be",
        "de",
        "with",
        "there",
        "where",
        "back",
        "set",
        "un",
        "life",
        "run",
    }
)


class Unwrapper:
    """Decides by how the same document spells a word elsewhere."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._words = {word for text in texts for word in _WORD.findall(_BROKEN.sub(" ", text).casefold())}

    def unwrap(self, text: str) -> str:
        if "\n" not in text:
            return text
        text = _TIGHT.sub("", _BROKEN_ADDRESS.sub(r"\1", text))
        return (
            _BROKEN.sub(lambda found: self.mend(*found.groups()), text)
            .replace("-\n", "- ")
            .replace("\n", " ")
        )

    def mend(self, head: str, tail: str) -> str:
        """The word that was broken as `head-` and `tail`."""
        if tail in _LOOSE_CONJUNCTIONS and (head + tail).casefold() not in self._words:
            return f"{head}- {tail}"
        return f"{head}-{tail}" if self._is_compound(head, tail) else head + tail

    def _is_compound(self, head: str, tail: str) -> bool:
        if f"{head}-{tail}".casefold() in self._words:
            return True
        last, first = head.rpartition("-")[2].casefold(), tail.partition("-")[0].casefold()
        if last + first in self._words:
            return False
        if not (head[-1].isalpha() and tail[0].isalpha()) or head[-1].isupper() != tail[0].isupper():
            return len(head) > 1 or not tail.islower() or head.isupper()
        if _ENDINGS.fullmatch(first) or last in _CLOSED_HEADS:
            return False
        both_are_words = min(len(last), len(first)) > 2 and {last, first} <= self._words
        return (
            both_are_words
            or bool(_COMPOUND_HEAD.fullmatch(last))
            or bool(_COMPOUND_TAIL.fullmatch(first))
            or ("-" in head and len(last) < 4)
        )
