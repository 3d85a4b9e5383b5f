"""The alerts that have been raised."""

from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, insert, select, update

from wellread.core.clock import now
from wellread.core.insights import Alert, AlertKind
from wellread.store.schema import alerts

_TEXTS: dict[AlertKind, str] = {
    "steps": "The latest questions took {value:.1f} steps each; {usual:.1f} is usual.",
    "tokens": "The latest questions used {value:,.0f} tokens each; {usual:,.0f} is usual.",
    "latency": "The latest questions took {value:,.1f} seconds each; {usual:,.1f} is usual.",
    "tool_failures": "{value:.0%} of the latest tool calls failed; {usual:.0%} is usual.",
    "unsupported": "{value:.0%} of the latest answers had an unsupported claim; {usual:.0%} is usual.",
}
_LATEST = select(alerts).order_by(alerts.c.id.desc())


def add(db: Connection, kind: AlertKind, value: float, usual: float) -> Alert:
    row = insert(alerts).values(kind=kind, at=now(), value=value, usual=usual, is_sent=False)
    return _alert(db.execute(row.returning(alerts)).one())


def listed(db: Connection, most: int) -> list[Alert]:
    """The latest first."""
    return [_alert(row) for row in db.execute(_LATEST.limit(most))]


def last(db: Connection, kind: AlertKind) -> Alert | None:
    row = db.execute(_LATEST.where(alerts.c.kind == kind).limit(1)).first()
    return _alert(row) if row else None


def unsent(db: Connection, since: datetime) -> list[Alert]:
    """Oldest first."""
    waiting = select(alerts).where(~alerts.c.is_sent, alerts.c.at >= since).order_by(alerts.c.id)
    return [_alert(row) for row in db.execute(waiting)]


def note_sent(db: Connection, alert_id: int) -> None:
    db.execute(update(alerts).where(alerts.c.id == alert_id).values(is_sent=True))


def _alert(row: Row[*tuple[Any, ...]]) -> Alert:
    text = _TEXTS[row.kind].format(value=row.value, usual=row.usual)
    return Alert(row.id, row.kind, row.at, row.value, row.usual, row.is_sent, text)
