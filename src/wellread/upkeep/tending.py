"""Does the goals that are due, one at a time and within a budget."""

import uuid
from collections import Counter
from collections.abc import Sequence
from datetime import timedelta

from wellread import lifecycle
from wellread.core.clock import now
from wellread.core.errors import StorageError
from wellread.core.goals import PRIORITIES, Goal
from wellread.core.limits import Allowance
from wellread.core.reports import AddReport, NothingAdded, together
from wellread.core.users import OWNER
from wellread.store import erasing, failures, goals
from wellread.store.goals import AT_WORK, Aim, Open
from wellread.store.sources import Source
from wellread.upkeep import agenda, pacing
from wellread.upkeep.filling import Fill
from wellread.upkeep.learning import Learn
from wellread.upkeep.refreshing import Refresh, Retry
from wellread.upkeep.work import Means, Work, pursue

MOST_FAILURES = 5  # after which a retry is given up; the last comes about a day after the first
MOST_TURNS = 2  # for one subject, since a visit to some pages may call for a crawl


def tend(means: Means, allowance: Allowance) -> list[Goal]:
    """Returns those that it worked on. One that fails stops no other."""
    _note_kills(means)
    if days := means.settings.history_days:
        erasing.erase_before(means.catalog, now() - timedelta(days))
    means.runner.monitor.look_for_spikes()
    pacing.set_paces(means.catalog, means.usual)
    met, worked, turns = set[str](), list[str](), Counter[str]()
    while due := [goal for goal in _due(means) if goal.id not in met and turns[goal.aim.key] < MOST_TURNS]:
        # What one kind of goal does may set or settle those of a later kind.
        for goal in (each for each in due if each.aim.kind == due[0].aim.kind):
            met.add(goal.id)
            is_affordable = not allowance.is_spent or (
                goal.aim.kind == "learn" and allowance.deadline.seconds_left
            )
            if is_affordable and _attempt(means, goal.id, allowance):
                worked.append(goal.id)
                turns[goal.aim.key] += 1
    with means.catalog.read() as db:
        return goals.by_id(db, worked)


def refresh(means: Means, chosen: Sequence[Source]) -> AddReport:
    """At the user's word, so all of each and with no budget."""
    reports, read = [], 0
    for source in chosen:
        work, course = Refresh(means, source.id, is_thorough=True), means.course(uuid.uuid4().hex)
        with lifecycle.claim(means.catalog, course.goal_id):
            course.set_by_user(Aim("refresh", source.uri, PRIORITIES["answer"], source.id))
            try:
                pursue(means.catalog, work, course, Allowance(), None)
                read += 1
            except NothingAdded as error:
                work.report = error.report
            finally:
                lifecycle.discard_lock(means.catalog, course.goal_id)
        reports.append(work.report)
    if chosen and not read:
        raise NothingAdded(together(reports))
    return together(reports)


def _due(means: Means) -> list[Open]:
    agenda.set_goals(means)
    with means.catalog.read() as db:
        due = [goal for goal in goals.still_open(db, OWNER) if goal.set_by_agent and goal.due_at <= now()]
    return [goal for goal in due if not (goal.aim.source_id and means.is_elsewhere(goal.aim.subject))]


def _attempt(means: Means, goal_id: str, allowance: Allowance) -> bool:
    """False if another process has it, or has had it meanwhile."""
    with lifecycle.claim(means.catalog, goal_id) as is_mine:
        if not is_mine:
            return False
        goal = _as_it_stands(means, goal_id)
        if is_due := goal is not None and goal.due_at <= now():
            assert goal
            _pursue(means, goal, allowance)
        if _as_it_stands(means, goal_id) is None:
            lifecycle.discard_lock(means.catalog, goal_id)
        return is_due


def _pursue(means: Means, goal: Open, allowance: Allowance) -> None:
    is_last_try = goal.aim.kind == "retry" and goal.failures + 1 >= MOST_FAILURES
    wait = None if is_last_try else lifecycle.backoff(goal.failures)
    try:
        pursue(means.catalog, _work(means, goal.aim), means.course(goal.id), allowance, wait)
    except StorageError:
        raise  # no other goal would fare better
    except Exception:  # noqa: BLE001 (its cause is recorded, and nobody is there to be told)
        if is_last_try and goal.aim.source_id:
            with means.catalog.write() as db:
                failures.give_up(db, goal.aim.source_id)


def _work(means: Means, aim: Aim) -> Work:
    if aim.source_id is not None:
        return (Retry if aim.kind == "retry" else Refresh)(means, aim.source_id)
    return Fill(means, aim.run_id) if aim.run_id else Learn(means)


def _as_it_stands(means: Means, goal_id: str) -> Open | None:
    with means.catalog.read() as db:
        return next(iter(goals.still_open(db, OWNER, goal_id)), None)


def _note_kills(means: Means) -> None:
    """A user's goal is left to them. One of the agent's is taken up at once, unless it keeps being killed."""
    with means.catalog.read() as db:
        begun = [goal.id for goal in goals.still_open(db, OWNER) if goal.state in AT_WORK]
    for goal_id in begun:
        with lifecycle.claim(means.catalog, goal_id, 0) as is_abandoned:
            if not (is_abandoned and (goal := _as_it_stands(means, goal_id)) and goal.state in AT_WORK):
                continue
            due_at = now() + lifecycle.backoff(goal.failures) * (goal.failures >= MOST_FAILURES)
            with means.catalog.write() as db:
                goals.note_kill(db, goal_id, now(), due_at=due_at)
                if not goal.set_by_agent:
                    goals.move(db, goal_id, "IDLE", now(), status="failed")
                    lifecycle.discard_lock(means.catalog, goal_id)
