"""The write command."""

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from wellread.cli import output
from wellread.cli.adding import add_absent, require_read
from wellread.cli.options import AsJson, Db, Home, Model, StrongModel, check_models, opened
from wellread.core.answers import Answer
from wellread.core.errors import StorageError, UsageError
from wellread.core.pieces import FEWEST_WORDS, MOST_WORDS, USUAL_WORDS, PieceKind

NOTABLY_SHORT = 0.8  # of the words asked for


def write(
    topic: Annotated[str, typer.Argument(metavar="TOPIC", show_default=False)],
    kind: Annotated[PieceKind, typer.Option(help="What to write.")] = "blog",
    file: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write the Markdown to this file.")
    ] = None,
    words: Annotated[
        int | None,
        typer.Option(metavar="N", min=FEWEST_WORDS, max=MOST_WORDS, help="About how many words of prose."),
    ] = None,
    audience: Annotated[str, typer.Option(metavar="TEXT", help="Who will read it.")] = "",
    tone: Annotated[str, typer.Option(metavar="TEXT", help="How it should sound.")] = "",
    sources: Annotated[
        list[str] | None,
        typer.Option("--from", metavar="SOURCE", help="Write from this alone, adding it if it is absent."),
    ] = None,
    model: Model = None,
    strong_model: StrongModel = None,
    as_json: AsJson = False,
    home: Home = None,
    db: Db = None,
) -> None:
    """Write a blog post, tutorial, report or summary, with citations."""

    # All before the long work, not after it.
    if not topic.strip():
        raise UsageError("The topic is empty; say what to write about.")
    check_models(model, strong_model)
    if file:
        _check_writable(file)
    sources = sources or []
    with opened(home, db, model=model, strong_model=strong_model) as (library, display):
        report = add_absent(library, display, sources)
        require_read(sources, report, "Not written")
        display.waiting("Working on the piece")
        answer = library.write(topic, kind=kind, words=words, audience=audience, tone=tone, sources=sources)
    is_written = answer.status == "answered"
    if file and is_written:
        _save(answer, file, as_json)
    if as_json:
        output.print_json(answer)
    elif not (file and is_written):
        _show(answer)
    if is_written:
        _afterword(answer, words or USUAL_WORDS[kind], file)
    elif file:
        output.notice(f"Nothing was written to {file}.")
    raise typer.Exit(1 if report.failed or (file and not is_written) else 0)


def _check_writable(file: Path) -> None:
    try:
        if file.is_dir():
            raise UsageError(f"{file} is a folder; name a file to write.")
        if file.exists() and not os.access(file, os.W_OK):
            raise UsageError(f"Cannot write {file} (it is read-only); choose another file.")
        if not _is_stream(file):
            tempfile.TemporaryFile(dir=file.resolve().parent).close()
    except OSError as error:
        raise UsageError(f"Cannot write {file} ({error.strerror}); choose another file.") from None


def _is_stream(file: Path) -> bool:
    """A pipe or a device must be written to, and not replaced."""
    return file.exists() and not file.is_file()


def _save(answer: Answer, file: Path, as_json: bool) -> None:
    """An earlier file is replaced only by a whole one."""
    content, target = f"{answer.text}\n".encode(errors="replace"), file.resolve()
    partial = target.with_name(f".{answer.id}.partial")
    try:
        if _is_stream(file):
            file.write_bytes(content)
            return
        partial.write_bytes(content)
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    except OSError as error:
        if not as_json:
            _show(answer)
        where = f"it is stored as the answer {answer.id}" if as_json else "the piece is printed instead"
        raise StorageError(f"Cannot write {file} ({error.strerror}); {where}.") from None
    finally:
        with suppress(OSError):
            partial.unlink()


def _show(answer: Answer) -> None:
    from wellread.cli import formatting

    if (console := output.console()).is_terminal:
        console.print(formatting.markdown(answer.text))
    else:
        print(output.printable(answer.text))


def _afterword(answer: Answer, wanted: int, file: Path | None) -> None:
    from wellread.agent.pieces import prose_words
    from wellread.cli.formatting import counted

    words, pages = prose_words(answer), len({each.uri.partition("#")[0] for each in answer.citations})
    if file:
        output.notice(f"Wrote {words:,} words from {counted(pages, 'page')} to {file}.", "")
    if answer.truncated:
        output.notice("A limit cut the work short; raise max_seconds, max_steps or max_tokens.")
    elif words < NOTABLY_SHORT * wanted:
        output.notice(f"The piece has {words:,} words, not {wanted:,}: the sources bear out no more.")
