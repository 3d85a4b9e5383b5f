"""What a run knows so far. It is nothing but the run's events, so a stored run can be taken up again."""

import time
from collections.abc import Sequence
from typing import TypeVar

from wellread.agent.actions import CallTool
from wellread.core.answers import Evidence, Step, Usage
from wellread.core.events import Event, ModelFinished, Purpose, Started, ToolFinished, ToolStarted, Understood

Recorded = TypeVar("Recorded", bound=Event)

_REPLAYED = ("sql", "step", "plan", "reflect", "rewrite")


class Scratchpad:
    def __init__(self, task: Started, earlier: Sequence[Event] = ()) -> None:
        self.task = task
        self.earlier = tuple(earlier)
        """What the run had done when it was cut short, if it is being resumed."""
        self._events = list(earlier)
        self._started = time.perf_counter()
        self._to_replay = [
            each
            for each in earlier
            if isinstance(each, ModelFinished) and each.purpose in _REPLAYED and not each.error
        ]

    def record(self, event: Recorded) -> Recorded:
        self._events.append(event)
        return event

    @property
    def events(self) -> Sequence[Event]:
        return self._events

    def replayed(self, purpose: Purpose) -> ModelFinished | None:
        """What the model said at this point before the run was cut short, so that it takes the same way."""
        if found := next((each for each in self._to_replay if each.purpose == purpose), None):
            self._to_replay.remove(found)
        return found

    @property
    def question(self) -> str:
        """As it stands alone."""
        meant = (event.question for event in self._events if isinstance(event, Understood))
        return next(meant, self.task.question)

    @property
    def results(self) -> list[ToolFinished]:
        return [event for event in self._events if isinstance(event, ToolFinished)]

    def result_of(self, call: CallTool) -> ToolFinished | None:
        """What came of the call, if it has been made."""
        started = None
        for event in self._events:
            if isinstance(event, ToolStarted):
                started = CallTool(event.tool_name, event.arguments)
            elif isinstance(event, ToolFinished) and started == call:
                return event
        return None

    @property
    def evidence(self) -> list[Evidence]:
        """The passages and pages in the order found, each text once."""
        distinct: dict[str, Evidence] = {}
        for result in self.results:
            for item in filter(is_text, result.evidence):
                distinct.setdefault(item.in_context, item)
        return list(distinct.values())

    def steps(self) -> tuple[Step, ...]:
        steps: list[Step] = []
        for event in self._events:
            match event:
                case ToolFinished():
                    steps.append(Step(len(steps) + 1, "call_tool", event.tool_name, event.latency_ms))
                case ModelFinished():
                    tokens = (event.prompt_tokens, event.completion_tokens)
                    steps.append(Step(len(steps) + 1, event.purpose, None, event.latency_ms, *tokens))
        return tuple(steps)

    def usage(self) -> Usage:
        calls = [event for event in self._events if isinstance(event, ModelFinished)]
        costs = [call.cost for call in calls if call.cost is not None]
        return Usage(
            model_calls=len(calls),
            prompt_tokens=sum(call.prompt_tokens for call in calls),
            completion_tokens=sum(call.completion_tokens for call in calls),
            seconds=round(time.perf_counter() - self._started, 3),
            cost=round(sum(costs), 8) if calls and len(costs) == len(calls) else None,
        )


def is_text(item: Evidence) -> bool:
    """As opposed to what a tool has worked out."""
    return item.kind in ("passage", "web")


def milliseconds_since(start: float) -> int:
    return round((time.perf_counter() - start) * 1000)
