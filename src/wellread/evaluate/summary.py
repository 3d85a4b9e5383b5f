"""From each item's scores to a configuration's metrics."""

from collections.abc import Sequence
from dataclasses import dataclass

from wellread.evaluate.plan import Plan
from wellread.evaluate.report import Count, Result
from wellread.evaluate.trials import Scores
from wellread.metrics import Estimate, bootstrap

BALANCED_ACCURACY = "balanced_accuracy"


@dataclass(frozen=True, slots=True)
class Layout:
    names: tuple[str, ...]
    """In the order in which they are shown. Those that apply to no item are left out."""
    balancing: tuple[str, ...] = ()
    """The two shares, of two kinds of item, whose mean is the balanced accuracy."""


def summarise(runs: Sequence[Sequence[Scores]], layout: Layout, plan: Plan) -> tuple[Result, ...]:
    """`runs` holds the scores of each of the plan's configurations, for the same items."""
    seed, first = plan.sample.seed, runs[0]
    results = []
    for configuration, run in zip(plan.configurations, runs, strict=True):
        metrics = _estimates(run, None, layout, seed)
        if len(runs) > 1 and not plan.configurations[0].baseline:
            metrics["time_ratio"] = bootstrap(_of(run, "seconds"), over=_of(first, "seconds"), seed=seed)
        differences = {} if run is first else _estimates(run, first, layout, seed)
        counts = {
            name: Count(int(sum(values)), len(values))
            for name in layout.names
            if (values := _of(run, name)) and isinstance(values[0], bool)
        }
        results.append(Result(configuration.name, metrics, differences, counts=counts))
    return tuple(results)


def _estimates(
    run: Sequence[Scores], less: Sequence[Scores] | None, layout: Layout, seed: int
) -> dict[str, Estimate]:
    def estimate(*names: str, percentile: float | None = None) -> Estimate:
        return bootstrap(
            _of(run, *names),
            less=_of(less, *names) if less else None,
            percentile=percentile,
            classes=[name for name in names for _ in _of(run, name)],
            seed=seed,
        )

    found = {}
    for name in (*layout.names, "seconds"):
        sources = layout.balancing if name == BALANCED_ACCURACY else (name,)
        if all(_of(run, source) for source in sources):
            found[name] = estimate(*sources)
    return found | {"seconds_p50": estimate("seconds", percentile=50)}


def _of(run: Sequence[Scores], *names: str) -> list[float]:
    return [scores[name] for name in names for scores in run if name in scores]
