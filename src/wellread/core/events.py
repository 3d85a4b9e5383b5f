"""What happens while a question is answered. The stored trace of a run is these events."""

from dataclasses import dataclass
from typing import Any, Literal

from wellread.core.answers import Answer, Evidence, Strategy
from wellread.core.learning import Memory
from wellread.core.pieces import Piece
from wellread.core.plans import Plan
from wellread.core.users import User

Purpose = Literal[
    "answer", "rewrite", "split", "follow_up", "summary", "critique", "revise", "rework",
    "sql", "step", "plan", "reflect", "outline", "section",
]  # fmt: skip
Fault = Literal["unknown tool", "wrong arguments", "failed"]


@dataclass(frozen=True, slots=True)
class Started:
    """The question and how it is to be answered. `id` becomes the answer's id."""

    id: str
    session: str
    question: str
    strategy: Strategy = "auto"
    brief: bool = False
    sources: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()
    """What the asker limited it to, if anything."""
    plan: Plan | None = None
    """The asker's own."""
    user: User | None = None
    piece: Piece | None = None
    """What to write, if `question` is a topic."""
    by_agent: bool = False
    """The agent asks it again, in the user's name, to see whether a gap has closed."""
    type: Literal["started"] = "started"


@dataclass(frozen=True, slots=True)
class Understood:
    """A later turn of a session, as it would be asked of someone who had not heard the earlier ones."""

    question: str
    summary: str = ""
    """Of the session's oldest turns."""
    summarised: int = 0
    """How many of them."""
    type: Literal["understood"] = "understood"


@dataclass(frozen=True, slots=True)
class Recalled:
    """What the user has told that bears on the question."""

    answers: tuple[Memory, ...] = ()
    """Those that speak to the question itself."""
    background: tuple[Memory, ...] = ()
    """Preferences, and facts that may bear on it."""
    type: Literal["recalled"] = "recalled"


@dataclass(frozen=True, slots=True)
class Decided:
    """A choice that the agent made, and why."""

    about: Literal[
        "route", "evidence", "model", "prompt", "check", "budget", "strategy", "step", "reflection"
    ]
    choice: str
    reason: str
    type: Literal["decided"] = "decided"


@dataclass(frozen=True, slots=True)
class Planned:
    plan: Plan | None
    """None if what the model wrote is no plan at all."""
    faults: tuple[str, ...] = ()
    """A plan that has any is not run."""
    skill: int | None = None
    """The one that it is made from, if no model wrote it."""
    type: Literal["planned"] = "planned"


@dataclass(frozen=True, slots=True)
class Reviewed:
    """A person's word on a call to a tool that writes."""

    tool_name: str
    arguments: dict[str, Any]
    approved: bool
    by: str
    type: Literal["reviewed"] = "reviewed"


@dataclass(frozen=True, slots=True)
class ToolStarted:
    tool_name: str
    arguments: dict[str, Any]
    type: Literal["tool_started"] = "tool_started"


@dataclass(frozen=True, slots=True)
class ToolFinished:
    tool_name: str
    evidence: tuple[Evidence, ...]
    latency_ms: int
    unknown_names: tuple[str, ...] = ()
    """Names in the query that appear nowhere in what was searched."""
    error: str | None = None
    fault: Fault | None = None
    values: tuple[str, ...] = ()
    """Where it worked something out: the result, or one for each row."""
    is_cut: bool = False
    """There are more values than these."""
    origins: tuple[int, ...] = ()
    """The versions of the documents behind evidence that has no pin."""
    type: Literal["tool_finished"] = "tool_finished"


@dataclass(frozen=True, slots=True)
class ModelStarted:
    model: str
    purpose: Purpose = "answer"
    type: Literal["model_started"] = "model_started"


@dataclass(frozen=True, slots=True)
class ModelFinished:
    model: str
    latency_ms: int
    prompt_tokens: int
    completion_tokens: int
    dropped: tuple[str, ...] = ()
    """What the model wrote that the evidence did not bear out, and that was never shown."""
    purpose: Purpose = "answer"
    reply: str = ""
    """All that it wrote."""
    cost: float | None = None
    error: str | None = None
    type: Literal["model_finished"] = "model_finished"


@dataclass(frozen=True, slots=True)
class Outlined:
    title: str
    headings: tuple[str, ...]
    type: Literal["outlined"] = "outlined"


@dataclass(frozen=True, slots=True)
class Drafted:
    """A section of a piece is done with."""

    heading: str
    written: int
    """How many sentences the model wrote for it, in all its drafts."""
    lost: int
    """How many of those the judge turned down."""
    type: Literal["drafted"] = "drafted"


@dataclass(frozen=True, slots=True)
class Wrote:
    """The next part of the answer. In order, these make up `Answer.text`."""

    text: str
    type: Literal["wrote"] = "wrote"


@dataclass(frozen=True, slots=True)
class Finished:
    answer: Answer
    type: Literal["finished"] = "finished"


Event = (
    Started
    | Understood
    | Recalled
    | Decided
    | Planned
    | Reviewed
    | ToolStarted
    | ToolFinished
    | ModelStarted
    | ModelFinished
    | Outlined
    | Drafted
    | Wrote
    | Finished
)
