"""What every goal's work is made of, and how it is taken through the lifecycle."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Protocol

from wellread.agent.judge import Judge
from wellread.core.limits import Allowance
from wellread.core.settings import Settings
from wellread.core.users import User
from wellread.crawl.spelling import local_path
from wellread.ingest.pipeline import Pipeline
from wellread.lifecycle import Course, Write
from wellread.runner import Runner
from wellread.search.searcher import Searcher
from wellread.store import uploads
from wellread.store.catalog import Catalog
from wellread.store.filters import Filters


@dataclass(frozen=True, slots=True)
class Means:
    catalog: Catalog
    settings: Settings
    pipeline: Pipeline
    runner: Runner
    judge: Judge
    searcher: Callable[[User, Filters], Searcher]

    @property
    def usual(self) -> timedelta:
        """The interval between readings, before anything is known."""
        return timedelta(self.settings.refresh_days)

    def is_elsewhere(self, uri: str) -> bool:
        """A path that this replica lacks is left to one that has it."""
        is_a_path = uri.startswith("file:") and not uploads.place_of(uri)
        return self.catalog.is_shared and is_a_path and not os.path.lexists(local_path(uri))

    def course(self, goal_id: str) -> Course:
        def commit(write: Write) -> None:
            with self.catalog.write() as db:
                write(db)

        return Course(goal_id, lambda write: self.catalog.persist(lambda: commit(write)))


class OutOfAllowance(Exception):
    """The work is to be carried on next time. The message says how far it came."""


class Work(Protocol):
    """Each stage may be run again after a kill, and works from what the catalog then holds."""

    def plan(self) -> list[str]: ...

    def execute(self, allowance: Allowance) -> str:
        """Returns the outcome."""

    def reflect(self, allowance: Allowance) -> str: ...


def pursue(
    catalog: Catalog, work: Work, course: Course, allowance: Allowance, wait: timedelta | None
) -> None:
    """An error is recorded and raised again. The goal is then tried again after `wait`, or given up."""
    course.plan()
    try:
        course.execute(catalog.persist(work.plan))
        try:
            course.reflect(work.execute(allowance))
        except OutOfAllowance as progress:
            course.reflect(str(progress))
            course.rest("The budget ran out; the next `tend` carries on.", is_done=False)
        else:
            course.rest(catalog.persist(lambda: work.reflect(allowance)))
    except BaseException as error:
        course.fail(error, wait if wait is None or isinstance(error, Exception) else timedelta())
        raise
