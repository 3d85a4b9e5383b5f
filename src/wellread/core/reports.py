"""What the library says about itself. `--json` prints these field for field."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from typing import Any

from wellread.core.documents import Column
from wellread.core.errors import SourceError
from wellread.core.goals import State
from wellread.core.sources import Failure, SourceKind


@dataclass(frozen=True, slots=True)
class AddReport:
    """The first four count documents; `passages` those written, and `embedded` those given a vector."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    failed: tuple[Failure, ...] = ()
    skipped: dict[str, int] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    passages: int = 0
    embedded: int = 0
    seconds: float = 0.0


def together(reports: Sequence[AddReport]) -> AddReport:
    sums: dict[str, Any] = {
        name: sum((getattr(each, name) for each in reports), nothing)
        for name, nothing in asdict(AddReport()).items()
        if name != "skipped"
    }
    skipped = sum((Counter(each.skipped) for each in reports), Counter[str]())
    return replace(AddReport(**sums), seconds=round(sums["seconds"], 3), skipped=dict(skipped.most_common()))


class NothingAdded(SourceError):
    """Not one of the sources could be read."""

    def __init__(self, report: AddReport) -> None:
        super().__init__(report)
        self.report = report

    def __str__(self) -> str:
        return " ".join(failure.reason for failure in self.report.failed)


@dataclass(slots=True)
class Tally:
    """An `AddReport` in the making."""

    documents: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)
    failed: list[Failure] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    passages: int = 0
    embedded: int = 0

    def begin_again(self) -> None:
        """What has been stored stays counted, and is about to be met again as unchanged."""
        self.documents["unchanged"] = -self.documents["added"] - self.documents["updated"]
        self.skipped, self.failed = Counter(), []

    def report(self, seconds: float) -> AddReport:
        return AddReport(
            added=self.documents["added"],
            updated=self.documents["updated"],
            unchanged=max(0, self.documents["unchanged"]),
            removed=self.documents["removed"],
            failed=tuple(self.failed),
            skipped=dict(self.skipped.most_common()),
            notes=tuple(self.notes),
            passages=self.passages,
            embedded=self.embedded,
            seconds=round(seconds, 3),
        )


@dataclass(frozen=True, slots=True)
class SourceStatus:
    uri: str
    kind: SourceKind
    groups: tuple[str, ...]
    documents: int
    read_at: datetime | None
    finished: bool
    """False while it is being read, and after a reading that was interrupted."""
    due_at: datetime
    """When `tend` will next look at it, or at some of its pages."""
    failed: tuple[Failure, ...]
    """What could not be read the last time that it was tried."""


@dataclass(frozen=True, slots=True)
class Status:
    sources: tuple[SourceStatus, ...]
    documents: int
    passages: int
    unembedded: int
    """Passages that only keyword search can find so far."""
    state: State


@dataclass(frozen=True, slots=True)
class StoredTable:
    name: str
    columns: tuple[Column, ...]
    rows: int


@dataclass(frozen=True, slots=True)
class StoredDocument:
    uri: str
    title: str
    markdown: str
    fetched_at: datetime
    record_id: str | None
    format: str
    language: str | None
    dated: datetime | None
    version: int
    sources: tuple[str, ...]
    tables: tuple[StoredTable, ...]


@dataclass(frozen=True, slots=True)
class ListedDocument:
    uri: str
    title: str
    format: str
    fetched_at: datetime


@dataclass(frozen=True, slots=True)
class Archived:
    """How many of each an archive holds."""

    sources: int
    documents: int
    passages: int
    answers: int


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    ok: bool
    detail: str
