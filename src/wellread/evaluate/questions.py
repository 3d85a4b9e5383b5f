"""Labelled questions, and the JSON Lines files in which users keep their own."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from wellread.convert.decoding import decode
from wellread.core.arguments import query_text
from wellread.core.errors import SourceError, Unreadable, UsageError

_EXAMPLE = '{"text": "…", "relevant": ["guide.md#install"]}'


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    grades: Mapping[str, float]
    """The labels of what should be found."""
    model_labelled: bool = False


@dataclass(frozen=True, slots=True)
class QuestionSet:
    questions: tuple[Question, ...]
    unanswerable: int
    """How many more there were, for which nothing should be found."""
    corpus: Path | None = None
    """The documents to search, if they are not the user's library."""
    warnings: tuple[str, ...] = ()

    def subset(self, size: int, seed: int) -> Self:
        """The same whatever the order of the file, and part of every larger subset with this seed."""

        def lot(question: Question) -> bytes:
            return hashlib.sha256(f"{seed} {question.text}".encode()).digest()

        return replace(self, questions=tuple(sorted(self.questions, key=lot)[:size]))


@dataclass(frozen=True, slots=True)
class Line:
    """One object of a JSON Lines file."""

    path: Path
    number: int
    fields: Mapping[str, object]

    def fault(self, problem: str) -> SourceError:
        return SourceError(f"Line {self.number} of {self.path} {problem}.")

    def question_text(self) -> str:
        text = self.fields.get("text")
        try:
            if isinstance(text, str) and (text := query_text(text)):
                return text
        except UsageError:
            raise self.fault('has too long a "text"; shorten it') from None
        raise self.fault('has no "text"; put the question there')


def read_questions(path: Path) -> QuestionSet:
    every = [
        Question(line.question_text(), _grades(line), line.fields.get("labelled") == "model")
        for line in read_lines(path)
    ]
    answerable = tuple(question for question in every if question.grades)
    if not answerable:
        raise SourceError(f"{path} has no question with a label; write each line as {_EXAMPLE}.")
    return QuestionSet(answerable, len(every) - len(answerable))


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


def _grades(line: Line) -> dict[str, float]:
    if (relevant := line.fields.get("relevant")) is None:
        raise line.fault('has no "relevant"; list what answers the question, or write [] if nothing does')
    labels = [as_id(label) for label in (relevant if isinstance(relevant, list) else [relevant])]
    if not all(labels):
        raise line.fault(f'has a "relevant" that is not a list of paths, URIs or ids; write it as {_EXAMPLE}')
    return dict.fromkeys(labels, 1.0)
