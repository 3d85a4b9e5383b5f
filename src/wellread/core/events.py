"""What happens while a question is answered. The stored trace of a run is these events."""

from dataclasses import dataclass
from typing import Literal

from wellread.core.answers import Answer, Evidence, Strategy


@dataclass(frozen=True, slots=True)
class Started:
    """The question and how it is to be answered. `id` becomes the answer's id."""

    id: str
    session: str
    question: str
    strategy: Strategy = "auto"
    brief: bool = False
    sources: tuple[str, ...] = ()
    type: Literal["started"] = "started"


@dataclass(frozen=True, slots=True)
class ToolStarted:
    tool_name: str
    arguments: dict[str, str | int]
    type: Literal["tool_started"] = "tool_started"


@dataclass(frozen=True, slots=True)
class ToolFinished:
    tool_name: str
    evidence: tuple[Evidence, ...]
    latency_ms: int
    unknown_names: tuple[str, ...] = ()
    """Names in the query that appear nowhere in what was searched."""
    type: Literal["tool_finished"] = "tool_finished"


@dataclass(frozen=True, slots=True)
class ModelStarted:
    model: str
    type: Literal["model_started"] = "model_started"


@dataclass(frozen=True, slots=True)
class ModelFinished:
    model: str
    latency_ms: int
    prompt_tokens: int
    completion_tokens: int
    dropped: tuple[str, ...] = ()
    """What the model wrote that the evidence did not bear out, and that was never shown."""
    type: Literal["model_finished"] = "model_finished"


@dataclass(frozen=True, slots=True)
class Wrote:
    """The next part of the answer. In order, these make up `Answer.text`."""

    text: str
    type: Literal["wrote"] = "wrote"


@dataclass(frozen=True, slots=True)
class Finished:
    answer: Answer
    type: Literal["finished"] = "finished"


Event = Started | ToolStarted | ToolFinished | ModelStarted | ModelFinished | Wrote | Finished
