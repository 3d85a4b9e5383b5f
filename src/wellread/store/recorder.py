"""Stores a run's events as they happen, without ever holding up its answer for long."""

from collections.abc import Callable
from contextlib import suppress

from sqlalchemy import Connection

from wellread.core.errors import StorageError
from wellread.core.events import Event, Finished, ModelFinished, Started, ToolFinished, Understood, Wrote
from wellread.core.progress import Notice, Observer
from wellread.core.users import User
from wellread.store import runs
from wellread.store.catalog import Catalog

PATIENCE_SECONDS = 0.1
LAST_PATIENCE_SECONDS = 5.0


class Recorder:
    """Commits where a run could resume. Text waits for `Finished`, so half an answer is never stored."""

    def __init__(self, catalog: Catalog, run_id: str, user: User, observer: Observer) -> None:
        self._catalog = catalog
        self._run_id = run_id
        self._user = user
        self._observer = observer
        self._unsaved: list[Event] = []
        self._deferred: list[Callable[[Connection], None]] = []

    def defer(self, write: Callable[[Connection], None]) -> None:
        """It is made with the next commit, after that commit's events."""
        self._deferred.append(write)

    def record(self, event: Event) -> Event:
        self._unsaved.append(event)
        if isinstance(event, Finished):
            self._save_last(self._unsaved, "answer")
        elif isinstance(event, Started | Understood | ToolFinished | ModelFinished):
            with suppress(StorageError):  # they will go with the next
                self._save(self._without_text(), PATIENCE_SECONDS)
                self._unsaved = [unsaved for unsaved in self._unsaved if isinstance(unsaved, Wrote)]
        return event

    def flush(self) -> None:
        """Store what a run did before it failed or was cancelled. After a finished run, there is nothing."""
        if (unsaved := self._without_text()) or self._deferred:
            self._save_last(unsaved, "trace")

    def _without_text(self) -> list[Event]:
        return [event for event in self._unsaved if not isinstance(event, Wrote)]

    def _save_last(self, events: list[Event], what: str) -> None:
        self._unsaved = []
        try:
            self._save(events, LAST_PATIENCE_SECONDS)
        except StorageError as error:
            self._deferred = []
            self._observer(Notice(f"The {what} was not stored. {error}"))

    def _save(self, events: list[Event], patience: float) -> None:
        with self._catalog.write(patience) as db:
            for event in events:
                runs.record(db, self._run_id, self._user, event)
            for write in self._deferred:
                write(db)
        self._deferred = []
