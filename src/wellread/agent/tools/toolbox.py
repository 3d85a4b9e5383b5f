"""The tools of one question. It runs them so that nothing they do can hold up or bring down the question."""

import atexit
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, wait
from functools import cached_property, partial
from typing import Any

from pydantic import ValidationError

from wellread.agent.actions import CallTool
from wellread.agent.scratchpad import milliseconds_since
from wellread.agent.tools.tool import Findings, Tool
from wellread.core.answers import Evidence
from wellread.core.errors import ToolError, WellreadError, WrongArguments
from wellread.core.events import Fault, ToolFinished
from wellread.core.limits import Deadline
from wellread.llm import Misfit, fit_to_schema

_POLL_SECONDS = 0.05
_LAST_SECONDS = 2.0  # at exit, since a thread that is still in native code may abort the process


class UnknownTool(ToolError):
    """There is no such tool, or this question may not use it."""


class Toolbox:
    def __init__(self, tools: Iterable[Tool], own: Callable[[], Sequence[Tool]], seconds: float) -> None:
        """`own` gives the user's, which may mean starting servers, and is called only if they are needed."""
        self._built_in = {tool.name: tool for tool in tools}
        self._load_own = own
        self._seconds = seconds

    @cached_property
    def own(self) -> dict[str, Tool]:
        return {tool.name: tool for tool in self._load_own()}

    @property
    def all(self) -> dict[str, Tool]:
        return self._built_in | self.own

    def has(self, built_in: str) -> bool:
        return built_in in self._built_in

    def checked(self, call: CallTool) -> tuple[Tool, dict[str, Any]]:
        """The tool, and the arguments as it will get them."""
        if call.name in self._built_in:
            return self._built_in[call.name], call.arguments
        if call.name not in self.own:
            raise UnknownTool(f"There is no tool {call.name!r}; there are {', '.join(self.all)}.")
        try:
            return self.own[call.name], fit_to_schema(call.arguments, self.own[call.name].parameters)
        except Misfit as misfit:
            raise WrongArguments(f"{call.name} was given wrong arguments ({misfit}).") from None

    def needs_approval(self, call: CallTool) -> bool:
        """Nobody is asked about a call that would fail its check."""
        try:
            return self.checked(call)[0].writes
        except ToolError:
            return False

    def start(self, call: CallTool, deadline: Deadline) -> Callable[[], ToolFinished]:
        """Begin the call. What is returned waits for it. Whatever goes wrong is a step to recover from."""
        started, outcome = time.perf_counter(), Future[Any]()
        tool = None
        try:
            tool, arguments = self.checked(call)
            _in_background(partial(tool.run, **arguments), outcome)
        except ToolError as error:
            outcome.set_exception(error)
        deadline = deadline.within(self._seconds)

        def finish() -> ToolFinished:
            while not outcome.done() and deadline.seconds_left:
                wait([outcome], _POLL_SECONDS)
            return _finished(call.name, tool, outcome, milliseconds_since(started))

        return finish


def _finished(name: str, tool: Tool | None, outcome: Future[Any], took: int) -> ToolFinished:
    fault: Fault = "failed"
    match (outcome.exception() or outcome.result()) if outcome.done() else outcome:
        case Findings(tuple(evidence)) as found if all(isinstance(item, Evidence) for item in evidence):
            return ToolFinished(
                name,
                evidence,
                took,
                found.unknown_names,
                values=found.values,
                is_cut=found.is_cut,
                origins=found.origins,
            )
        case Future() if tool and tool.writes:
            error = f"{name} outlasted tool_seconds, and may yet take effect; check before trying again."
        case Future():
            error = f"{name} was stopped unfinished; raise tool_seconds to give it longer."
        case ValidationError() as invalid:
            wrong = "; ".join(f"{(*each['loc'], 'arguments')[0]}: {each['msg']}" for each in invalid.errors())
            fault, error = "wrong arguments", f"{name} was given wrong arguments ({wrong})."
        case WrongArguments() as wrong_arguments:
            fault, error = "wrong arguments", str(wrong_arguments)
        case UnknownTool() as unknown:
            fault, error = "unknown tool", str(unknown)
        case WellreadError() as explained:
            error = str(explained)
        case BaseException() as raised:
            error = f"{name} failed ({type(raised).__name__}: {raised})."
        case _:
            error = f"{name} returned something that is not evidence."
    error = error.encode(errors="replace").decode()
    return ToolFinished(name, (), took, error=error, fault=fault, origins=tool.origins if tool else ())


def _in_background(work: Callable[[], Any], outcome: Future[Any]) -> None:
    """A thread cannot be killed, so one that hangs is left behind."""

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
