"""An evaluation of how follow-up questions are made to stand alone."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path

from wellread.core.progress import Observer, ignore
from wellread.evaluate.journal import Journal
from wellread.evaluate.lines import Line, read_lines
from wellread.evaluate.models import open_guarded_model
from wellread.evaluate.plan import Configuration, Plan, Variant
from wellread.evaluate.replaying import Exchange, Replayer, Rewritten
from wellread.evaluate.report import Report, shortfalls
from wellread.evaluate.sampling import Half, half_by_lot, half_of, halves_of_groups
from wellread.evaluate.summary import Layout, summarise
from wellread.evaluate.trials import Attempt, Scores, Trial, side_by_side
from wellread.metrics import exact_match, token_f1

GOOD = ("f1", "exact_match")
LAYOUT = Layout((*GOOD, "model_calls"))
UNCHANGED = Configuration("unchanged", baseline=True)


@dataclass(frozen=True, slots=True)
class FollowUp:
    text: str
    history: tuple[Exchange, ...]
    rewrite: str
    model_labelled: bool
    half: Half


def read_follow_ups(path: Path) -> list[FollowUp]:
    lines = list(read_lines(path))
    conversations = [line.id.rpartition("_")[0] for line in lines]
    halves = halves_of_groups([*filter(None, conversations)])
    return [_follow_up(line, halves.get(name)) for line, name in zip(lines, conversations, strict=True)]


def evaluate(turns: Sequence[FollowUp], plan: Plan, observer: Observer = ignore, **given: object) -> Report:
    plan = replace(plan, configurations=(UNCHANGED, *plan.configurations))
    turns, variants = plan.sample.of(turns), plan.variants(given)
    with ExitStack() as models:
        trial: Trial[FollowUp, Rewritten] = Trial(
            "Rewriting",
            Rewritten,
            given=lambda turn: {"history": turn.history, "question": turn.text},
            wanted=lambda turn: turn.rewrite,
            prepare=lambda: [_prepare(variant, models, observer) for variant in variants],
            score=_score,
        )
        runs = side_by_side(trial, turns, variants, Journal(plan.results), observer)
    results = summarise(runs, LAYOUT, plan)
    labelled = sum(turn.model_labelled for turn in turns)
    return Report("rewriting", len(turns), labelled, 0, results, tuple(shortfalls(results, plan)), ())


def _prepare(variant: Variant, models: ExitStack, observer: Observer) -> Attempt[FollowUp, Rewritten]:
    if variant.configuration is UNCHANGED:
        return lambda turn: Rewritten(turn.text)
    if model := open_guarded_model(variant.settings, observer):
        models.enter_context(closing(model))
    replayer = Replayer(model, variant.settings)
    return lambda turn: replayer.rewrite(turn.text, turn.history)


def _score(turn: FollowUp, found: Rewritten) -> Scores:
    return {
        "f1": token_f1(found.text, turn.rewrite),
        "exact_match": exact_match(found.text, turn.rewrite),
        "model_calls": found.model_calls,
    }


def _follow_up(line: Line, half: Half | None) -> FollowUp:
    earlier = line.fields.get("history") or []
    if not isinstance(earlier, list) or not all(isinstance(turn, dict) for turn in earlier):
        raise line.fault('has a "history" that is not a list of turns; write [{"question": …, "answer": …}]')
    history = tuple(
        Exchange(turn.question_text("question"), "\n\n".join(turn.texts("answer")))
        for turn in (replace(line, fields=fields) for fields in earlier)
    )
    text = line.question_text("question")
    opening = history[0].question if history else text
    half = half_of(line, half or half_by_lot(opening))
    return FollowUp(text, history, line.question_text("rewrite"), line.is_model_labelled, half)
