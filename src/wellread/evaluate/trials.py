"""Runs variants side by side, taking turns at each item, so that a busy moment slows them all alike."""

import hashlib
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from typing import Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from wellread.core.progress import Notice, Observer, Progress
from wellread.evaluate.journal import Journal
from wellread.evaluate.plan import Variant

Scores = Mapping[str, float]
"""What one item adds to each metric that applies to it. A `bool` makes the metric a share of the items."""

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
Attempt = Callable[[Item], Outcome]


@dataclass(frozen=True, slots=True)
class Trial(Generic[Item, Outcome]):
    doing: str
    outcome: type[Outcome]
    given: Callable[[Item], Mapping[str, object]]
    """All that an attempt is told. Labels are not in it, so correcting one repeats no work."""
    wanted: Callable[[Item], object]
    prepare: Callable[[], Sequence[Attempt[Item, Outcome]]]
    """Loads and warms what each variant needs. It is not called if there is nothing left to do."""
    score: Callable[[Item, Outcome], Scores]


@dataclass(frozen=True, slots=True)
class _Timed:
    seconds: float
    error: None = None
    """A failed attempt is not taken up, so that a later run makes it again."""


def side_by_side(
    trial: Trial[Item, Outcome],
    items: Sequence[Item],
    variants: Sequence[Variant],
    journal: Journal,
    observer: Observer,
    keep: Callable[[int, Outcome], None] = lambda variant, outcome: None,
) -> list[list[Scores]]:
    """For each variant, each item's scores, with the `seconds` that it took."""
    outcomes, timings = TypeAdapter(trial.outcome), TypeAdapter(_Timed)
    attempts = cache(trial.prepare)

    def recalled(key: str) -> tuple[Outcome, float] | None:
        try:
            row = journal.recall(key)
            return outcomes.validate_python(row), timings.validate_python(row).seconds
        except ValidationError:
            return None

    def run(item: Item, number: int, key: str) -> tuple[Outcome, float]:
        attempt = attempts()[number]
        started = time.perf_counter()
        outcome = attempt(item)
        seconds = time.perf_counter() - started
        row = {"configuration": variants[number].configuration.name, **trial.given(item)}
        row |= {"wanted": trial.wanted(item), "scores": trial.score(item, outcome), "seconds": seconds}
        journal.record(key, row | outcomes.dump_python(outcome, mode="json"))
        return outcome, seconds

    keys = [[_key(variant, trial.given(item)) for variant in variants] for item in items]
    known = {key: found for own in keys for key in own if (found := recalled(key))}
    if known:
        observer(Notice(f"Taking {len(known):,} of {len(items) * len(variants):,} results from the file."))
    scores: list[list[Scores]] = [[] for _ in variants]
    for done, item in enumerate(items):
        for turn in range(len(variants)):
            number = (done + turn) % len(variants)  # whoever goes second finds the caches warm
            if (key := keys[done][number]) not in known:  # a repeated item would find its prompt cached
                known[key] = run(item, number, key)
            outcome, seconds = known[key]
            keep(number, outcome)
            scores[number].append({**trial.score(item, outcome), "seconds": seconds})
        observer(Progress(trial.doing, done + 1, len(items)))
    return scores


def _key(variant: Variant, given: Mapping[str, object]) -> str:
    settings = asdict(replace(variant.settings, threads=1))
    spelt = repr((variant.configuration.name, sorted(settings.items()), given))
    return hashlib.sha256(spelt.encode(errors="replace")).hexdigest()[:16]
