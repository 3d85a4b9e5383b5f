"""Sends alerts to the webhook. Its URL is a secret, and is never shown."""

import json
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from wellread.core.clock import DAY, now
from wellread.core.errors import UsageError
from wellread.core.insights import Alert
from wellread.monitoring.records import Record, WebhookFailed
from wellread.store import alerts
from wellread.store.catalog import Catalog

FIRST_WAIT, LONGEST_WAIT = timedelta(minutes=1), timedelta(hours=1)
WORTH_SENDING = DAY
_SECONDS = 10.0
_LONGEST_REPLY = 2**20


class Webhook:
    def __init__(self, url: str, catalog: Catalog, report: Callable[[Record], None]) -> None:
        if not _is_address(url):
            raise UsageError("The setting alert_webhook is not a URL; write it as https://host/path.")
        self._url, self._catalog, self._report = url, catalog, report
        self._wait = FIRST_WAIT
        self._resting_until: datetime | None = None

    def send_waiting(self) -> set[int]:
        """Returns the ids of those that were taken. One process sends at a time, so that each goes once."""
        sent: set[int] = set()
        if (self._resting_until and now() < self._resting_until) or not self._waiting():
            return sent
        with self._catalog.database.lock("alerts", 0) as is_our_turn:
            for alert in self._waiting() if is_our_turn else ():
                if not self._send(alert):
                    self._resting_until, self._wait = now() + self._wait, min(2 * self._wait, LONGEST_WAIT)
                    break
                with self._catalog.write() as db:
                    alerts.note_sent(db, alert.id)
                sent.add(alert.id)
                self._wait = FIRST_WAIT
        return sent

    def _waiting(self) -> list[Alert]:
        with self._catalog.read() as db:
            return alerts.unsent(db, now() - WORTH_SENDING)

    def _send(self, alert: Alert) -> bool:
        from wellread.net import Http, NetError

        try:
            with closing(Http(connections=1, seconds=_SECONDS)) as http, _unlogged():
                reply = http.post(
                    self._url,
                    {"Content-Type": "application/json"},
                    _body(alert),
                    max_bytes=_LONGEST_REPLY,
                    is_final=lambda _: True,
                )
        except NetError:
            self._report(WebhookFailed(None))
            return False
        if not reply.ok:
            self._report(WebhookFailed(reply.status))
        return reply.ok


@contextmanager
def _unlogged() -> Iterator[None]:
    """The HTTP library logs each URL, for any program that has turned logging on."""
    logger, sender = logging.getLogger("httpx2"), threading.get_ident()

    def is_anothers(record: logging.LogRecord) -> bool:
        return threading.get_ident() != sender

    logger.addFilter(is_anothers)
    try:
        yield
    finally:
        logger.removeFilter(is_anothers)


def _body(alert: Alert) -> bytes:
    """Slack, Mattermost and their like show `text`, and ignore the rest."""
    facts = {"id": alert.id, "kind": alert.kind, "value": alert.value, "usual": alert.usual}
    at = alert.at.isoformat(timespec="seconds")
    return json.dumps({"text": f"wellread: {alert.text}", "alert": {**facts, "at": at}}).encode()


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
