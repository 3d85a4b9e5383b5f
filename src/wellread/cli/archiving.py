"""The commands that back a library up, and that move it."""

from typing import Annotated

import typer

from wellread.cli import output
from wellread.cli.options import AsJson, Db, Home, opened
from wellread.core.reports import Archived

File = Annotated[str, typer.Argument(metavar="FILE", help="The archive.")]


def export(file: File, as_json: AsJson = False, home: Home = None, db: Db = None) -> None:
    """Back the library up to one file. It may be in use meanwhile."""
    with opened(home, db, check_embedder=False) as (library, _):
        contents = library.export(file)
    _report("Exported", contents, as_json)


def import_archive(file: File, as_json: AsJson = False, home: Home = None, db: Db = None) -> None:
    """Fill an empty library from an archive: to restore it, or with --db to move it to PostgreSQL."""
    with opened(home, db, check_embedder=False) as (library, _):
        contents = library.import_archive(file)
    _report("Imported", contents, as_json)


def _report(done: str, contents: Archived, as_json: bool) -> None:
    from wellread.cli.formatting import counted

    if as_json:
        output.print_json(contents)
    else:
        output.console().print(
            f"{done} {counted(contents.sources, 'source')}, {counted(contents.documents, 'document')}, "
            f"{counted(contents.passages, 'passage')} and {counted(contents.answers, 'answer')}."
        )
