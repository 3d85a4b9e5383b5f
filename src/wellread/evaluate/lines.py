"""JSON Lines files as users keep them."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from wellread.convert.decoding import decode
from wellread.core.arguments import query_text
from wellread.core.errors import SourceError, Unreadable, UsageError


@dataclass(frozen=True, slots=True)
class Line:
    """One object of a JSON Lines file."""

    path: Path
    number: int
    fields: Mapping[str, object]

    def fault(self, problem: str) -> SourceError:
        return SourceError(f"Line {self.number} of {self.path} {problem}.")

    @property
    def id(self) -> str:
        return as_id(self.fields.get("_id", self.fields.get("id")))

    @property
    def is_model_labelled(self) -> bool:
        return self.fields.get("labelled") == "model"

    def question_text(self, key: str = "text") -> str:
        text = self.fields.get(key)
        try:
            if isinstance(text, str) and (text := query_text(text)):
                return text
        except UsageError:
            raise self.fault(f'has too long a "{key}"; shorten it') from None
        raise self.fault(f'has no "{key}"; put the question there')

    def texts(self, key: str) -> tuple[str, ...]:
        """One may stand for a list of one. Blank ones are left out."""
        value = self.fields.get(key)
        listed = value if isinstance(value, list) else [] if value is None else [value]
        if any(not isinstance(each, str) and not as_id(each) for each in listed):
            raise self.fault(f'has something other than text in "{key}"; write a string or a list of them')
        return tuple(filter(None, map(as_id, listed)))


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes())
    except OSError as error:
        raise SourceError(f"Cannot read {path} ({error.strerror}); check the path.") from None
    except Unreadable as error:
        raise SourceError(f"Cannot read {path}: {error}.") from None


def read_lines(path: Path) -> Iterator[Line]:
    """A bad line stops the run: a score that silently left questions out would mislead."""
    for number, text in enumerate(read_text(path).split("\n"), 1):
        if not (text := text.strip().lstrip("\ufeff")):  # files joined by `cat` keep their byte-order marks
            continue
        try:
            fields = json.loads(text, strict=False)
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict):
            raise Line(path, number, {}).fault("is not a JSON object; write one whole object a line")
        yield Line(path, number, fields)


def as_id(value: object) -> str:
    """Numbers are spelt as `add` spells a record's id. Empty for what can be no id."""
    match value:
        case bool():
            return ""
        case float() if value.is_integer():
            return str(int(value))
        case str() | int() | float():
            return str(value).strip()
    return ""
