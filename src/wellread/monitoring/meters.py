"""Prometheus metrics. Only a server imports this."""

from collections import defaultdict
from collections.abc import Sequence
from typing import get_args

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector, generate_latest

from wellread.core.insights import AlertKind
from wellread.monitoring.records import (
    AlertRaised,
    Fault,
    GoalWorked,
    Record,
    Request,
    RunEnded,
    StepTaken,
    WebhookFailed,
)

MOST_VALUES = 100  # of one label; any further ones are "other"
_SECONDS = (0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300)
_STEPS = (0, 1, 2, 3, 5, 8, 12, 20, 50)


class Meters:
    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        self._seen = defaultdict[str, set[str]](set)
        ProcessCollector(registry=self._registry)
        count, spread = self._counter, self._histogram
        self._requests = count("http_requests", "HTTP requests.", "method", "route", "status")
        self._request_time = spread("http_request_seconds", "Time for an HTTP request.", _SECONDS, "route")
        self._runs = count("runs", "Questions and pieces that have ended.", "kind", "by", "status")
        self._run_time = spread("run_seconds", "Time for a question or a piece.", _SECONDS, "kind")
        self._run_steps = spread("run_steps", "Steps in a question or a piece.", _STEPS, "kind")
        self._unsupported = count("unsupported_answers", "Answers with an unsupported or contradicted claim.")
        self._tool_calls = count("tool_calls", "Calls to tools.", "tool", "outcome")
        self._tool_time = spread("tool_seconds", "Time for a call to a tool.", _SECONDS, "tool")
        self._model_calls = count("model_calls", "Calls to chat models.", "model", "action", "outcome")
        self._model_time = spread("model_seconds", "Time for a call to a chat model.", _SECONDS, "model")
        self._tokens = count("tokens", "Tokens that chat models have read and written.", "model", "type")
        self._goals = count("goals", "Attempts at upkeep goals.", "kind", "outcome")
        self._goal_time = count("goal_seconds", "Time that upkeep has spent in each state.", "kind", "state")
        self._alerts = count("alerts", "Alerts raised.", "kind")
        self._webhook_failures = count("webhook_failures", "Attempts to send an alert that failed.")
        self._faults = count("faults", "Unexpected errors.", "error")
        for kind in get_args(AlertKind):  # or a rule on their increase would miss the first
            self._alerts.labels(kind)

    def add(self, record: Record) -> None:
        match record:
            case Request():
                route = self._bounded("route", record.route)
                self._requests.labels(record.method, route, record.status).inc()
                self._request_time.labels(route).observe(record.latency_ms / 1000)
            case StepTaken():
                self._step(record)
            case RunEnded():
                self._runs.labels(record.kind, "agent" if record.by_agent else "user", record.status).inc()
                self._run_time.labels(record.kind).observe(record.latency_ms / 1000)
                self._run_steps.labels(record.kind).observe(record.steps)
                self._unsupported.inc(record.unsupported and not record.by_agent)
            case GoalWorked():
                self._goals.labels(record.kind, "error" if record.state == "ERROR" else record.status).inc()
                for state, seconds in record.seconds.items():
                    self._goal_time.labels(record.kind, state).inc(seconds)
            case AlertRaised():
                self._alerts.labels(record.kind).inc()
            case WebhookFailed():
                self._webhook_failures.inc()
            case Fault():
                self._faults.labels(self._bounded("error", record.error)).inc()

    def text(self) -> bytes:
        return generate_latest(self._registry)

    def _step(self, step: StepTaken) -> None:
        outcome, seconds = step.fault or "ok", step.latency_ms / 1000
        if step.model is None:
            tool = self._bounded("tool", str(step.tool_name))
            self._tool_calls.labels(tool, outcome).inc()
            self._tool_time.labels(tool).observe(seconds)
            return
        model = self._bounded("model", step.model)
        self._model_calls.labels(model, step.action, outcome).inc()
        self._model_time.labels(model).observe(seconds)
        # The counts are a model server's, and a counter refuses to go down.
        self._tokens.labels(model, "prompt").inc(max(step.prompt_tokens, 0))
        self._tokens.labels(model, "completion").inc(max(step.completion_tokens, 0))

    def _bounded(self, label: str, value: str) -> str:
        if len(seen := self._seen[label]) < MOST_VALUES:
            seen.add(value)
        return value if value in seen else "other"

    def _counter(self, name: str, meaning: str, *labels: str) -> Counter:
        return Counter(name, meaning, labels, "wellread", registry=self._registry)

    def _histogram(self, name: str, meaning: str, buckets: Sequence[float], *labels: str) -> Histogram:
        return Histogram(name, meaning, labels, "wellread", registry=self._registry, buckets=buckets)
