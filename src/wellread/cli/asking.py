"""The ask command."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from wellread.cli import batch as batches
from wellread.cli import output
from wellread.cli.adding import add_absent, require_read
from wellread.cli.options import (
    AnswerFrom,
    AsJson,
    Batch,
    Db,
    Home,
    HowToAnswer,
    Model,
    StrongModel,
    Tools,
    check_models,
    opened,
)
from wellread.core.answers import Answer
from wellread.core.errors import UsageError, WellreadError


def ask(
    question: Annotated[str | None, typer.Argument(metavar="QUESTION", show_default=False)] = None,
    sources: AnswerFrom = None,
    strategy: HowToAnswer = "auto",
    tools: Tools = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the model's plan, and run nothing.")
    ] = False,
    plan_file: Annotated[
        Path | None, typer.Option("--plan", metavar="FILE", help="Follow this plan, as --dry-run prints it.")
    ] = None,
    brief: Annotated[bool, typer.Option("--brief", help="Only the few words that answer.")] = False,
    session: Annotated[
        str | None, typer.Option(metavar="ID", help="Follow on from the earlier questions of this session.")
    ] = None,
    model: Model = None,
    strong_model: StrongModel = None,
    batch: Batch = None,
    as_json: AsJson = False,
    home: Home = None,
    db: Db = None,
) -> None:
    """Answer a question, with citations."""
    from wellread.cli import answer_view, tools_view

    plan = _read_plan(plan_file) if plan_file else None
    if dry_run and (batch or plan_file or strategy not in ("auto", "plan")):
        raise UsageError(
            "--dry-run prints the plan for one question; leave out --batch, --plan and --strategy."
        )
    if plan is not None and question is None and not batch:
        question = ""  # the plan has it
    batches.one_input("a question", question, batch)
    lines = batches.read_lines(batch) if batch else ()
    sources = sources or []
    check_models(model, strong_model)
    with opened(home, db, model=model, strong_model=strong_model) as (library, display):
        report = add_absent(library, display, sources)
        require_read(sources, report, "Not asked")
        whole = not report.failed

        how: dict[str, Any] = {"sources": sources, "session": session, "tools": tools or ()}

        def answer(text: str) -> Answer:
            found = library.ask(text, strategy=strategy, brief=brief, plan=plan, **how)
            display.clear()
            return found

        if question is None:
            whole &= batches.run(lines, answer)
        elif dry_run:
            display.waiting("Planning")
            drafted = library.plan(question, **how)
            display.clear()
            print(json.dumps(asdict(drafted), indent=None if as_json else 2))
        elif as_json:
            output.print_json(answer(question))
        else:
            events = library.stream(question, strategy=strategy, brief=brief, plan=plan, **how)
            tools_view.how_to_approve(answer_view.follow(events, display))
    raise typer.Exit(0 if whole else 1)


def _read_plan(file: Path) -> Any:
    from wellread.convert.decoding import decode

    try:
        plan = json.loads(decode(file.read_bytes()))
    except OSError as error:
        raise UsageError(f"Cannot read {file} ({error.strerror}); check the path.") from None
    except (ValueError, RecursionError, WellreadError) as error:
        raise UsageError(
            f"{file} is not JSON ({error}); correct it, or print a plan with --dry-run."
        ) from None
    return plan or {}
