"""The command that measures search."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wellread.cli import output
from wellread.cli.options import AsJson, Home, Model
from wellread.core.errors import UsageError

if TYPE_CHECKING:
    from wellread.evaluate.questions import QuestionSet


def evaluate(
    questions: Annotated[
        Path | None,
        typer.Argument(
            metavar="QUESTIONS", help="Your own, as JSON Lines, or a BEIR folder.", show_default=False
        ),
    ] = None,
    configs: Annotated[
        list[str] | None,
        typer.Option(
            "--config", metavar="NAME=VALUE,…", help="mode and settings, or defaults. Repeat to compare."
        ),
    ] = None,
    ablation: Annotated[
        bool, typer.Option("--ablation", help="Compare keyword, vector, fused, reranked and hops.")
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
        Path | None, typer.Option("-o", metavar="FILE", help="A new file for the drafts.")
    ] = None,
    model: Model = None,
    as_json: AsJson = False,
    home: Home = None,
) -> None:
    """Measure search against labelled questions, or draft some."""
    if generate and file and not any((questions, configs, ablation, cutoffs, floors, split, limit, misses)):
        return _generate(generate, file, seed, as_json, home=home, model=model)
    if generate or file:
        raise UsageError("Draft with --generate N -o FILE alone, then measure with `wellread eval FILE`.")
    if questions is None:
        raise UsageError(
            "Name a file of questions or a BEIR folder, or draft some with --generate N -o FILE."
        )

    from wellread.cli import evaluation_view
    from wellread.cli.progress import Display
    from wellread.evaluate import plan, run

    planned = plan.Plan(
        plan.parse_configurations(configs or (), ablation),
        tuple(cutoffs or plan.CUTOFFS),
        tuple(map(plan.parse_floor, floors or ())),
        misses or 0,
        seed,
    )
    asked = _read(questions, split)
    with Display() as display:
        report = run.evaluate(
            asked.subset(limit, seed) if limit else asked, planned, display.report, home=home, model=model
        )
    (output.print_json if as_json else evaluation_view.report)(report)
    evaluation_view.problems(report)
    raise typer.Exit(1 if report.below_floor else 0)


def _read(path: Path, split: str | None) -> "QuestionSet":
    from wellread.evaluate.beir import read_beir
    from wellread.evaluate.questions import read_questions

    if path.is_dir():
        return read_beir(path, split or "test")
    if split:
        raise UsageError(f"--split is for a BEIR folder, which {path} is not; leave it out.")
    return read_questions(path)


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
