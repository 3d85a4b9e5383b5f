"""How the library is doing."""

from functools import cached_property

from wellread.core.arguments import at_least
from wellread.core.errors import UsageError
from wellread.core.insights import Alert, Run, Stats
from wellread.core.users import OWNER, User
from wellread.library.parts import Parts
from wellread.monitoring import stats
from wellread.monitoring.tallies import Tallies
from wellread.store import alerts
from wellread.upkeep.agenda import HISTORY

MOST_DAYS = 3660
MOST_ALERTS = 100


class Insights(Parts):
    def stats(self, *, days: int = 30, user: User = OWNER) -> Stats:
        """Figures for the last `days` days: an admin's of everyone, another's of what they may see."""
        if not 1 <= days <= MOST_DAYS:
            raise UsageError(f"days is {days}; make it from 1 to {MOST_DAYS:,}.")
        goal_days = min(days, HISTORY.days)
        return stats.gather(self._catalog, self._tallies, user, days, goal_days, self._settings.model)

    def runs(self, *, limit: int = 50, user: User = OWNER) -> list[Run]:
        """The latest first: the user's own, or for an admin everyone's. `trace` gives the events of one."""
        at_least("limit", limit, 1)
        return self._shown(stats.latest_runs(self._catalog, user, min(limit, 10**9)), user)

    def alerts(self, *, user: User = OWNER) -> list[Alert]:
        """The latest 100, the latest first. They are about everyone's questions, so only an admin has any."""
        if not user.admin:
            return []
        with self._catalog.read() as db:
            return alerts.listed(db, MOST_ALERTS)

    @cached_property
    def _tallies(self) -> Tallies:
        return Tallies()
