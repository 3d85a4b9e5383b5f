"""The goals that the agent sets itself."""

import uuid
from collections.abc import Iterator
from datetime import timedelta

from sqlalchemy import Connection

from wellread.core.clock import now
from wellread.core.goals import PRIORITIES
from wellread.core.users import OWNER
from wellread.store import changes, failures, feedback, gaps, goals, lessons, sources
from wellread.store.goals import AT_WORK, Aim
from wellread.upkeep.filling import is_time_to_search
from wellread.upkeep.gaps import KEPT, repeats
from wellread.upkeep.refreshing import CRON_SLACK
from wellread.upkeep.work import Means

HISTORY = timedelta(days=90)
MOST_URGENCY = 19  # what being asked often can add to a gap's priority, short of the next kind's


def set_goals(means: Means) -> None:
    """In one transaction, so that a goal which another process has just finished is not set again."""
    with means.catalog.write() as db:
        waiting = {goal.aim.key: goal for goal in goals.still_open(db, OWNER) if goal.set_by_agent}
        aims = {
            aim.key: aim for aim in (*_for_sources(db, means.usual), *_for_ratings(db, means), *_for_gaps(db))
        }
        for key, goal in waiting.items():
            if key not in aims and goal.state not in AT_WORK:
                goals.withdraw(db, goal)
        for key, aim in aims.items():
            if key not in waiting:
                goals.set_goal(db, uuid.uuid4().hex, aim, True, now())
        goals.forget_before(db, now() - HISTORY)


def _for_sources(db: Connection, usual: timedelta) -> Iterator[Aim]:
    failing = failures.to_retry(db)
    for source in sources.every(db, OWNER):
        due_at = sources.due_at(db, source, usual) - (
            CRON_SLACK * usual if source.is_settled else timedelta()
        )
        if min([due_at, *sources.pages_due_at(db, source, usual).values()]) <= now():
            yield Aim("refresh", source.uri, PRIORITIES["refresh"], source.id)
        elif source.id in failing:
            yield Aim("retry", source.uri, PRIORITIES["retry"], source.id)


def _for_ratings(db: Connection, means: Means) -> Iterator[Aim]:
    if feedback.last(db) > lessons.learnt_to(db, means.pipeline.embedder.name):
        yield Aim("learn", "new ratings", PRIORITIES["learn"])


def _for_gaps(db: Connection) -> Iterator[Aim]:
    news_at = max(filter(None, [changes.last_text_at(db), lessons.last_at(db)]), default=None)
    for lacks in repeats(gaps.listed(db, OWNER, now() - KEPT)):
        if is_time_to_search(lacks) or (news_at and news_at > max(each.asked_at for each in lacks)):
            first = lacks[0].asked
            yield Aim(
                "fill", first.question, PRIORITIES["fill"] + min(len(lacks), MOST_URGENCY), run_id=first.id
            )
