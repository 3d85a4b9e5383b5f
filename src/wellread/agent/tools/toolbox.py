"""Runs a tool so that nothing it does can hold up or bring down the question."""

import atexit
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError, validate_call

from wellread.agent.actions import CallTool
from wellread.agent.scratchpad import milliseconds_since
from wellread.core.answers import Evidence
from wellread.core.errors import WellreadError
from wellread.core.events import ToolFinished
from wellread.core.limits import Deadline

_POLL_SECONDS = 0.05
_LAST_SECONDS = 2.0  # at exit, since a thread that is still in native code may abort the process


@dataclass(frozen=True, slots=True)
class Findings:
    evidence: tuple[Evidence, ...]
    unknown_names: tuple[str, ...] = ()


Tool = Callable[..., Findings]
"""Its name is the function's, and its arguments are checked against the annotations."""


class ToolFailed(WellreadError):
    """Whatever went wrong, it is a recorded step that the planner can recover from."""


class Toolbox:
    def __init__(self, tools: Iterable[Tool], seconds: float) -> None:
        self._tools = {tool.__name__: tool for tool in tools}
        self._seconds = seconds

    def run(self, call: CallTool, deadline: Deadline) -> ToolFinished:
        started = time.perf_counter()
        try:
            found = self._findings(call, deadline.within(self._seconds))
        except ToolFailed as failure:
            return ToolFinished(call.name, (), milliseconds_since(started), error=str(failure))
        return ToolFinished(call.name, found.evidence, milliseconds_since(started), found.unknown_names)

    def _findings(self, call: CallTool, deadline: Deadline) -> Findings:
        if call.name not in self._tools:
            raise ToolFailed(f"There is no tool {call.name!r}; there are {', '.join(self._tools)}.")
        tool = validate_call(self._tools[call.name])
        outcome = _in_background(lambda: tool(**call.arguments))
        while not outcome.done():
            if not deadline.seconds_left:
                raise ToolFailed(f"{call.name} was stopped unfinished; raise tool_seconds to give it longer.")
            wait([outcome], _POLL_SECONDS)
        match outcome.exception() or outcome.result():
            case Findings(tuple(evidence)) as found if all(isinstance(item, Evidence) for item in evidence):
                return found
            case ValidationError() as error:
                wrong = "; ".join(f"{each['loc'][0]}: {each['msg']}" for each in error.errors())
                raise ToolFailed(f"{call.name} was given wrong arguments ({wrong}).")
            case WellreadError() as error:
                raise ToolFailed(str(error))
            case BaseException() as error:
                raise ToolFailed(f"{call.name} failed ({type(error).__name__}: {error}).")
            case _:
                raise ToolFailed(f"{call.name} returned something that is not evidence.")


def _in_background(work: Callable[[], Any]) -> Future[Any]:
    """A thread cannot be killed, so one that hangs is left behind."""
    outcome: Future[Any] = Future()

    def linger() -> None:
        wait([outcome], _LAST_SECONDS)

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:  # noqa: BLE001 (the caller's thread deals with it)
            outcome.set_exception(error)
        atexit.unregister(linger)

    atexit.register(linger)
    threading.Thread(target=run, name="wellread-tool", daemon=True).start()
    return outcome
