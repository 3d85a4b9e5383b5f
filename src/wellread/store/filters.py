"""Which documents a search is confined to."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import quote

from sqlalchemy import ColumnElement, exists, func, or_

from wellread.core.errors import UsageError
from wellread.store.schema import documents, holdings, sources, versions

DATED = func.coalesce(versions.c.dated, versions.c.fetched_at)
"""A document that gives no date is as old as the first reading of its present text."""

MOST_PATTERNS = 50  # SQLite limits how deep an expression is
_URI = func.lower(documents.c.uri)


@dataclass(frozen=True, slots=True)
class Filters:
    """A document must pass each that is given, and within one, any of its values."""

    sources: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    since: datetime | None = None
    until: datetime | None = None
    beneath: str | None = None
    """The URI of a document, or of a folder or site."""

    def __post_init__(self) -> None:
        if self.since and self.until and self.since > self.until:
            raise UsageError("No date is both after `since` and before `until`; swap them.")
        if max(len(self.paths), len(self.types)) > MOST_PATTERNS:
            raise UsageError(f"A search takes at most {MOST_PATTERNS} paths or types; join some with `*`.")

    def conditions(self) -> list[ColumnElement[bool]]:
        """On `documents`."""
        on_version = []
        if self.types:
            on_version.append(or_(*map(_of_type, self.types)))
        if self.since:
            on_version.append(DATED >= self.since)  # noqa: SIM300
        if self.until:
            on_version.append(DATED <= self.until)  # noqa: SIM300
        found: list[ColumnElement[bool]] = []
        if on_version:
            found.append(exists().where(versions.c.id == documents.c.version_id, *on_version))
        if self.paths:
            found.append(or_(*map(_at_path, self.paths)))
        if self.sources:
            found.append(held_by(self.sources))
        if self.beneath:
            found.append(at_or_beneath(self.beneath))
        return found


def at_or_beneath(uri: str) -> ColumnElement[bool]:
    """On `documents`."""
    starts = (func.lower(start) for start in (f"{uri}#", f"{uri.rstrip('/')}/"))
    return or_(documents.c.uri == uri, *(func.substr(_URI, 1, func.length(each)) == each for each in starts))


def held_by(source_uris: Collection[str]) -> ColumnElement[bool]:
    """On `documents`."""
    return exists().where(
        holdings.c.document_id == documents.c.id,
        holdings.c.resource_id.is_not(None),
        holdings.c.source_id == sources.c.id,
        sources.c.uri.in_(source_uris),
    )


def _of_type(name: str) -> ColumnElement[bool]:
    """The converter's name, or the file's ending."""
    name = name.lower().lstrip("*.")
    return (versions.c.format == name) | (_at_path(f"*.{name}", folder=False) & _is_its_own(name))


def _is_its_own(ending: str) -> ColumnElement[bool]:
    """A record's id may have any ending."""
    return documents.c.record_id.is_(None) | _URI.contains(f".{ending}#", autoescape=True)


def _at_path(pattern: str, folder: bool = True) -> ColumnElement[bool]:
    """Whole parts of the URI, with `*` for anything."""
    spelled = pattern.removeprefix("./").strip("/")
    matches = []
    for spelling in {spelled, *(quote(case, "/*:") for case in (spelled, spelled.lower(), spelled.title()))}:
        like = spelling.lower().replace("!", "!!").replace("%", "!%").replace("_", "!_").replace("*", "%")
        start = "" if "://" in spelled else "%/"
        matches += [_URI.like(start + like + end, "!") for end in ("", "#%", "?%", *["/%"] * folder)]
    return or_(*matches)
