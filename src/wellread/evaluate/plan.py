"""What to run and what to measure: configurations, metrics and floors, as users write them."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast

from wellread.core.answers import SearchMode, Strategy
from wellread.core.arguments import one_of
from wellread.core.errors import UsageError
from wellread.core.settings import Settings, load_settings
from wellread.evaluate.sampling import Sample
from wellread.metrics import MEASURES

DEFAULTS = "defaults"
CUTOFFS = (5, 10)
LEAST_DEPTH = 10
_AT_EACH_CUTOFF = ("recall", "success", "context_precision")
_FLOOR = re.compile(r"\s*([\w -]+?)\s*(?:@\s*(\d{1,6})\s*)?>?=\s*(\d*\.?\d+)\s*(%?)\s*")


@dataclass(frozen=True, slots=True)
class Configuration:
    name: str
    mode: SearchMode = "auto"
    settings: Mapping[str, str] = field(default_factory=dict)
    strategy: Strategy = "auto"
    baseline: bool = False
    """It is there only to be compared with, and no floor applies to it."""
    without: str | None = None
    """A tool that its questions may not use."""


@dataclass(frozen=True, slots=True)
class Variant:
    """A configuration, with all the settings that it comes to."""

    configuration: Configuration
    settings: Settings


ABLATION = (
    Configuration("keyword", "keyword"),
    Configuration("vector", "vector"),
    Configuration("fused", "hybrid"),
    Configuration("reranked", settings={"hops": "0"}),
    Configuration("hops"),
)


@dataclass(frozen=True, slots=True)
class Metric:
    measure: str
    k: int = 0
    """For a ranking, how much of it counts."""

    def __str__(self) -> str:
        return f"{self.measure}@{self.k}" if self.k else self.measure


@dataclass(frozen=True, slots=True)
class Floor:
    metric: Metric
    least: float


@dataclass(frozen=True, slots=True)
class Plan:
    configurations: tuple[Configuration, ...] = (Configuration(DEFAULTS),)
    cutoffs: tuple[int, ...] = CUTOFFS
    floors: tuple[Floor, ...] = ()
    misses: int = 0
    sample: Sample = field(default_factory=Sample)
    brief: bool = False
    homes: Path | None = None
    """A folder of libraries, each named for the corpus that it holds."""
    results: Path | None = None
    removes_tools: bool = False
    """The first configuration is run again without each tool that it used."""

    def variants(self, given: Mapping[str, object]) -> list[Variant]:
        """All at once, so that a mistake in the last does not wait for the others to run."""
        return [Variant(each, load_settings(**{**given, **each.settings})) for each in self.configurations]

    @property
    def metrics(self) -> list[Metric]:
        """Those that are always reported, and any other that has a floor."""
        deepest = max(LEAST_DEPTH, *self.cutoffs)
        usual = {
            Metric(measure, k)
            for measure in MEASURES
            for k in (self.cutoffs if measure in _AT_EACH_CUTOFF else [deepest])
        }
        wanted = usual | {floor.metric for floor in self.floors}
        return sorted(wanted, key=lambda metric: (list(MEASURES).index(metric.measure), metric.k))

    @property
    def depth(self) -> int:
        return max(metric.k for metric in self.metrics)


def parse_configurations(spellings: Iterable[str], ablation: bool) -> tuple[Configuration, ...]:
    named = (*(ABLATION if ablation else ()), *map(_parse_configuration, spellings))
    return named or (Configuration(DEFAULTS),)


def parse_floor(spelling: str, measures: Collection[str] = MEASURES) -> Floor:
    if not (match := _FLOOR.fullmatch(spelling)):
        raise UsageError(f"Cannot read the floor {spelling!r}; write it as recall@5=0.9.")
    name, k, number, percent = match.groups()
    measure = re.sub("[ -]", "_", name.lower())
    if measure not in measures:
        raise UsageError(
            f"There is no metric {name!r} to put a floor under; choose from {', '.join(measures)}."
        )
    if measure in MEASURES and not int(k or 0):
        raise UsageError(
            f"The floor {spelling!r} needs a cutoff of 1 or more, as in {measure}@{LEAST_DEPTH}."
        )
    metric = Metric(measure, int(k) if measure in MEASURES else 0)
    least = float(number) / (100 if percent else 1)
    if least > 1:
        meant = f"did you mean {metric}={least / 100:g}?" if least <= 100 else "lower it."
        raise UsageError(f"The floor {spelling!r} cannot be met, since metrics run from 0 to 1; {meant}")
    return Floor(metric, least)


def _parse_configuration(spelling: str) -> Configuration:
    """Whether the settings exist, and take these values, is checked when they are loaded."""
    if spelling.strip() in ("", DEFAULTS):
        return Configuration(DEFAULTS)
    settings: dict[str, str] = {}
    for part in spelling.strip(", ").split(","):
        name, _, value = (side.strip() for side in part.partition("="))
        name = name.replace("-", "_")
        if name == "db":  # a configuration's name is shown and stored, and this may hold a password
            raise UsageError("A configuration cannot set db; give --db, and run once for each database.")
        if not name or not value:
            raise UsageError(
                f"Cannot read the configuration {spelling!r}; write it as mode=hybrid,fusion=rank."
            )
        if name in settings:
            raise UsageError(f"The configuration {spelling!r} sets {name} twice; give each its own --config.")
        settings[name] = value
    title = ",".join(f"{name}={value}" for name, value in settings.items())
    one_of("search mode", mode := settings.pop("mode", "auto"), SearchMode)
    one_of("strategy", strategy := settings.pop("strategy", "auto"), Strategy)
    return Configuration(title, cast(SearchMode, mode), settings, cast(Strategy, strategy))
