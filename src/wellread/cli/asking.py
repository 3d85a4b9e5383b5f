"""The ask command."""

from typing import Annotated

import typer

from wellread.cli import batch as batches
from wellread.cli import output
from wellread.cli.options import AsJson, Batch, Home, Model, StrongModel, opened
from wellread.core.answers import Answer, Strategy
from wellread.core.errors import WellreadError


def ask(
    question: Annotated[str | None, typer.Argument(metavar="QUESTION", show_default=False)] = None,
    sources: Annotated[
        list[str] | None,
        typer.Option("--from", metavar="SOURCE", help="Answer from this alone, adding it if it is absent."),
    ] = None,
    strategy: Annotated[Strategy, typer.Option(help="plain is textbook RAG, kept as a yardstick.")] = "auto",
    brief: Annotated[bool, typer.Option("--brief", help="Only the few words that answer.")] = False,
    session: Annotated[
        str | None, typer.Option(metavar="ID", help="Follow on from the earlier questions of this session.")
    ] = None,
    model: Model = None,
    strong_model: StrongModel = None,
    batch: Batch = None,
    as_json: AsJson = False,
    home: Home = None,
) -> None:
    """Answer a question, with citations."""
    from wellread.cli import answer_view, views
    from wellread.crawl import source_uri
    from wellread.llm import check_model_spec

    batches.one_input("a question", question, batch)
    lines = batches.read_lines(batch) if batch else ()
    sources = sources or []
    for spec in filter(None, (model, strong_model)):
        check_model_spec(spec)  # before a long crawl, not after it
    with opened(home, model=model, strong_model=strong_model) as (library, display):
        whole = True
        if sources and (report := library.ensure(*sources)).seconds:
            display.clear()
            views.add_report(report, output.console(stderr=True))
            whole = not report.failed
            if unread := {source_uri(source) for source in sources} & {
                failure.uri for failure in report.failed
            }:
                raise WellreadError(f"Not asked, since {min(unread)} could not be read.")

        def answer(text: str) -> Answer:
            found = library.ask(text, sources=sources, strategy=strategy, brief=brief, session=session)
            display.clear()
            return found

        if question is None:
            whole &= batches.run(lines, answer)
        elif as_json:
            output.print_json(answer(question))
        else:
            events = library.stream(
                question, sources=sources, strategy=strategy, brief=brief, session=session
            )
            answer_view.follow(events, display)
    raise typer.Exit(0 if whole else 1)
