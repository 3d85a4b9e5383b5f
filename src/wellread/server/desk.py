"""Where the routes and the MCP tools hand in their work."""

import threading
from collections.abc import Generator
from contextlib import closing
from functools import partial

from anyio import to_thread

from wellread.core.answers import Answer, Judgement
from wellread.core.errors import NotFound
from wellread.core.events import Event, Finished, Started
from wellread.core.users import User
from wellread.llm.specs import parse_served
from wellread.server.bodies import Draft, Question, Search
from wellread.server.jobs import Jobs
from wellread.server.lanes import Flow, Lane
from wellread.server.problems import discreet
from wellread.server.served import Served
from wellread.server.shapes import Hits

SLOTS_IN_PROCESS, SLOTS_ON_A_SERVER = 2, 8
MOST_WAITING = 200  # for work that takes moments


class Desk:
    def __init__(self, library: Served) -> None:
        settings = library.settings
        slots = settings.model_slots or (
            SLOTS_ON_A_SERVER if parse_served(settings.model) else SLOTS_IN_PROCESS
        )
        self.library = library
        self.questions = Lane("questions", slots, settings.model_queue)
        self.searches = Lane("searches", max(2, settings.threads), MOST_WAITING)
        self.surveys = Lane("requests", 2, MOST_WAITING)
        """For what reads the whole library, or runs a small model many times."""
        self.jobs = Jobs(library.monitor.fault)
        self._running: dict[str, tuple[str, threading.Event]] = {}

    async def begin(self, asked: Question, user: User) -> Flow[Event]:
        """What is wrong with the question, and a full queue, are raised here."""
        cancel, given = threading.Event(), asked.model_dump(exclude={"stream"})
        events = await to_thread.run_sync(partial(self.library.stream, **given, user=user, cancel=cancel))
        return Flow(self.questions, self._stoppable(events, user, cancel), cancel)

    async def answer(self, asked: Question, user: User) -> Answer:
        """Cancelling the task stops the run."""
        flow = await self.begin(asked, user)
        try:
            return [each.answer async for each in flow.items() if isinstance(each, Finished)][-1]
        finally:
            flow.abandon()

    def stop(self, answer_id: str, user: User) -> None:
        name, cancel = self._running.get(answer_id, (None, None))
        if not (cancel and (user.admin or user.name == name)):
            raise NotFound("No such answer is being worked on.")
        cancel.set()

    async def search(self, asked: Search, user: User) -> Hits:
        return Hits(await self.searches.run(partial(self.library.search, **asked.model_dump(), user=user)))

    async def check(self, draft: Draft, user: User) -> Judgement:
        return await self.surveys.run(partial(self.library.check, **draft.model_dump(), user=user))

    def stop_all(self) -> None:
        for lane in (self.questions, self.searches, self.surveys):
            lane.turn_away()
        for _, cancel in list(self._running.values()):
            cancel.set()

    def close(self) -> None:
        self.stop_all()
        self.jobs.close()
        for lane in (self.questions, self.searches, self.surveys):
            lane.close()

    def _stoppable(
        self, events: Generator[Event, None, None], user: User, cancel: threading.Event
    ) -> Generator[Event, None, None]:
        answer_id = ""
        try:
            with closing(events):
                for event in events:
                    if isinstance(event, Started):
                        self._running[answer_id := event.id] = user.name, cancel
                    yield discreet(event, user)
        finally:
            self._running.pop(answer_id, None)
