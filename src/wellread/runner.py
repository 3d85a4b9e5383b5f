"""Runs questions and stores them as they go, so that each can be taken up again."""

import threading
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import timedelta

from wellread import lifecycle
from wellread.agent.agent import Agent
from wellread.agent.scratchpad import Scratchpad
from wellread.core.answers import Answer
from wellread.core.errors import Forbidden, NotFound, UsageError
from wellread.core.events import Drafted, Event, Finished, Outlined, Reviewed, Started
from wellread.core.plans import Plan
from wellread.core.progress import Notice, Observer, Progress
from wellread.core.sessions import History
from wellread.core.users import User
from wellread.monitoring import Monitor
from wellread.reflecting import Reflector
from wellread.search.searcher import Searcher
from wellread.store import runs, schedule, sessions
from wellread.store.catalog import Catalog
from wellread.store.filters import Filters
from wellread.store.recorder import Recorder

Events = Generator[Event, None, None]


@dataclass(frozen=True, slots=True)
class Runner:
    agent: Agent
    catalog: Catalog
    searcher: Callable[[User, Filters], Searcher]
    observer: Observer
    monitor: Monitor

    def start(self, task: Started, user: User, cancel: threading.Event | None) -> Events:
        self.agent.check(task, self.searcher(user, Filters(task.sources)))
        return self._run(task, [], user, cancel)

    def write(self, task: Started, user: User, cancel: threading.Event | None = None) -> Events:
        """An interrupted piece that was asked for in the same way is taken up."""
        self.agent.check(task, self.searcher(user, Filters(task.sources)))
        earlier = self._interrupted(task, user)
        if earlier and isinstance(earlier[0], Started):
            self.observer(Notice("Taking up the piece where it was interrupted."))
            task = earlier[0]
        return self._showing_progress(self._run(task, earlier, user, cancel), earlier)

    def plan(self, task: Started, user: User) -> Plan:
        self.agent.check(task, searcher := self.searcher(user, Filters(task.sources)))
        return self.agent.plan(Scratchpad(task), searcher, self._history(task, user))

    def resume(self, answer_id: str, user: User) -> Answer:
        task, trace = self._stored(answer_id, user)
        return last_answer(
            trace if isinstance(trace[-1], Finished) else self._run(task, trace, _asker(task, user))
        )

    def waiting(self, user: User) -> list[Answer]:
        with self.catalog.read() as db:
            return [last_answer(runs.trace(db, run, user)) for run in runs.waiting(db, user)]

    def review(self, prefix: str, approved: bool, user: User) -> Answer:
        """The word is stored before the call is made, and only whoever stored it makes the call."""
        if not prefix:
            raise UsageError("Name the answer that waits; `wellread approve` lists them.")
        with self.catalog.read() as db:
            answer_id = runs.find(db, prefix, user)
        task, trace = self._stored(answer_id, user)
        asker, settled = _asker(task, user), UsageError(f"The answer {prefix} is not waiting for approval.")
        if not (isinstance(waiting := trace[-1], Finished) and (call := waiting.answer.pending)):
            raise settled
        if approved and not self.agent.settings.role_of(user).approves:
            raise Forbidden(f"The role {user.role} may not approve calls; ask an admin to approve this one.")
        if approved and call.tool_name not in self.agent.tools(task, self.searcher(asker, Filters())).all:
            raise UsageError(
                f"There is no tool {call.tool_name} here; set it up as it was, and approve again."
            )
        review = Reviewed(call.tool_name, call.arguments, approved, user.name)
        with self.catalog.write() as db:
            if not runs.reopen(db, task.id, waiting):
                raise settled
            runs.record(db, task.id, asker, review)
        return last_answer(self._run(task, [*trace, review], asker, review=review))

    def _run(
        self,
        task: Started,
        earlier: Sequence[Event],
        user: User,
        cancel: threading.Event | None = None,
        review: Reviewed | None = None,
    ) -> Events:
        searcher = self.searcher(user, Filters(task.sources))
        recorder = Recorder(self.catalog, task.id, user, self.observer)
        with lifecycle.claim(self.catalog, task.id, 0) as is_mine:
            reflector = Reflector(task, earlier, recorder.defer)
            watcher = self.monitor.watch(task, earlier, user)
            try:
                if not earlier:
                    yield recorder.record(task)
                notes, history = Scratchpad(task, earlier), self._history(task, user)
                with closing(self.agent.work_on(notes, searcher, history, cancel, review)) as events:
                    for event in events:
                        event = (
                            self._with_overdue(event, task, user) if isinstance(event, Finished) else event
                        )
                        reflector.observe(event)
                        watcher.observe(event)
                        yield recorder.record(event)
            except BaseException as error:
                reflector.fail(error)
                watcher.fail(error)
                raise
            finally:
                recorder.flush()
                if is_mine:
                    lifecycle.discard_lock(self.catalog, task.id)

    def _with_overdue(self, finished: Finished, task: Started, user: User) -> Finished:
        """When it has found no answer, any source that it could have used counts."""
        answer, usual = finished.answer, timedelta(self.agent.settings.refresh_days)
        cited = (
            None if answer.status == "unknown" and answer.steps else [each.uri for each in answer.citations]
        )
        with self.catalog.read() as db:
            late = schedule.overdue(db, cited, usual, user)
        return Finished(replace(answer, overdue=tuple(e for e in late if e.uri in (task.sources or [e.uri]))))

    def _interrupted(self, task: Started, user: User) -> list[Event]:
        """The latest run of the same task that was cut short, if there is one."""
        with self.catalog.read() as db:
            for run_id in runs.unfinished(db, task.question, user):
                begun, *rest = runs.trace(db, run_id, user)
                is_same = (
                    isinstance(begun, Started) and replace(begun, id=task.id, session=task.session) == task
                )
                if is_same and not lifecycle.is_held(self.catalog, run_id):
                    return [begun, *rest]
        return []

    def _showing_progress(self, events: Events, earlier: Sequence[Event]) -> Events:
        seen = list(earlier)
        with closing(events):
            yield from (each for each in earlier if isinstance(each, Started | Outlined | Drafted))
            for event in events:
                seen.append(event)
                if isinstance(event, Outlined | Drafted):
                    total = max(len(each.headings) for each in seen if isinstance(each, Outlined))
                    done = len({each.heading for each in seen if isinstance(each, Drafted)})
                    self.observer(Progress("Writing sections", done, total))
                yield event

    def _history(self, task: Started, user: User) -> History:
        with self.catalog.read() as db:
            return sessions.history(db, task.session, user, task.id)

    def _stored(self, answer_id: str, user: User) -> tuple[Started, list[Event]]:
        with self.catalog.read() as db:
            trace = runs.trace(db, answer_id, user)
        if not trace or not isinstance(trace[0], Started):
            raise NotFound(f"There is no answer {answer_id!r}; ask the question again.")
        return trace[0], trace


def last_answer(events: Iterable[Event]) -> Answer:
    """A run that waited for approval has finished more than once."""
    return [event.answer for event in events if isinstance(event, Finished)][-1]


def _asker(task: Started, user: User) -> User:
    """An admin who takes up another's run lends it no rights."""
    return task.user if task.user and task.user.name != user.name else user
