"""Each caller's bucket of requests, which all replicas draw from. The database's clock is the only one."""

import hashlib

from sqlalchemy import text

from wellread.store.shared.database import Postgres

# `spent_to` is when the bucket will be full again.
_NOW = "extract(epoch FROM statement_timestamp())::float8"
_SPEND = text(f"""
    INSERT INTO rates VALUES (:caller, {_NOW} + :cost) ON CONFLICT (caller)
    DO UPDATE SET spent_to = greatest(rates.spent_to, {_NOW}) + :cost
    WHERE rates.spent_to + :cost <= {_NOW} + 60
""")
_WAIT = text(f"SELECT spent_to + :cost - 60 - {_NOW} FROM rates WHERE caller = :caller")


class SharedBuckets:
    def __init__(self, database: Postgres, per_minute: int) -> None:
        self._database, self._cost = database, 60 / per_minute

    def take(self, name: str) -> float | None:
        given = {"caller": hashlib.sha256(name.encode()).hexdigest()[:32], "cost": self._cost}
        with self._database.aside() as db:
            return None if db.execute(_SPEND, given).rowcount else float(db.scalar(_WAIT, given))
