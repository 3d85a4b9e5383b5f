"""Replies that take their time, and whose work stops when the client leaves."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable
from contextlib import suppress
from typing import Any, TypeVar

from starlette.requests import Request
from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from wellread.core.events import Event
from wellread.server.lanes import Flow
from wellread.server.problems import Problem, Refusal, problem_of

PING_SECONDS = 10.0  # proxies close a connection that stays silent
T = TypeVar("T")


class Departed(Refusal):
    def __init__(self) -> None:
        super().__init__(408, "The client left.")


async def unless_they_leave(request: Request, work: Coroutine[Any, Any, T]) -> T:
    working, leaving = asyncio.create_task(work), asyncio.create_task(_departure(request.receive))
    try:
        await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise Departed
        return working.result()
    finally:
        working.cancel()
        leaving.cancel()


class EventStream(StreamingResponse):
    """Server-sent events. `told` words an event as any number of messages, and `failed` a failure."""

    media_type = "text/event-stream"

    def __init__(
        self, flow: Flow[Event], told: Callable[[Event], Iterable[bytes]], failed: Callable[[Problem], bytes]
    ) -> None:
        self._flow, self._told, self._failed = flow, told, failed
        self._is_for_admin = False
        self._error: Exception | None = None
        super().__init__(self._messages(), headers={"X-Accel-Buffering": "no"})

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._is_for_admin = scope["user"].admin
        try:
            with suppress(Departed):
                await unless_they_leave(Request(scope, receive), self.stream_response(send))
        finally:
            self._flow.abandon()
        if self._error and not isinstance(self._error, Refusal):
            raise self._error  # for the gate to count

    async def _messages(self) -> AsyncIterator[bytes]:
        try:
            async for event in self._flow.items(PING_SECONDS):
                for each in self._told(event) if event else [b": ping\n\n"]:
                    yield each
        except Exception as error:  # noqa: BLE001 (the status has been sent)
            self._error = error
            yield self._failed(problem_of(error, self._is_for_admin))


def message(data: bytes, name: str | None = None) -> bytes:
    """`data` is JSON on one line."""
    return (f"event: {name}\n".encode() if name else b"") + b"data: " + data + b"\n\n"


async def _departure(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
