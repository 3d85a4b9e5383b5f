"""The check command."""

from typing import Annotated

import typer

from wellread.cli import batch as batches
from wellread.cli import output
from wellread.cli.options import AsJson, Db, Home, opened
from wellread.core.answers import Judgement
from wellread.core.errors import UsageError

_LINE = '{"text": "…", "evidence": ["…"]}'


def check(
    file: Annotated[
        str | None,
        typer.Argument(metavar="FILE", help="Text or Markdown, or - for stdin.", show_default=False),
    ] = None,
    question: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The question that the text answers.")
    ] = None,
    batch: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help=f"JSON Lines of {_LINE}, or - for stdin. Prints one JSON line for each."
        ),
    ] = None,
    as_json: AsJson = False,
    home: Home = None,
    db: Db = None,
) -> None:
    """Check each sentence of a text against the library, or against the evidence given with it."""
    from wellread.cli import judgement_view

    if (file is None) == (batch is None):
        raise UsageError("Give either a file to check or --batch FILE.")
    lines = batches.read_lines(batch) if batch is not None else ()
    text = batches.read_text(file) if file is not None else None
    with opened(home, db, check_embedder=False) as (library, display):

        def judge(text: str, evidence: list[str] | None, asked: str | None) -> Judgement:
            display.waiting("Checking")
            try:
                return library.check(text, evidence=evidence, question=asked or question)
            finally:
                display.clear()

        if text is None:
            raise typer.Exit(0 if batches.run_rows(lines, lambda row: judge(*_fields(row)), _LINE) else 1)
        (output.print_json if as_json else judgement_view.show)(judge(text, None, None))


def _fields(row: batches.Row) -> tuple[str, list[str] | None, str | None]:
    evidence, question = row.get("evidence"), row.get("question")
    if isinstance(evidence, str):
        evidence = [evidence]
    if not (evidence is None or (isinstance(evidence, list) and all(isinstance(e, str) for e in evidence))):
        raise UsageError(
            '"evidence" is not a list of strings; make it one, or leave it out to use the library.'
        )
    if not isinstance(question, str | None):
        raise UsageError('"question" is not a string; make it one or leave it out.')
    return row["text"], evidence, question
