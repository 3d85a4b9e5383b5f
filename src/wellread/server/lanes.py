"""Threads for one kind of slow work, with a line of bounded length. No kind can hold up another."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from typing import Generic, TypeVar

from wellread.server.problems import RETRY_SECONDS, Refusal

T = TypeVar("T")


class Lane:
    def __init__(self, what: str, at_once: int, waiting: int) -> None:
        self._what = what
        self._threads = ThreadPoolExecutor(at_once, f"wellread-{what}")
        self._places = threading.Semaphore(at_once + waiting)

    def submit(self, work: Callable[[], T]) -> Future[T]:
        """Cancelling it while it waits gives up its place."""
        if not self._places.acquire(blocking=False):
            raise Refusal(503, f"Too many {self._what} are waiting; try again shortly.", RETRY_SECONDS)

        def work_and_leave() -> T:  # before the caller hears, who may at once come again
            try:
                return work()
            finally:
                self._places.release()

        try:
            future = self._threads.submit(work_and_leave)
        except RuntimeError:
            raise _stopping() from None
        future.add_done_callback(lambda done: self._places.release() if done.cancelled() else None)
        return future

    async def run(self, work: Callable[[], T]) -> T:
        try:
            return await asyncio.wrap_future(self.submit(work))
        except asyncio.CancelledError:
            if (task := asyncio.current_task()) and not task.cancelling():  # it was turned away
                raise _stopping() from None
            raise

    def turn_away(self) -> None:
        """What waits, and whatever comes later."""
        self._threads.shutdown(wait=False, cancel_futures=True)

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)


class Flow(Generic[T]):
    """A generator's items, brought over to the event loop. It should end soon once `cancel` is set."""

    def __init__(self, lane: Lane, items: Generator[T, None, None], cancel: threading.Event) -> None:
        self._loop, self._cancel = asyncio.get_running_loop(), cancel
        self._is_abandoned = False
        self._arrived: asyncio.Queue[T | None] = asyncio.Queue()
        self._work = lane.submit(lambda: self._send(items))
        self._work.add_done_callback(lambda _: self._hand_over(None))

    async def items(self, patience: float | None = None) -> AsyncGenerator[T | None, None]:
        """With None after each `patience` seconds of silence."""
        while True:
            try:
                async with asyncio.timeout(patience):
                    item = await self._arrived.get()
            except TimeoutError:
                yield None
                continue
            if item is None and self._work.cancelled():
                raise _stopping()
            if item is None:
                self._work.result()
                return
            yield item

    def abandon(self) -> None:
        """The generator is closed at its next item. With `cancel` alone, it would go on to its end."""
        self._is_abandoned = True
        self._cancel.set()
        self._work.cancel()

    def _send(self, items: Generator[T, None, None]) -> None:
        with closing(items):
            for item in items:
                if self._is_abandoned:
                    return
                self._hand_over(item)

    def _hand_over(self, item: T | None) -> None:
        with suppress(RuntimeError):  # the server has shut down
            self._loop.call_soon_threadsafe(self._arrived.put_nowait, item)


def _stopping() -> Refusal:
    return Refusal(503, "The server is stopping; try again shortly.", RETRY_SECONDS)
