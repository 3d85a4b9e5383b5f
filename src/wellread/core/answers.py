"""Search hits, evidence and answers. The public ones are printed field for field by `--json`."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

SearchMode = Literal["auto", "keyword", "vector", "hybrid"]
Strategy = Literal["auto", "plain", "react", "plan"]
EvidenceKind = Literal["passage", "rows", "web", "tool"]
Verdict = Literal["supported", "unsupported", "contradicted", "unchecked"]
AnswerStatus = Literal["answered", "unknown", "clarify", "needs_approval"]
HopKind = Literal["mention", "link", "co-occurrence"]

NOT_BORNE_OUT: tuple[Verdict, ...] = ("unsupported", "contradicted")


@dataclass(frozen=True, slots=True)
class Hop:
    """One step through the graph, from the passage at `uri`."""

    uri: str
    title: str
    kind: HopKind
    """It mentions what the next passage defines, links to it, or shares a name with it."""
    name: str


@dataclass(frozen=True, slots=True)
class Why:
    """Why a passage was found. A score is None where the passage was not among that stage's results."""

    keyword: float | None = None
    vector: float | None = None
    reranker: float | None = None
    defines: str | None = None
    """A name in the query that it defines."""
    path: tuple[Hop, ...] = ()
    duplicates: tuple[str, ...] = ()
    """The URIs of the near-duplicates that it stands for."""
    unlearned: float | None = None
    """The score that it would have had without the ratings of similar questions, if they moved it."""


@dataclass(frozen=True, slots=True)
class Hit:
    uri: str
    record_id: str | None
    title: str
    heading: str
    text: str
    score: float
    page: int | None
    lines: tuple[int, int] | None
    why: Why


@dataclass(frozen=True, slots=True)
class Pin:
    """A span of one version of a document, which later changes to the document do not move."""

    version: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Evidence:
    """Something that a tool found, and that an answer may quote."""

    kind: EvidenceKind
    uri: str
    title: str
    markdown: str
    text: str
    fetched_at: datetime
    heading: str = ""
    record_id: str | None = None
    page: int | None = None
    lines: tuple[int, int] | None = None
    pin: Pin | None = None
    lead: int = 0
    """How many characters of `markdown` come before the pinned span."""
    score: float = 0.0
    """Its standing among the results that it came with."""
    relevance: float | None = None
    """The reranker's logit, which can be compared between questions."""
    why: Why = field(default_factory=Why)
    dated: datetime | None = None
    """The date that its document gives itself."""
    is_part: bool = False
    """Search found that its section has other passages."""

    @property
    def context(self) -> str:
        return " > ".join(part for part in (self.title, self.heading) if part)

    @property
    def place(self) -> tuple[str, str]:
        """The same for every passage of one section."""
        return self.uri, self.heading

    @property
    def label(self) -> str:
        """Its place in few words."""
        return self._last_headings(1)

    @property
    def trail(self) -> str:
        """Its place for a person, since a page may have several sections called "Usage"."""
        return self._last_headings(2)

    def _last_headings(self, count: int) -> str:
        headings = self.heading.split(" > ")[-count:] if self.heading else []
        return " > ".join([self.title.partition(" — ")[0], *headings])

    @property
    def in_context(self) -> str:
        """As the models read it."""
        return f"{self.context}\n{self.text}"

    def as_hit(self) -> Hit:
        place = self.page, self.lines
        return Hit(
            self.uri, self.record_id, self.title, self.heading, self.text, self.score, *place, self.why
        )


@dataclass(frozen=True, slots=True)
class Citation:
    n: int
    kind: EvidenceKind
    uri: str
    record_id: str | None
    title: str
    heading: str
    quote: str
    fetched_at: datetime
    page: int | None
    lines: tuple[int, int] | None
    pin: Pin | None


@dataclass(frozen=True, slots=True)
class Claim:
    text: str
    citations: tuple[int, ...]
    verdict: Verdict


@dataclass(frozen=True, slots=True)
class Step:
    step: int
    action: str
    tool_name: str | None
    latency_ms: int
    prompt_tokens: int = 0
    completion_tokens: int = 0


@dataclass(frozen=True, slots=True)
class Usage:
    model_calls: int
    prompt_tokens: int
    completion_tokens: int
    seconds: float
    cost: float | None = None
    """In the currency of the setting `prices`. None unless every model that was called has a price."""


@dataclass(frozen=True, slots=True)
class PendingCall:
    tool_name: str
    arguments: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Overdue:
    """A source that should have been read again by now."""

    uri: str
    read_at: datetime


@dataclass(frozen=True, slots=True)
class Answer:
    id: str
    session: str
    status: AnswerStatus
    text: str
    claims: tuple[Claim, ...]
    citations: tuple[Citation, ...]
    risk: float
    truncated: bool
    model: str
    steps: tuple[Step, ...]
    usage: Usage
    choices: tuple[str, ...] = ()
    """With the status `clarify`: the question again, made precise for each thing that it may be about."""
    pending: PendingCall | None = None
    """With the status `needs_approval`: the call that waits for a person."""
    overdue: tuple[Overdue, ...] = ()


@dataclass(frozen=True, slots=True)
class Judgement:
    """What the judge makes of a text."""

    supported: bool
    risk: float
    claims: tuple[Claim, ...]
    citations: tuple[Citation, ...]
