"""A BEIR folder: `corpus.jsonl`, `queries.jsonl` and `qrels/<split>.tsv`."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from wellread.core.errors import SourceError
from wellread.evaluate.lines import Line, read_lines, read_text
from wellread.evaluate.questions import Question, QuestionSet, as_question

_COLUMNS = ("queryid", "corpusid", "score")
_GRADE = re.compile(r"[-+]?\d{1,9}(?:[.,]\d+)?(?:[eE][-+]?\d{1,2})?")
_TREC_COLUMNS = 4  # query, an unused column, document, grade


def read_beir(folder: Path, split: str) -> QuestionSet:
    """The queries that this split judges, and those said to have no answer. Others are of other splits."""
    corpus, queries = folder / "corpus.jsonl", folder / "queries.jsonl"
    for path in (corpus, queries):
        if not path.is_file():
            raise SourceError(
                f"{folder} has no {path.name}; name a BEIR folder, or a JSON Lines file of your questions."
            )
    qrels = _find_qrels(folder, split)
    judged = _read_qrels(qrels)
    questions = _read_queries(queries, judged)
    if not any(question.grades for question in questions.values()):
        raise SourceError(
            f"{qrels} gives no query of {queries.name} a relevant document; check that their ids agree."
        )
    warnings = []
    if absent := [query for query in judged if query not in questions]:
        warnings.append(
            f"Left out {len(absent):,} of the queries in {qrels.name}, such as {absent[0]!r}, "
            f"which {queries.name} lacks."
        )
    return QuestionSet(tuple(questions.values()), corpus, tuple(warnings))


def _find_qrels(folder: Path, split: str) -> Path:
    splits = {path.stem: path for path in sorted(folder.glob("qrels/*.tsv"))}
    if split not in splits:
        remedy = f"choose from {', '.join(splits)} with --split" if splits else "put the judgements there"
        raise SourceError(f"{folder} has no qrels/{split}.tsv; {remedy}.")
    return splits[split]


def _read_queries(path: Path, judged: dict[str, dict[str, float]]) -> dict[str, Question]:
    questions: dict[str, Question] = {}
    for line in read_lines(path):
        if not line.id:
            raise line.fault('has no "_id"; give it the one that the qrels use')
        if isinstance(metadata := line.fields.get("metadata"), dict):
            line = Line(path, line.number, {**metadata, **line.fields})
        if line.id in judged or line.fields.get("answer", "") is None:
            question = as_question(line, judged.get(line.id, {}))
            if questions.setdefault(line.id, question).text != question.text:
                raise line.fault(f"repeats the id {line.id!r}; give each query its own")
    return questions


def _read_qrels(path: Path) -> dict[str, dict[str, float]]:
    """The relevant documents of each judged query. A grade of 0 or less means not relevant."""
    judged: dict[str, dict[str, float]] = defaultdict(dict)
    order: list[int] | None = None
    for number, cells in _rows(path):
        if order is None and not any(map(_GRADE.fullmatch, cells)):
            order = _named_columns(cells)
            continue
        if order:
            cells = [cells[at] for at in order if at < len(cells)]
        elif len(cells) == _TREC_COLUMNS and cells[1] in ("0", "Q0"):
            del cells[1]
        if len(cells) != len(_COLUMNS) or not all(cells) or not _GRADE.fullmatch(cells[2]):
            raise SourceError(
                f"Line {number} of {path} is not a query id, a document id and a grade; "
                "write those three, with tabs between them."
            )
        query, document, grade = cells
        judged[query][document] = float(grade.replace(",", "."))
        order = order or []
    return {
        query: {document: grade for document, grade in grades.items() if grade > 0}
        for query, grades in judged.items()
    }


def _named_columns(header: list[str]) -> list[int]:
    """Where BEIR's three columns are; empty if the header has other names."""
    names = [re.sub(r"[\W_]", "", cell.lower()) for cell in header]
    return [names.index(column) for column in _COLUMNS] if set(_COLUMNS) <= set(names) else []


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    text = read_text(path)
    first = text.lstrip().partition("\n")[0]
    delimiter = "\t" if "\t" in text else next((mark for mark in ";," if mark in first), " ")
    rows = csv.reader(text.split("\n"), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in rows:
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield rows.line_num, cells
    except csv.Error as error:
        raise SourceError(f"Cannot read line {rows.line_num} of {path} ({error}); correct it.") from None
