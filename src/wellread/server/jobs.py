"""Long work that goes on after its request is answered.

Jobs are kept in memory alone. What they do is stored as it is done, so after a restart upkeep finishes
a reading, and the same request takes up a piece.
"""

import threading
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal

from wellread.core.answers import Answer
from wellread.core.clock import now
from wellread.core.errors import NotFound
from wellread.core.progress import Notice, Progress
from wellread.core.reports import AddReport, NothingAdded
from wellread.core.users import User
from wellread.server.hearing import heard_by
from wellread.server.lanes import Lane
from wellread.server.problems import is_expected, problem_of

JobKind = Literal["add", "refresh", "write"]
MOST_WAITING, MOST_KEPT, MOST_NOTICES = 20, 100, 20


@dataclass(frozen=True, slots=True)
class Job:
    id: str
    kind: JobKind
    subject: str
    started_at: datetime
    status: Literal["queued", "running", "done", "failed", "cancelled"] = "queued"
    progress: Progress | None = None
    notices: tuple[str, ...] = ()
    outline: tuple[str, ...] = ()
    """A piece's headings."""
    drafted: tuple[str, ...] = ()
    """Those of them that are written."""
    report: AddReport | None = None
    answer_id: str | None = None
    answer: Answer | None = None
    """The piece, once it is written."""
    error: str | None = None


@dataclass(frozen=True, slots=True)
class JobList:
    jobs: Sequence[Job]


class Cancelled(BaseException):
    """It unwinds a job as Ctrl-C does a command, and like that loses nothing."""


@dataclass(slots=True)
class Task:
    """A job as its worker has it."""

    job: Job
    user: User
    cancel: threading.Event = field(default_factory=threading.Event)
    future: Future[None] | None = None
    _changing: threading.Lock = field(default_factory=threading.Lock)

    @property
    def is_over(self) -> bool:
        return self.job.status not in ("queued", "running")

    def note(self, **changes: Any) -> None:
        with self._changing:
            self.job = replace(self.job, **changes)

    def hear(self, report: Progress | Notice) -> None:
        if isinstance(report, Notice):
            self.note(notices=(*self.job.notices, report.text)[-MOST_NOTICES:] if self.user.admin else ())
        elif self.cancel.is_set() and report.unit == "items":  # a model's download is for everyone
            raise Cancelled
        else:
            self.note(progress=report)


class Jobs:
    """One reading and one piece at a time."""

    def __init__(self, on_fault: Callable[[BaseException], None]) -> None:
        self._on_fault = on_fault
        self._reading, self._writing = Lane("readings", 1, MOST_WAITING), Lane("pieces", 1, MOST_WAITING)
        self._tasks: dict[str, Task] = {}
        self._listing = threading.Lock()

    def start(self, kind: JobKind, subject: str, user: User, work: Callable[[Task], None]) -> Job:
        task = Task(Job(uuid.uuid4().hex, kind, subject, now()), user)
        lane = self._writing if kind == "write" else self._reading
        task.future = lane.submit(lambda: self._run(task, work))
        with self._listing:
            self._tasks[task.job.id] = task
            for old in [each for each in self._tasks.values() if each.is_over][:-MOST_KEPT]:
                del self._tasks[old.job.id]
        return task.job

    def seen_by(self, user: User) -> list[Job]:
        """The latest first."""
        return [task.job for task in reversed(self._all()) if _is_theirs(task, user)]

    def get(self, job_id: str, user: User) -> Job:
        return self._find(job_id, user).job

    def cancel(self, job_id: str, user: User) -> Job:
        _stop(task := self._find(job_id, user))
        return task.job

    def forget(self, name: str) -> None:
        """A user's pieces."""
        with self._listing:
            for task in [e for e in self._tasks.values() if e.user.name == name and e.job.kind == "write"]:
                _stop(self._tasks.pop(task.job.id))

    def close(self) -> None:
        for task in self._all():
            _stop(task)
        self._reading.close()
        self._writing.close()

    def _all(self) -> list[Task]:
        with self._listing:
            return list(self._tasks.values())

    def _find(self, job_id: str, user: User) -> Task:
        if (task := self._tasks.get(job_id)) is None or not _is_theirs(task, user):
            raise NotFound("There is no such job; only the latest are kept, until the server restarts.")
        return task

    def _run(self, task: Task, work: Callable[[Task], None]) -> None:
        task.note(status="running")
        try:
            with heard_by(task.hear):
                work(task)
        except Cancelled:
            task.note(status="cancelled", progress=None)
        except Exception as error:  # noqa: BLE001 (nobody waits for it)
            if not is_expected(error):
                self._on_fault(error)
            report = error.report if isinstance(error, NothingAdded) else None
            task.note(
                status="failed", progress=None, report=report, error=problem_of(error, task.user.admin).detail
            )
        else:
            task.note(status="done", progress=None)


def _is_theirs(task: Task, user: User) -> bool:
    """Admins share the readings. A piece is its writer's, by a token that sees the same as then."""
    return task.user == user or (user.admin and task.job.kind != "write")


def _stop(task: Task) -> None:
    task.cancel.set()
    if task.future and task.future.cancel():
        task.note(status="cancelled")
