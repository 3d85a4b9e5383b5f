"""The flags that several commands share, and the opening of the library that they name."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wellread.cli import output
from wellread.core.answers import Strategy

if TYPE_CHECKING:
    from wellread.cli.progress import Display
    from wellread.library import Library

Home = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="The library's folder. Otherwise WELLREAD_HOME, or your data folder."),
]
Db = Annotated[
    str | None,
    typer.Option(metavar="URL", help="Keep the catalog in this PostgreSQL database. Otherwise WELLREAD_DB."),
]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Convert and embed on this Dask scheduler's workers.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Batch = Annotated[
    str | None,
    typer.Option(
        metavar="FILE", help='JSON Lines of {"text": …}, or - for stdin. Prints one JSON line for each.'
    ),
]
Model = Annotated[
    str | None,
    typer.Option(
        metavar="SPEC",
        help="auto, none (quotes), local:<hub id or path>, ollama:<name>, openai:<name> or anthropic:<name>.",
    ),
]
StrongModel = Annotated[str | None, typer.Option(metavar="SPEC", help="A second model, for hard questions.")]
Tools = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME,…", help="Use only these tools or groups; -NAME leaves one out."),
]
AnswerFrom = Annotated[
    list[str] | None,
    typer.Option("--from", metavar="SOURCE", help="Answer from this alone, adding it if it is absent."),
]
HowToAnswer = Annotated[
    Strategy, typer.Option(help="react and plan let the model choose the steps; plain is textbook RAG.")
]
PassageTokens = Annotated[int | None, typer.Option(metavar="N", help="The largest passage.")]
OverlapTokens = Annotated[int | None, typer.Option(metavar="N", help="How much prose passages may share.")]
ContextLines = Annotated[
    bool | None,
    typer.Option(
        "--context-lines/--no-context-lines",
        help="Have the chat model write a line about each passage, for search. Slow.",
    ),
]
Embedder = Annotated[str | None, typer.Option(metavar="SPEC", help="The embedding model.")]


def check_models(*specs: str | None) -> None:
    """So that a misspelt one is told before a long crawl, and not after it."""
    from wellread.llm import check_model_spec

    for spec in filter(None, specs):
        check_model_spec(spec)


@contextmanager
def opened(
    home: Path | None, db: str | None, *, check_embedder: bool = True, **settings: object
) -> Iterator[tuple["Library", "Display"]]:
    from wellread.cli.progress import Display
    from wellread.library import Library

    try:
        with (
            Display() as display,
            Library(
                home, db=db, on_progress=display.report, check_embedder=check_embedder, **settings
            ) as library,
        ):
            yield library, display
    except KeyboardInterrupt:
        output.notice("Interrupted. What was stored is safe, and the same command carries on from there.")
        raise
