"""Turns a run's events, which are full of text, into records that have none."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import PurePath

from wellread.agent.scratchpad import milliseconds_since
from wellread.core.answers import NOT_BORNE_OUT, Answer
from wellread.core.events import Event, Finished, ModelFinished, Started, ToolFinished
from wellread.core.insights import RunKind, RunStatus
from wellread.core.users import User
from wellread.monitoring.records import Record, RunEnded, RunStarted, StepTaken


class Watcher:
    """For one run. The steps that it took `earlier` were reported then, and count towards its totals."""

    def __init__(
        self, task: Started, earlier: Sequence[Event], user: User, report: Callable[[Record], None]
    ) -> None:
        self._task, self._report = task, report
        self._whose = task.id, user.name, task.session
        self._kind: RunKind = "write" if task.piece else "answer"
        self._started, self._has_ended = time.perf_counter(), False
        self._steps: list[StepTaken] = []
        for event in earlier:
            self._count(event)
        report(RunStarted(*self._whose, self._kind, task.strategy, task.by_agent, bool(earlier)))

    def observe(self, event: Event) -> None:
        if step := self._count(event):
            self._report(step)
        elif isinstance(event, Finished):
            self._has_ended = True
            self._report(self._answered(event.answer))

    def fail(self, error: BaseException) -> None:
        """To close the stream after the answer is no failure."""
        if self._has_ended:
            return
        if isinstance(error, Exception):
            self._report(replace(self._ended("failed"), error=type(error).__name__))
        else:
            self._report(self._ended("stopped"))

    def _count(self, event: Event) -> StepTaken | None:
        place = *self._whose, len(self._steps) + 1
        if isinstance(event, ToolFinished):
            tool = "unknown" if event.fault == "unknown tool" else event.tool_name
            fault = event.fault or ("failed" if event.error else None)
            step = StepTaken(*place, "call_tool", tool, None, event.latency_ms, 0, 0, fault)
        elif isinstance(event, ModelFinished):
            used = event.latency_ms, event.prompt_tokens, event.completion_tokens
            model = _without_folders(event.model)
            step = StepTaken(*place, event.purpose, None, model, *used, "failed" if event.error else None)
        else:
            return None
        self._steps.append(step)
        return step

    def _answered(self, answer: Answer) -> RunEnded:
        return replace(
            self._ended(answer.status),
            latency_ms=round(answer.usage.seconds * 1000),
            risk=answer.risk,
            unsupported=any(claim.verdict in NOT_BORNE_OUT for claim in answer.claims),
            truncated=answer.truncated,
        )

    def _ended(self, status: RunStatus) -> RunEnded:
        return RunEnded(
            *self._whose,
            kind=self._kind,
            by_agent=self._task.by_agent,
            status=status,
            steps=len(self._steps),
            latency_ms=milliseconds_since(self._started),
            prompt_tokens=sum(step.prompt_tokens for step in self._steps),
            completion_tokens=sum(step.completion_tokens for step in self._steps),
        )


def _without_folders(model: str) -> str:
    """The path to a model's file may name a person."""
    path = PurePath(model.removeprefix("local:"))
    return f"local:{path.name}" if path.is_absolute() else model
