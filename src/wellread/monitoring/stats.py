"""Works out `Stats` from the catalog."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime
from statistics import fmean
from typing import TypeVar, get_args

import numpy as np
from sqlalchemy import Connection

from wellread import lifecycle
from wellread.core.clock import DAY, now
from wellread.core.goals import State
from wellread.core.insights import Count, Day, Run, StateTime, Stats, ToolUse
from wellread.core.users import User
from wellread.monitoring.tallies import AGES, Tallies, Tally
from wellread.store import insights, questions
from wellread.store.catalog import Catalog

TRACED = 1000  # questions whose whole traces are read
_KEPT_AS_EASY = "the question is factual and easy"

Key = TypeVar("Key")


def gather(catalog: Catalog, kept: Tallies, user: User, days: int, goal_days: int, usual_model: str) -> Stats:
    today = now().astimezone(UTC).date()
    span = [today - back * DAY for back in reversed(range(days))]
    since, goals_since = insights.midnight(span[0]), insights.midnight(span[-goal_days])
    with catalog.read() as db:
        found = kept.since(db, user, since)
        tallies = {day: found.get(day) or Tally() for day in span}
        rated = _ratings(insights.ratings(db, user, since))
        series = tuple(_series(db, user, tallies, rated))
        traced = questions.latest(db, user, since, TRACED)
        escalations = _escalations(questions.model_choices(db, traced), usual_model)
        tools = _tool_use(questions.calls(db, traced))
        goals = insights.goals_set(db, user, goals_since)
        stays = {e.state: (round(e.seconds, 3), e.visits) for e in insights.stays(db, user, goals_since)}
    each = tallies.values()
    statuses = _summed(tally.statuses for tally in each)
    killed = statuses["running"] and min(statuses["running"], _killed(catalog, user, since))
    statuses = statuses + Counter(stopped=killed) - Counter(running=killed)
    ratings, ages = _summed(rated[day] for day in span), _summed(tally.ages for tally in each)
    median, p95 = _median_and_p95([seconds for tally in each for seconds in tally.seconds])
    kinds = _summed(Counter({row.kind: row.times}) for row in goals)
    return Stats(
        days=days,
        documents=series[-1].documents,
        passages=series[-1].passages,
        questions=statuses.total(),
        statuses=_ranked(statuses),
        unsupported_share=_share(sum(day.unsupported for day in series), statuses["answered"]),
        median_seconds=median,
        p95_seconds=p95,
        prompt_tokens=sum(day.prompt_tokens for day in series),
        completion_tokens=sum(day.completion_tokens for day in series),
        ratings=tuple(Count(str(rating), ratings[rating]) for rating in range(1, 6)),
        mean_rating=_mean(ratings),
        evidence_ages=tuple(Count(name, ages[name]) for name in AGES),
        models=_ranked(_summed(tally.models for tally in each)),
        traced=len(traced),
        escalations=escalations,
        tools=tools,
        goal_days=goal_days,
        goals=_ranked(kinds),
        agent_share=_share(sum(row.times for row in goals if row.set_by_agent), kinds.total()),
        states=tuple(StateTime(state, *stays.get(state, (0.0, 0))) for state in get_args(State)),
        series=series,
    )


def latest_runs(catalog: Catalog, user: User, most: int) -> list[Run]:
    with catalog.read() as db:
        listed = questions.listed(db, user, most)
    if not (abandoned := _abandoned(catalog, (run.id for run in listed if run.status == "running"))):
        return listed
    with catalog.read() as db:
        return [
            replace(run, status="stopped") if run.status == "running" and run.id in abandoned else run
            for run in questions.listed(db, user, most)
        ]


def _killed(catalog: Catalog, user: User, since: datetime) -> int:
    """How many questions are stored as running, but have nobody working on them."""
    with catalog.read() as db:
        abandoned = _abandoned(catalog, questions.at_work(db, user, since))
    if not abandoned:
        return 0
    with catalog.read() as db:
        return len(abandoned.intersection(questions.at_work(db, user, since)))


def _abandoned(catalog: Catalog, run_ids: Iterable[str]) -> set[str]:
    """Or just finished, which only a second look at the catalog can tell."""
    return {run_id for run_id in run_ids if not lifecycle.is_held(catalog, run_id)}


def _ratings(given: insights.Rows) -> defaultdict[date, Counter[int]]:
    rated = defaultdict[date, Counter[int]](Counter)
    for day, rating, times in given:
        rated[day][rating] = times
    return rated


def _series(
    db: Connection, user: User, tallies: dict[date, Tally], rated: dict[date, Counter[int]]
) -> Iterator[Day]:
    first, last = min(tallies), max(tallies)
    changed = insights.changed(db, user, insights.midnight(first))
    documents, passages = Counter[date](), Counter[date]()
    for row in insights.arrivals(db, user):
        day = min(max(row.day, first), last)
        documents[day] += row.documents
        passages[day] += int(row.passages)
    held = cut = 0
    for day, tally in tallies.items():
        held, cut = held + documents[day], cut + passages[day]
        median, p95 = _median_and_p95(tally.seconds)
        yield Day(
            day=day.isoformat(),
            documents=held,
            passages=cut,
            changed=changed.get(day, 0),
            questions=tally.statuses.total(),
            unsupported=tally.unsupported,
            median_seconds=median,
            p95_seconds=p95,
            prompt_tokens=tally.prompt_tokens,
            completion_tokens=tally.completion_tokens,
            ratings=rated[day].total(),
            mean_rating=_mean(rated[day]),
        )


def _escalations(choices: Iterable[tuple[str, str, str]], usual_model: str) -> tuple[Count, ...]:
    first: dict[str, str] = {}
    for run_id, model, reason in choices:
        if model not in ("none", usual_model) and reason != _KEPT_AS_EASY:
            first.setdefault(run_id, "the usual model failed" if " failed: " in reason else reason)
    return _ranked(Counter(first.values()))


def _tool_use(calls: Iterable[questions.Call]) -> tuple[ToolUse, ...]:
    by_tool = defaultdict(list)
    for call in calls:
        by_tool[call.name].append(call)
    uses = []
    for name, its in by_tool.items():
        median, p95 = _median_and_p95([call.latency_ms for call in its])
        uses.append(ToolUse(name, len(its), sum(call.has_failed for call in its), median or 0.0, p95 or 0.0))
    return tuple(sorted(uses, key=lambda use: (-use.calls, use.name)))


def _median_and_p95(values: Sequence[float]) -> tuple[float | None, float | None]:
    if not values:
        return None, None
    median, p95 = np.percentile(values, [50, 95])
    return round(float(median), 3), round(float(p95), 3)


def _summed(counters: Iterable[Counter[Key]]) -> Counter[Key]:
    return sum(counters, Counter[Key]())


def _ranked(counts: Counter[str]) -> tuple[Count, ...]:
    return tuple(Count(name, counts[name]) for name in sorted(counts, key=lambda name: (-counts[name], name)))


def _mean(ratings: Counter[int]) -> float | None:
    return round(fmean(ratings.elements()), 2) if ratings else None


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None
