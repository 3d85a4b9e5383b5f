"""What routes reply with, beyond the library's own types. A list comes in an object that is named for it."""

from collections.abc import Sequence
from dataclasses import dataclass

from wellread.core.answers import Answer, Hit
from wellread.core.changes import Change, StaleAnswer
from wellread.core.events import Event
from wellread.core.goals import Goal, State
from wellread.core.graphs import Concept, Connection, Topic
from wellread.core.insights import Alert, Run
from wellread.core.learning import Gap, Memory
from wellread.core.reports import ListedDocument
from wellread.core.sessions import Session


@dataclass(frozen=True, slots=True)
class Health:
    status: str = "ok"


@dataclass(frozen=True, slots=True)
class Me:
    name: str
    groups: Sequence[str]
    role: str
    admin: bool
    approves: bool
    signed_in: bool
    """False while the library has no tokens."""
    model: str
    strong_model: str | None
    folders: Sequence[str]
    """Those of the server's that they may add."""


@dataclass(frozen=True, slots=True)
class AgentState:
    state: State


@dataclass(frozen=True, slots=True)
class Quoted:
    """A citation's quote, with what stands on either side of it in its source."""

    before: str
    quote: str
    after: str


@dataclass(frozen=True, slots=True)
class Exchange:
    question: str
    answer: Answer
    rating: int | None


@dataclass(frozen=True, slots=True)
class Turns:
    turns: Sequence[Exchange]


@dataclass(frozen=True, slots=True)
class Rated:
    memory: Memory | None
    """The correction that the comment made, if any."""


@dataclass(frozen=True, slots=True)
class Removed:
    removed: int


@dataclass(frozen=True, slots=True)
class Documents:
    documents: Sequence[ListedDocument]
    total: int


@dataclass(frozen=True, slots=True)
class Neighbourhood:
    concept: Concept
    connections: Sequence[Connection]


@dataclass(frozen=True, slots=True)
class Trace:
    events: Sequence[Event]


@dataclass(frozen=True, slots=True)
class Hits:
    hits: Sequence[Hit]


@dataclass(frozen=True, slots=True)
class Sessions:
    sessions: Sequence[Session]


@dataclass(frozen=True, slots=True)
class Answers:
    answers: Sequence[Answer]


@dataclass(frozen=True, slots=True)
class StaleAnswers:
    answers: Sequence[StaleAnswer]


@dataclass(frozen=True, slots=True)
class Changes:
    changes: Sequence[Change]


@dataclass(frozen=True, slots=True)
class Gaps:
    gaps: Sequence[Gap]


@dataclass(frozen=True, slots=True)
class Goals:
    goals: Sequence[Goal]


@dataclass(frozen=True, slots=True)
class Topics:
    topics: Sequence[Topic]


@dataclass(frozen=True, slots=True)
class Memories:
    memories: Sequence[Memory]


@dataclass(frozen=True, slots=True)
class Alerts:
    alerts: Sequence[Alert]


@dataclass(frozen=True, slots=True)
class Runs:
    runs: Sequence[Run]
