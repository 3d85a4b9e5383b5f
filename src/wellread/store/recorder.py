"""Stores a run's events as they happen, without ever holding up its answer for long."""

from wellread.core.errors import StorageError
from wellread.core.events import Event, Finished, Started, ToolFinished
from wellread.core.progress import Notice, Observer
from wellread.core.users import User
from wellread.store import runs
from wellread.store.catalog import Catalog

PATIENCE_SECONDS = 0.1
LAST_PATIENCE_SECONDS = 5.0


class Recorder:
    """Commits only where a run could resume, so a half-written answer is never stored."""

    def __init__(self, catalog: Catalog, run_id: str, user: User, observer: Observer) -> None:
        self._catalog = catalog
        self._run_id = run_id
        self._user = user
        self._observer = observer
        self._unsaved: list[Event] = []

    def record(self, event: Event) -> Event:
        self._unsaved.append(event)
        if isinstance(event, Started | ToolFinished | Finished):
            last = isinstance(event, Finished)
            try:
                with self._catalog.write(LAST_PATIENCE_SECONDS if last else PATIENCE_SECONDS) as db:
                    for unsaved in self._unsaved:
                        runs.record(db, self._run_id, self._user, unsaved)
                self._unsaved.clear()
            except StorageError as error:
                if last:
                    self._observer(Notice(f"The answer was not stored. {error}"))
        return event
