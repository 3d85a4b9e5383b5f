"""Keeps tending, and follows the folders and files that are sources.

It lists them again and again, which also works on network drives and for folders that are replaced whole.
"""

import threading
import time
from collections.abc import Callable, Iterator

from wellread import convert, crawl
from wellread.core.errors import StorageError
from wellread.core.goals import Goal
from wellread.core.limits import Allowance
from wellread.core.progress import Notice
from wellread.core.users import OWNER
from wellread.store import schedule, sources
from wellread.upkeep.tending import tend
from wellread.upkeep.work import Means

LIST_EVERY, TEND_EVERY = 1.0, 60.0  # seconds
REST_AFTER_BUDGET = 3600.0
LISTING_SHARE = 0.05  # of the time, at most
MOST_LISTINGS = 10  # that a folder which keeps changing is waited for


def watch(means: Means, allowance: Callable[[], Allowance], stop: threading.Event) -> Iterator[Goal]:
    folders, next_tend = _Folders(means), 0.0
    while not stop.is_set():
        started = time.monotonic()
        try:
            has_changed = folders.note_changes()
            pause = max(LIST_EVERY, (time.monotonic() - started) / LISTING_SHARE)
            if has_changed or started >= next_tend:
                yield from tend(means, budget := allowance())
                next_tend = time.monotonic() + (REST_AFTER_BUDGET if budget.is_spent else TEND_EVERY)
        except StorageError as error:
            means.pipeline.observer(Notice(f"{error} Trying again in a minute."))
            pause = TEND_EVERY
        stop.wait(pause)


class _Folders:
    def __init__(self, means: Means) -> None:
        self._catalog, self._settings = means.catalog, means.settings
        self._is_elsewhere = means.is_elsewhere
        self._noted: dict[int, str] = {}
        """Replicas that each have a copy of a folder give it other signatures, and must not take turns."""
        self._seen: dict[int, tuple[str, int]] = {}
        """Each one's last signature, and for how many listings it has differed from the stored one."""

    def note_changes(self) -> bool:
        """A change counts once the next listing finds no other, so that half a copy is not read."""
        with self._catalog.read() as db:
            local = [each for each in sources.every(db, OWNER) if each.kind in ("file", "folder")]
        has_changed = False
        for source in (each for each in local if not self._is_elsewhere(each.uri)):
            signature = crawl.signature(source.uri, source.options, convert.wants, self._settings)
            last, waited = self._seen.get(source.id, ("", 0))
            if signature == source.signature or (
                self._catalog.is_shared and signature == self._noted.get(source.id)
            ):
                self._noted[source.id], waited = signature, -1
            elif signature == last or waited >= MOST_LISTINGS:
                with self._catalog.write() as db:
                    schedule.note_signature(db, source.id, signature)
                self._noted[source.id], has_changed, waited = signature, True, -1
            self._seen[source.id] = signature, waited + 1
        return has_changed
