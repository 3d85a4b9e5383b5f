"""One evaluation, from a plan to its report."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from wellread.core.errors import NotFound
from wellread.core.progress import Observer, Progress, ignore
from wellread.core.settings import load_settings
from wellread.evaluate import contents
from wellread.evaluate.labels import Labels
from wellread.evaluate.libraries import Libraries
from wellread.evaluate.plan import Plan
from wellread.evaluate.questions import QuestionSet
from wellread.evaluate.report import Report, build_report
from wellread.evaluate.searching import Outcome, outcomes
from wellread.library import Library

_EXAMPLES = 5  # labels quoted in a warning


def evaluate(asked: QuestionSet, plan: Plan, observer: Observer = ignore, **given: object) -> Report:
    """`given` holds the settings that a configuration leaves alone, the user's `home` among them."""
    # All at once, so that a mistake in the last does not wait for the others to run.
    settings = [load_settings(**{**given, **each.settings}) for each in plan.configurations]
    runs: list[list[Outcome]] = []
    doubts: dict[Path, list[str]] = {}
    with Libraries(asked.corpus, observer) as libraries:
        for configuration, own in zip(plan.configurations, settings, strict=True):
            with libraries.open(configuration, own) as library:
                if library.home not in doubts:
                    doubts[library.home] = list(_doubts(asked, library))
                runs.append([])
                for outcome in outcomes(library, configuration.mode, asked, plan.depth):
                    runs[-1].append(outcome)
                    observer(
                        Progress(f"Searching ({configuration.name})", len(runs[-1]), len(asked.questions))
                    )
    warnings = [*asked.warnings, *libraries.warnings, *(text for each in doubts.values() for text in each)]
    return build_report(asked, plan, runs, list(dict.fromkeys(warnings)))


def _doubts(asked: QuestionSet, library: Library) -> Iterator[str]:
    """What would make the scores say less about search than they seem to."""
    labels = list(dict.fromkeys(label for question in asked.questions for label in question.grades))
    files = Labels(labels, ids_only=asked.corpus is not None).files_named(contents.places(library.home))
    where = asked.corpus or "the library"
    if not files:
        remedy = (
            "check that the ids agree" if asked.corpus else "compare them with what `wellread search` finds"
        )
        raise NotFound(f"No label names anything in {where} ({_some(labels)}); {remedy}.")
    if unknown := [label for label in labels if label not in files]:
        yield f"Labels that name nothing in {where} count as missed: {_some(unknown)}."
    if vague := [label for label in labels if len(files.get(label, ())) > 1]:
        yield f"Labels that name several files accept any of them, so give more of the path: {_some(vague)}."
    if unembedded := library.status().unembedded:
        yield f"{unembedded:,} of the passages are not embedded yet; `wellread add` finishes them."


def _some(labels: Sequence[str]) -> str:
    rest = f" and {len(labels) - _EXAMPLES:,} more" if len(labels) > _EXAMPLES else ""
    return ", ".join(map(repr, labels[:_EXAMPLES])) + rest
