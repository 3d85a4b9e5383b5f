"""Threads that fetch ahead of the crawl."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Generic, TypeVar

Result = TypeVar("Result")


class Workers(Generic[Result]):
    """Unlike a `ThreadPoolExecutor`, it is not joined at exit, so a stalled server cannot hold up Ctrl-C."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._closed = False
        self._jobs: SimpleQueue[tuple[Callable[[], Result], Future[Result]] | None] = SimpleQueue()
        for _ in range(count):
            threading.Thread(target=self._work, name="wellread-fetch", daemon=True).start()

    def submit(self, job: Callable[[], Result]) -> Future[Result]:
        future: Future[Result] = Future()
        self._jobs.put((job, future))
        return future

    def close(self) -> None:
        self._closed = True
        for _ in range(self._count):
            self._jobs.put(None)

    def _work(self) -> None:
        while (item := self._jobs.get()) and not self._closed:
            job, future = item
            try:
                future.set_result(job())
            except BaseException as error:  # noqa: BLE001 - raised again by the future, on the crawl's thread
                future.set_exception(error)
