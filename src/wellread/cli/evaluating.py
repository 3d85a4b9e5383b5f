"""The command that measures search, answers, checking and rewriting."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

import typer

from wellread.cli import output
from wellread.cli.options import AsJson, Db, Home, Model, StrongModel
from wellread.core.errors import UsageError

_ONLY_FOR = {
    "--ablation": ["search", "answers"],
    "-k": ["search"],
    "--misses": ["search"],
    "--answers": ["answers"],
    "--brief": ["answers"],
    "--homes": ["search", "answers"],
    "-o": ["answers", "checking", "rewriting"],
}


def evaluate(
    questions: Annotated[
        Path | None,
        typer.Argument(
            metavar="QUESTIONS", help="Your own, as JSON Lines, or a BEIR folder.", show_default=False
        ),
    ] = None,
    answers: Annotated[bool, typer.Option("--answers", help="Score the answers, not the search.")] = False,
    brief: Annotated[bool, typer.Option("--brief", help="Ask for only the few words that answer.")] = False,
    configs: Annotated[
        list[str] | None,
        typer.Option(
            "--config",
            metavar="NAME=VALUE,…",
            help="mode, strategy and settings, or defaults. Repeat to compare.",
        ),
    ] = None,
    ablation: Annotated[
        bool,
        typer.Option("--ablation", help="Compare the stages of search, or with --answers remove each tool."),
    ] = False,
    cutoffs: Annotated[
        list[int] | None, typer.Option("-k", min=1, metavar="N", help="Score the top N. Otherwise 5 and 10.")
    ] = None,
    floors: Annotated[
        list[str] | None,
        typer.Option("--floor", metavar="METRIC=X", help="Exit with 1 below this, as in recall@5=0.9."),
    ] = None,
    split: Annotated[
        str | None, typer.Option(metavar="NAME", help="A BEIR folder's qrels. Otherwise test.")
    ] = None,
    half: Annotated[
        Literal["tune", "report"] | None, typer.Option(help="Use only this half of the set.")
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Ask only N, drawn by the seed.")
    ] = None,
    misses: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Show the N worst questions.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="For subsets, samples and intervals.")] = 0,
    generate: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Have the chat model draft N questions instead.")
    ] = None,
    file: Annotated[
        Path | None,
        typer.Option("-o", metavar="FILE", help="A file of results to add to, or a new one for the drafts."),
    ] = None,
    homes: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Built libraries, each named for its corpus.")
    ] = None,
    model: Model = None,
    strong_model: StrongModel = None,
    as_json: AsJson = False,
    home: Home = None,
    db: Db = None,
) -> None:
    """Measure search, answers, checking or rewriting against labels, or draft some questions."""
    flags: dict[str, object] = {"--ablation": ablation, "-k": cutoffs, "--misses": misses}
    flags |= {"--answers": answers, "--brief": brief, "--homes": homes}
    if generate:
        if not file or any((questions, configs, floors, split, half, limit, *flags.values())):
            raise UsageError("Draft with --generate N -o FILE alone, then measure with `wellread eval FILE`.")
        return _generate(generate, file, seed, as_json, home=home, db=db, model=model)
    if questions is None:
        raise UsageError(
            "Name a file of questions or a BEIR folder, or draft some with --generate N -o FILE."
        )

    from wellread.cli import evaluation_view
    from wellread.cli.progress import Display
    from wellread.evaluate import kinds, plan, sampling

    kind = kinds.kind_of(questions, answers)
    _refuse_idle_flags(flags | {"-o": file}, kind)
    planned = plan.Plan(
        plan.parse_configurations(configs or (), ablation and kind == "search"),
        tuple(cutoffs or plan.CUTOFFS),
        tuple(plan.parse_floor(floor, kinds.WITH_FLOORS[kind]) for floor in floors or ()),
        misses or 0,
        sampling.Sample(half, limit, seed),
        brief,
        homes,
        results=file,
        removes_tools=ablation and kind == "answers",
    )
    with Display() as display:
        report = kinds.measure(
            kind,
            questions,
            split,
            planned,
            display.report,
            home=home,
            db=db,
            model=model,
            strong_model=strong_model,
        )
    (output.print_json if as_json else evaluation_view.report)(report)
    evaluation_view.problems(report)
    raise typer.Exit(1 if report.below_floor or report.failed else 0)


def _refuse_idle_flags(flags: Mapping[str, object], kind: str) -> None:
    for flag, value in flags.items():
        if value and kind not in _ONLY_FOR[flag]:
            remedy = "add --answers, or leave it out" if kind == "search" else "leave it out"
            raise UsageError(f"{flag} does not apply to measuring {kind}; {remedy}.")


def _generate(count: int, file: Path, seed: int, as_json: bool, **settings: object) -> None:
    from wellread.cli import evaluation_view
    from wellread.cli.progress import Display
    from wellread.core.settings import load_settings
    from wellread.evaluate.drafting import draft_questions

    with Display() as display:
        drafted = draft_questions(count, file, load_settings(**settings), seed, display.report)
    if as_json:
        output.print_json(drafted)
    else:
        evaluation_view.drafted(drafted, file)
    if drafted.written < count:
        output.notice(f"Only {drafted.written:,} of {count:,}: too few passages gave a usable question.")
