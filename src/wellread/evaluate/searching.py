"""An evaluation of search, from a plan to its report."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from wellread.core.errors import NotFound, SourceError
from wellread.core.progress import Observer, Progress, ignore
from wellread.core.settings import Settings
from wellread.evaluate import contents
from wellread.evaluate.labels import Labels, some
from wellread.evaluate.libraries import Libraries, parts
from wellread.evaluate.outcomes import Outcome, outcomes
from wellread.evaluate.plan import Plan
from wellread.evaluate.questions import EXAMPLE, Question, QuestionSet
from wellread.evaluate.report import LATENCIES, Miss, Report, Result, shortfalls
from wellread.library import Library
from wellread.metrics import MEASURES, Estimate, bootstrap, ndcg, recall


def evaluate(asked: QuestionSet, plan: Plan, observer: Observer = ignore, **given: object) -> Report:
    """`given` holds the settings that a configuration leaves alone, the user's `home` among them."""
    if not (labelled := [question for question in asked.questions if question.grades]):
        raise SourceError(f"There is no question with a label; write each line as {EXAMPLE}.")
    chosen = plan.sample.of(labelled)
    runs: list[list[Outcome]] = [[] for _ in plan.configurations]
    doubts: dict[Path, list[str]] = {}
    warnings = list(asked.warnings)
    for part in parts(replace(asked, questions=chosen), plan, given):
        with Libraries(part.corpus, observer) as libraries:
            for variant, run in zip(part.variants, runs, strict=True):
                with libraries.open(variant) as library:
                    if library.home not in doubts:
                        doubts[library.home] = list(_doubts(part.asked, library, libraries.located(variant)))
                    for outcome in outcomes(library, variant.configuration.mode, part.asked, plan.depth):
                        run.append(outcome)
                        observer(Progress(f"Searching ({variant.configuration.name})", len(run), len(chosen)))
        warnings += libraries.warnings
    warnings += (text for each in doubts.values() for text in each)
    if unlabelled := sum(question.answerable and not question.grades for question in asked.questions):
        warnings.append(f'Left out {unlabelled:,} with no "relevant"; --answers can score them.')
    unanswerable = sum(not each.answerable and plan.sample.admits(each) for each in asked.questions)
    return _report(chosen, unanswerable, plan, runs, list(dict.fromkeys(warnings)))


def _doubts(asked: QuestionSet, library: Library, located: Settings) -> Iterator[str]:
    """What would make the scores say less about search than they seem to."""
    labels = list(dict.fromkeys(label for question in asked.questions for label in question.grades))
    files = Labels(labels, ids_only=asked.corpus is not None).files_named(contents.places(located))
    where = asked.corpus or "the library"
    if not files:
        remedy = (
            "check that the ids agree" if asked.corpus else "compare them with what `wellread search` finds"
        )
        raise NotFound(f"No label names anything in {where} ({some(labels)}); {remedy}.")
    if unknown := [label for label in labels if label not in files]:
        yield f"Labels that name nothing in {where} count as missed: {some(unknown)}."
    if vague := [label for label in labels if len(files.get(label, ())) > 1]:
        yield f"Labels that name several files accept any of them, so give more of the path: {some(vague)}."
    if unembedded := library.status().unembedded:
        yield f"{unembedded:,} of the passages are not embedded yet; `wellread add` finishes them."


def _report(
    asked: Sequence[Question],
    unanswerable: int,
    plan: Plan,
    runs: Sequence[Sequence[Outcome]],
    warnings: Sequence[str],
) -> Report:
    """`runs` holds the outcomes of each of the plan's configurations."""
    scores = [_scores(run, plan) for run in runs]
    results = tuple(
        Result(
            configuration.name,
            _estimates(own, None, plan.sample.seed),
            {} if own is scores[0] else _estimates(own, scores[0], plan.sample.seed),
            _worst(run, plan),
        )
        for configuration, run, own in zip(plan.configurations, runs, scores, strict=True)
    )
    return Report(
        measured="search",
        questions=len(asked),
        model_labelled=sum(question.model_labelled for question in asked),
        unanswerable=unanswerable,
        configurations=results,
        below_floor=tuple(shortfalls(results, plan)),
        warnings=tuple(warnings),
    )


def _scores(run: Sequence[Outcome], plan: Plan) -> dict[str, list[float]]:
    """For each metric, each question's score."""
    return {
        str(metric): [MEASURES[metric.measure](outcome.ranking, metric.k) for outcome in run]
        for metric in plan.metrics
    } | {name: [outcome.milliseconds for outcome in run] for name in LATENCIES}


def _estimates(
    scores: dict[str, list[float]], less: dict[str, list[float]] | None, seed: int
) -> dict[str, Estimate]:
    return {
        name: bootstrap(values, less=less[name] if less else None, percentile=LATENCIES.get(name), seed=seed)
        for name, values in scores.items()
    }


def _worst(run: Sequence[Outcome], plan: Plan) -> tuple[Miss, ...]:
    k, depth = min(plan.cutoffs), plan.depth
    missed = [outcome for outcome in run if recall(outcome.ranking, k) < 1]
    missed.sort(key=lambda outcome: (recall(outcome.ranking, k), ndcg(outcome.ranking, depth)))
    return tuple(_miss(outcome) for outcome in missed[: plan.misses])


def _miss(outcome: Outcome) -> Miss:
    ranked = list(enumerate(outcome.ranking.matches, 1))
    ranks = {
        label: next((rank for rank, labels in ranked if label in labels), None)
        for label in outcome.question.grades
    }
    return Miss(outcome.question.text, ranks, outcome.found)
