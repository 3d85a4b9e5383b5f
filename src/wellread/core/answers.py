"""Search hits, evidence and answers. The public ones are printed field for field by `--json`."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

SearchMode = Literal["auto", "keyword", "vector", "hybrid"]
Strategy = Literal["auto", "plain"]
EvidenceKind = Literal["passage", "rows", "web", "tool"]
Verdict = Literal["supported", "unsupported", "contradicted", "unchecked"]
AnswerStatus = Literal["answered", "unknown", "clarify", "needs_approval"]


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

    @property
    def context(self) -> str:
        return " > ".join(part for part in (self.title, self.heading) if part)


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
