"""What callers send. An unknown field is refused, so that a misspelt one is never silently ignored."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from wellread.core.answers import SearchMode, Strategy
from wellread.core.arguments import LONGEST_QUERY
from wellread.core.pieces import FEWEST_WORDS, MOST_WORDS, PieceKind

MOST_HITS, LONGEST_CHECKED = 100, 50_000

# JSON's 2.0 is 2.
_WHOLE = BeforeValidator(lambda n: int(n) if isinstance(n, float) and n.is_integer() else n)

Text = Annotated[str, Field(min_length=1, max_length=LONGEST_QUERY)]
Name = Annotated[str, Field(min_length=1, max_length=200)]
Address = Annotated[str, Field(min_length=1, max_length=4000)]
Addresses = Annotated[list[Address], Field(max_length=50)]
Names = Annotated[list[Name], Field(max_length=50)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, use_attribute_docstrings=True)


class Question(Body):
    question: Text
    session: Name | None = None
    """An earlier answer's, to follow on from it."""
    strategy: Strategy = "auto"
    brief: bool = False
    sources: Addresses = []
    """The URIs of those to answer from. None is added."""
    tools: Names = []
    """These narrow what the asker's role allows."""
    stream: bool = False


class Search(Body):
    query: Text
    k: Annotated[int, Field(ge=1, le=MOST_HITS), _WHOLE] = 5
    mode: SearchMode = "auto"
    sources: Addresses = []
    paths: Names = []
    types: Names = []
    since: Name | None = None
    until: Name | None = None


class Draft(Body):
    text: Annotated[str, Field(min_length=1, max_length=LONGEST_CHECKED)]
    evidence: list[str] | None = None
    """Without it, the library is searched."""
    question: Text | None = None


class Rating(Body):
    rating: Annotated[int, Field(ge=1, le=5), _WHOLE]
    comment: Annotated[str, Field(max_length=LONGEST_QUERY)] | None = None
    prefer: Address | None = None


class Review(Body):
    approve: bool


class Note(Body):
    text: Text


class NewSource(Body):
    location: Address
    groups: Names | None = None
    """Without them, a source keeps those that it has."""
    max_pages: Annotated[int, Field(ge=1, le=10**9), _WHOLE] | None = None


class Refresh(Body):
    sources: Addresses = []
    """Without any, all of them."""


class Commission(Body):
    topic: Text
    kind: PieceKind = "blog"
    words: Annotated[int, Field(ge=FEWEST_WORDS, le=MOST_WORDS), _WHOLE] | None = None
    audience: Annotated[str, Field(max_length=200)] = ""
    tone: Annotated[str, Field(max_length=200)] = ""
