"""What stands for a value that must not leave, and the way back."""

import hmac
import json
import re
from collections.abc import Iterator, Sequence
from typing import get_args

from wellread.core.privacy import PiiKind, PiiSpan
from wellread.privacy.finder import replaced

_DIGITS = 8
_KINDS = "|".join(get_args(PiiKind)).replace("_", r"\\?_")
_PLACEHOLDER = re.compile(rf"(?:{_KINDS})\\?_[\da-f]{{{_DIGITS}}}", re.IGNORECASE)  # as models copy it
_LONGEST = len(r"NATIONAL\_ID\_") + _DIGITS
# "Jane" is then seen to be "Jane Doe". Apostrophes stay, so that whoever writes SQL can escape them.
_PART_OF_A_NAME, _PART_OF_THE_REST = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+"), re.compile(r"[^']+")


def placeholder(key: bytes, label: str, value: str) -> str:
    """The same for the same key, without which nobody can try out values to see which it is."""
    digest = hmac.new(key, value.encode(errors="replace"), "sha256").hexdigest()
    return f"{label.upper()}_{digest[:_DIGITS]}"


class Ledger:
    """The placeholders of one request. Only those are restored, so a reply cannot call up anyone else's."""

    def __init__(self, key: bytes) -> None:
        self._key = key
        self._values: dict[str, str] = {}

    def __len__(self) -> int:
        return len(self._values)

    def redacted(self, text: str, spans: Sequence[PiiSpan]) -> str:
        return replaced(text, spans, self._standing_for)

    def restored(self, text: str, *, in_json: bool = False) -> str:
        def value_of(match: re.Match[str]) -> str:
            if (value := self._values.get(_plainly(match[0]))) is None:
                return match[0]
            return json.dumps(value, ensure_ascii=False)[1:-1] if in_json else value

        return _PLACEHOLDER.sub(value_of, text)

    def unfinished_from(self, text: str) -> int:
        """Where a placeholder may have begun that the next piece of a stream will finish."""
        return next(self._beginnings(text), len(text))

    def _beginnings(self, text: str) -> Iterator[int]:
        done = max((match.end() for match in _PLACEHOLDER.finditer(text)), default=0)
        for at in range(max(done, len(text) - _LONGEST), len(text)):
            if (begun := _plainly(text[at:])) and any(each.startswith(begun) for each in self._values):
                yield at

    def _standing_for(self, value: str, span: PiiSpan) -> str:
        def entered(match: re.Match[str]) -> str:
            part = match[0]
            is_typed_in_haste = span.kind == "person" and part.islower()
            made = placeholder(self._key, span.kind, part.capitalize() if is_typed_in_haste else part)
            if not (is_typed_in_haste and _plainly(made) in self._values):
                self._values[_plainly(made)] = part
            return made

        return (_PART_OF_A_NAME if span.kind == "person" else _PART_OF_THE_REST).sub(entered, value)


def _plainly(copied: str) -> str:
    return copied.replace("\\", "").lower()
