"""Works out `Stats` from the catalog."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time
from statistics import fmean
from typing import get_args

import numpy as np
from sqlalchemy import Connection

from wellread import lifecycle
from wellread.core.clock import DAY, now
from wellread.core.goals import State
from wellread.core.insights import Count, Day, Run, StateTime, Stats, ToolUse
from wellread.core.users import User
from wellread.store import insights, questions
from wellread.store.catalog import Catalog

TRACED = 1000  # questions whose whole traces are read
_AGES = {
    "under a week": 7,
    "under a month": 30,
    "under 6 months": 183,
    "under a year": 365,
    "a year or more": float("inf"),
}
_KEPT_AS_EASY = "the question is factual and easy"


@dataclass(slots=True)
class _Tally:
    """Of one day."""

    statuses: Counter[str] = field(default_factory=Counter)
    models: Counter[str] = field(default_factory=Counter)
    seconds: list[float] = field(default_factory=list)
    unsupported: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    ratings: Counter[int] = field(default_factory=Counter)


def gather(catalog: Catalog, user: User, days: int, goal_days: int, usual_model: str) -> Stats:
    today = now().astimezone(UTC).date()
    span = [today - back * DAY for back in reversed(range(days))]
    since, goals_since = (datetime.combine(day, time.min, UTC) for day in (span[0], span[-goal_days]))
    abandoned = _abandoned(catalog, user)
    with catalog.read() as db:
        tallies = _tallies(db, user, since, abandoned)
        series = tuple(_series(db, user, since, {day: tallies[day] for day in span}))
        traced = questions.latest(db, user, since, TRACED)
        escalations = _escalations(questions.model_choices(db, traced), usual_model)
        tools = _tool_use(questions.calls(db, traced))
        ages = _ages(insights.cited(db, user, since))
        goals = insights.goals_set(db, user, goals_since)
        stays = {e.state: (round(e.seconds, 3), e.visits) for e in insights.stays(db, user, goals_since)}
    each = [tallies[day] for day in span]
    statuses, ratings = _summed(t.statuses for t in each), sum((t.ratings for t in each), Counter[int]())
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
        evidence_ages=ages,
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
    abandoned = _abandoned(catalog, user)
    with catalog.read() as db:
        return [
            replace(run, status="stopped") if run.status == "running" and run.id in abandoned else run
            for run in questions.listed(db, user, most)
        ]


def _abandoned(catalog: Catalog, user: User) -> set[str]:
    """Those that nobody is working on. Any that a later look finds still running were killed."""
    with catalog.read() as db:
        return {each for each in questions.at_work(db, user) if not lifecycle.is_held(catalog.home, each)}


def _tallies(db: Connection, user: User, since: datetime, abandoned: set[str]) -> defaultdict[date, _Tally]:
    tallies = defaultdict[date, _Tally](_Tally)
    for row in insights.each_run(db, user, since):
        run_id, day, by_agent, kind, status, model, seconds, is_unsupported, prompt, completion = row
        tally = tallies[day]
        tally.prompt_tokens += prompt or 0
        tally.completion_tokens += completion or 0
        if by_agent:
            continue
        tally.statuses["stopped" if status == "running" and run_id in abandoned else status] += 1
        if seconds is not None and kind == "answer":
            tally.seconds.append(seconds)
        if status == "answered":
            tally.models[model] += 1
            tally.unsupported += bool(is_unsupported)
    for day, rating, times in insights.ratings(db, user, since):
        tallies[day].ratings[rating] = times
    return tallies


def _series(db: Connection, user: User, since: datetime, tallies: dict[date, _Tally]) -> Iterator[Day]:
    changed, first, last = insights.changed(db, user, since), min(tallies), max(tallies)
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
            ratings=tally.ratings.total(),
            mean_rating=_mean(tally.ratings),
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


def _ages(cited: insights.Rows) -> tuple[Count, ...]:
    counts = Counter[str]()
    for day, written, times in cited:
        counts[next(name for name, days in _AGES.items() if (day - written).days < days)] += times
    return tuple(Count(name, counts[name]) for name in _AGES)


def _median_and_p95(values: Sequence[float]) -> tuple[float | None, float | None]:
    if not values:
        return None, None
    median, p95 = np.percentile(values, [50, 95])
    return round(float(median), 3), round(float(p95), 3)


def _summed(counters: Iterable[Counter[str]]) -> Counter[str]:
    return sum(counters, Counter[str]())


def _ranked(counts: Counter[str]) -> tuple[Count, ...]:
    return tuple(Count(name, counts[name]) for name in sorted(counts, key=lambda name: (-counts[name], name)))


def _mean(ratings: Counter[int]) -> float | None:
    return round(fmean(ratings.elements()), 2) if ratings else None


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None
