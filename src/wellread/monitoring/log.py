"""The log: one JSON object a line, written by a thread of its own so that nothing waits for it."""

import atexit
import hmac
import json
import logging
import os
import sys
import threading
from collections.abc import Callable
from dataclasses import asdict
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from queue import SimpleQueue

from wellread.core.clock import now
from wellread.core.errors import StorageError
from wellread.monitoring.records import Dropped, Record

STDERR = "-"
MOST_WAITING = 10_000  # lines
_LAST_SECONDS = 5.0
_PSEUDONYM_DIGITS = 16

Entry = tuple[datetime, Record]


class Log:
    """What cannot be written is dropped, and counted in a line of its own once writing works again."""

    def __init__(self, destination: str, key: Callable[[], bytes]) -> None:
        self._path = None if destination == STDERR else Path(os.path.expanduser(destination)).absolute()  # noqa: PTH111 (it never raises)
        self._key = cache(key)
        self._waiting = SimpleQueue[Entry | None]()
        self._counting, self._dropped = threading.Lock(), 0
        self._is_failing = False
        self._writer = threading.Thread(target=self._keep_writing, name="wellread-log", daemon=True)
        self._writer.start()
        atexit.register(self.close)

    def add(self, record: Record) -> None:
        if self._waiting.qsize() < MOST_WAITING:
            self._waiting.put((now(), record))
        else:
            self._drop(1)

    def close(self) -> None:
        atexit.unregister(self.close)
        self._waiting.put(None)
        self._writer.join(_LAST_SECONDS)

    def _keep_writing(self) -> None:
        while True:
            batch = [self._waiting.get()]
            batch += [self._waiting.get() for _ in range(self._waiting.qsize())]
            if entries := [entry for entry in batch if entry]:
                self._write(entries)
            if len(entries) < len(batch):
                return

    def _write(self, entries: list[Entry]) -> None:
        with self._counting:
            dropped, self._dropped = self._dropped, 0
        gap = [(now(), Dropped(dropped))] if dropped else []
        try:
            self._append("".join(f"{self._line(*entry)}\n" for entry in (*gap, *entries)))
        except (OSError, ValueError, StorageError) as error:
            self._drop(dropped + len(entries))
            if not self._is_failing:
                cause = getattr(error, "strerror", None) or error
                logging.getLogger("wellread").warning(
                    "Cannot write the log %s (%s); check the setting log.", self._path or STDERR, cause
                )
            self._is_failing = True
        else:
            self._is_failing = False

    def _drop(self, lines: int) -> None:
        with self._counting:
            self._dropped += lines

    def _line(self, at: datetime, record: Record) -> str:
        fields = asdict(record)
        if (user := fields.get("user")) is not None:
            fields["user"] = self._pseudonym("user", user)
        if "session" in fields:
            fields["session"] = self._pseudonym("session", user, fields["session"])
        return as_line(at, record.event, fields)

    def _pseudonym(self, *name: object) -> str:
        return hmac.digest(self._key(), json.dumps(name).encode(), "sha256").hex()[:_PSEUDONYM_DIGITS]

    def _append(self, text: str) -> None:
        """The file is opened each time, so it may be rotated. In one write, so processes may share it."""
        if self._path is None:
            print(text, end="", file=sys.stderr, flush=True)
            return
        with open(self._path, "ab", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(text.encode())


def as_line(at: datetime, event: str, fields: dict[str, object]) -> str:
    moment = at.astimezone(UTC).isoformat(timespec="milliseconds")
    return json.dumps({"at": moment, "event": event, **fields}, separators=(",", ":"))
