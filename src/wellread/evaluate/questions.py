"""Labelled questions, and the JSON Lines files in which users keep their own."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from wellread.core.errors import SourceError
from wellread.evaluate.lines import Line, as_id, read_lines
from wellread.evaluate.sampling import Half, half_by_lot, half_of

EXAMPLE = '{"text": "…", "relevant": ["guide.md#install"]}'


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    grades: Mapping[str, float]
    """The labels of what should be found."""
    model_labelled: bool = False
    answers: tuple[str, ...] = ()
    """Ways of giving the whole answer."""
    facts: tuple[str, ...] = ()
    """A right answer has one of these in it."""
    corpus: str = ""
    half: Half = field(default="tune", compare=False)
    route: str = ""
    """Where `auto` should send it."""
    cites: tuple[str, ...] = ()
    """The kinds of citation that a right answer has."""

    @property
    def answerable(self) -> bool:
        return bool(self.grades or self.answers or self.facts or self.route)

    def without_answer(self) -> Self:
        return replace(self, grades={}, answers=(), facts=())


@dataclass(frozen=True, slots=True)
class QuestionSet:
    questions: tuple[Question, ...]
    corpus: Path | None = None
    """The documents to search, if they are not the user's library."""
    warnings: tuple[str, ...] = ()


def read_questions(path: Path) -> QuestionSet:
    if not (questions := tuple(as_question(line, _grades(line)) for line in read_lines(path))):
        raise SourceError(f"{path} has no question; write each line as {EXAMPLE}.")
    return QuestionSet(questions)


def as_question(line: Line, grades: Mapping[str, float] | None) -> Question:
    """`grades` is None where nobody has said what is relevant, and empty where nothing is."""
    text = line.question_text()
    question = Question(
        text,
        grades or {},
        line.is_model_labelled,
        line.texts("answer") + line.texts("aliases"),
        line.texts("facts"),
        as_id(line.fields.get("corpus")),
        half_of(line, half_by_lot(line.id or text)),
        as_id(line.fields.get("route")),
        line.texts("cites"),
    )
    return question.without_answer() if grades == {} else question


def _grades(line: Line) -> dict[str, float] | None:
    if (relevant := line.fields.get("relevant")) is None:
        if line.fields.keys() & {"answer", "facts", "route"}:
            return None
        raise line.fault('has no "relevant"; list what answers the question, or write [] if nothing does')
    labels = [as_id(label) for label in (relevant if isinstance(relevant, list) else [relevant])]
    if not all(labels):
        raise line.fault(f'has a "relevant" that is not a list of paths, URIs or ids; write it as {EXAMPLE}')
    return dict.fromkeys(labels, 1.0)
