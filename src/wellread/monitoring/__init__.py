"""Logs, metrics and alerts."""

import logging
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from http import HTTPMethod
from typing import TYPE_CHECKING

from wellread.core.clock import now
from wellread.core.events import Event, Started
from wellread.core.goals import Goal
from wellread.core.insights import Alert
from wellread.core.settings import Settings
from wellread.core.users import User
from wellread.monitoring.log import Log, as_line
from wellread.monitoring.lookout import Lookout
from wellread.monitoring.records import AlertRaised, Fault, GoalWorked, Record, Request
from wellread.monitoring.watching import Watcher
from wellread.monitoring.webhook import Webhook
from wellread.store.catalog import Catalog
from wellread.store.secret import secret

if TYPE_CHECKING:
    from wellread.monitoring.meters import Meters

_METHODS = frozenset(method.value for method in HTTPMethod)


class Monitor:
    """Threads may share it. Only `look_for_spikes` and `close` ever wait for a disk or a network."""

    def __init__(self, catalog: Catalog, settings: Settings) -> None:
        url = settings.alert_webhook
        self._webhook = Webhook(url, catalog, self._report) if url else None
        self._lookout = Lookout(catalog)
        self._log = Log(settings.log, partial(secret, catalog)) if settings.log else None
        self._meters: Meters | None = None

    def start_metrics(self) -> None:
        """Nothing is counted until then."""
        from wellread.monitoring.meters import Meters

        self._meters = self._meters or Meters()

    def metrics(self) -> bytes:
        """In Prometheus's text format, version 0.0.4."""
        return self._meters.text() if self._meters else b""

    def watch(self, task: Started, earlier: Sequence[Event], user: User) -> Watcher:
        return Watcher(task, earlier, user, self._report)

    def request(self, method: str, route: str, status: int, seconds: float, user: User | None) -> None:
        """`route` is a template, and never the path that the client sent."""
        method = method if method in _METHODS else "other"
        self._report(Request(method, route, status, round(seconds * 1000, 1), user.name if user else None))

    def fault(self, error: BaseException) -> None:
        """Without a log it goes to Python's `logging`, so that it is not lost."""
        self._report(fault := Fault.of(error))
        if self._log is None:
            logging.getLogger("wellread").error(as_line(now(), fault.event, asdict(fault)))

    def goal(self, goal: Goal) -> None:
        self._report(GoalWorked.of(goal))

    def look_for_spikes(self) -> list[Alert]:
        """Returns the alerts that this call has raised, and sends any that the webhook has yet to take."""
        raised = self._lookout.look()
        for alert in raised:
            self._report(AlertRaised(alert.kind, alert.value, alert.usual))
        sent = self._webhook.send_waiting() if self._webhook else set()
        return [replace(alert, is_sent=alert.id in sent) for alert in raised]

    def close(self) -> None:
        if self._log:
            self._log.close()

    def _report(self, record: Record) -> None:
        if self._log:
            self._log.add(record)
        if self._meters:
            self._meters.add(record)
