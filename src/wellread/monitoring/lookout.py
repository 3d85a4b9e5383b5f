"""Looks for spikes in the latest questions, and stores an alert for each."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from typing import get_args

import numpy as np
from sqlalchemy import Connection

from wellread.core.clock import DAY, now
from wellread.core.insights import Alert, AlertKind
from wellread.monitoring import spikes
from wellread.store import alerts, questions
from wellread.store.catalog import Catalog

LOOKED_AT = 1500  # questions
_GLANCE = 100  # questions; more than are ever being answered at once

Point = tuple[datetime, float, float]
"""When a question was asked, an amount, and what that is out of."""


class Lookout:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._seen: object = None

    def look(self) -> list[Alert]:
        """Those that this call has raised."""
        with self._catalog.read() as db:
            glance = questions.glance(db, now() - DAY, _GLANCE)
            if not glance or glance == self._seen:
                return []
            points = _points(db)
            before = {kind: alerts.last(db, kind) for kind in points}
        found = {kind: spike for kind in points if (spike := _spike(kind, points[kind], before[kind]))}
        raised = list(self._store(found, before)) if found else []
        self._seen = glance
        return raised

    def _store(
        self, found: dict[AlertKind, spikes.Spike], before: dict[AlertKind, Alert | None]
    ) -> Iterator[Alert]:
        """Another process may have found the same meanwhile."""
        with self._catalog.write() as db:
            for kind, spike in found.items():
                if _id(alerts.last(db, kind)) == _id(before[kind]):
                    yield alerts.add(db, kind, round(spike.value, 4), round(spike.usual, 4))


def _points(db: Connection) -> dict[AlertKind, list[Point]]:
    ended = questions.ended(db, LOOKED_AT)
    calls = questions.calls(db, [each.id for each in ended])
    made, failed = Counter(c.run_id for c in calls), Counter(c.run_id for c in calls if c.has_failed)
    points: dict[AlertKind, list[Point]] = {kind: [] for kind in get_args(AlertKind)}
    for each in ended:
        at = each.started_at
        if made[each.id]:
            points["tool_failures"].append((at, failed[each.id], made[each.id]))
        if each.seconds is not None:
            points["steps"].append((at, each.steps, 1))
            points["tokens"].append((at, each.prompt_tokens + each.completion_tokens, 1))
            points["latency"].append((at, each.seconds, 1))
        if each.status == "answered":
            points["unsupported"].append((at, bool(each.is_unsupported), 1))
    return points


def _spike(kind: AlertKind, points: list[Point], last: Alert | None) -> spikes.Spike | None:
    amounts, out_of = np.array([point[1:] for point in points], float).reshape(-1, 2).T
    series = spikes.Series(kind, amounts, out_of)
    if last is None:
        return spikes.find(series)
    since_last = sum(at > last.at for at, _, _ in points)
    return spikes.find(series, spikes.Spike(last.value, last.usual), since_last)


def _id(alert: Alert | None) -> int | None:
    return alert.id if alert else None
