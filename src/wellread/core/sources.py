"""What reading a source turns up, before anything is converted."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, Protocol

SourceKind = Literal["file", "folder", "site", "git", "database"]
Render = Literal["auto", "always", "never"]


@dataclass(frozen=True, slots=True)
class SourceOptions:
    """Which parts of a source to read. Kept with the source, so nothing here may be secret."""

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    max_pages: int | None = None
    max_depth: int | None = None
    topic: str | None = None
    render: Render = "auto"

    @property
    def is_limited(self) -> bool:
        """Whether it may leave out what is within the source's scope."""
        return self.max_pages is not None or self.max_depth is not None


@dataclass(frozen=True, slots=True)
class Visit:
    """What a crawl must remember of a page to ask for it conditionally, and to go on after a 304."""

    etag: str | None = None
    last_modified: str | None = None
    links: tuple[str, ...] = ()
    link_texts: tuple[str, ...] = ()
    """One for each link, kept only when the crawl has a topic."""
    images: tuple[str, ...] = ()
    image_labels: tuple[str, ...] = ()
    label: str | None = None
    canonical: str | None = None
    marks: tuple[str, ...] = ()
    """What kind of page it is, and what it asks of crawlers."""
    digest: str | None = None
    """A hash of the text. With the next two, it lets an unchanged page still be compared with others."""
    headings_digest: str | None = None
    wording_digest: str | None = None


@dataclass(frozen=True, slots=True)
class Resource:
    """The bytes of one file or page. Most hold one document; JSON Lines holds one a row."""

    uri: str
    name: str
    """The last part of the path, unescaped. Its suffix hints at the format."""
    content: bytes
    media_type: str | None = None
    charset: str | None = None
    modified_at: datetime | None = None
    label: str | None = None
    """What the crawl knows it as: an image's alt text and caption, or a page's version and language."""
    visit: Visit = Visit()


@dataclass(frozen=True, slots=True)
class Unchanged:
    """A page that is as it was when last stored."""

    uri: str


@dataclass(frozen=True, slots=True)
class Skipped:
    """Something left out on purpose. Reasons are counted, so they name a kind and not an instance."""

    uri: str
    reason: str


@dataclass(frozen=True, slots=True)
class Failure:
    """Something that should have been read and was not."""

    uri: str
    reason: str


@dataclass(frozen=True, slots=True)
class Gone:
    """A stored page that, asked for by itself, proves to be no longer part of its site."""

    uri: str


Found = Resource | Unchanged | Skipped | Failure | Gone


@dataclass(frozen=True, slots=True)
class Remembered:
    """A page that an earlier reading stored."""

    visit: Visit
    current: bool
    """It needs no request: the reading that this one resumes stored it, or it is not due."""


Recall = Callable[[str], Remembered | None]
"""Looks up a URI. Called only on the thread that iterates the reader."""


class Reader(Protocol):
    """One pass over one source."""

    @property
    def uri(self) -> str:
        """The source's one spelling."""

    @property
    def kind(self) -> SourceKind: ...

    @property
    def expected(self) -> int | None:
        """The best guess so far at how many `Resource` and `Unchanged` items the pass will yield."""

    @property
    def complete(self) -> bool:
        """After the pass: whether whatever it did not yield is really gone, and may be removed."""

    @property
    def notes(self) -> tuple[str, ...]:
        """After the pass: lines for the summary, such as the scope or a limit that was reached."""

    def read(self, recall: Recall) -> Generator[Found, None, None]:
        """Yield everything in the source. Raises `SourceError` if the source as a whole is unreadable."""
