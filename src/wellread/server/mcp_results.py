"""What the MCP tools return. Each is read by a model, so it leaves out what only a trace needs."""

from datetime import datetime

from pydantic import BaseModel, ConfigDict

from wellread.core.answers import AnswerStatus, Claim, Overdue


class Result(BaseModel):
    model_config = ConfigDict(from_attributes=True, use_attribute_docstrings=True)


class Passage(Result):
    uri: str
    record_id: str | None
    title: str
    heading: str
    text: str
    score: float
    """It orders the hits of one search. A high one does not mean that the passage fits."""
    page: int | None
    lines: tuple[int, int] | None


class Found(Result):
    hits: list[Passage]


class Reading(Result):
    uri: str
    title: str
    markdown: str
    start: int
    next_start: int | None
    """Where to go on from, unless the document ends here."""


class Quote(Result):
    n: int
    uri: str
    title: str
    heading: str
    page: int | None
    quote: str


class Answered(Result):
    id: str
    session: str
    status: AnswerStatus
    text: str
    claims: list[Claim]
    citations: list[Quote]
    risk: float
    truncated: bool
    choices: list[str]
    overdue: list[Overdue]


class Judged(Result):
    supported: bool
    risk: float
    claims: list[Claim]
    citations: list[Quote]


class Described(Result):
    tables: str


class Rows(Result):
    uri: str
    markdown: str
    truncated: bool
    """The query has more rows than these."""


class Source(Result):
    uri: str
    kind: str
    documents: int
    read_at: datetime | None


class Sources(Result):
    sources: list[Source]
