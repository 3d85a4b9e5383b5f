"""Reads your documentation and answers with cited, checked sentences.

What this module exports is the whole public interface.
"""

from typing import TYPE_CHECKING

from wellread.core.answers import Answer, Citation, Claim, Hit
from wellread.core.errors import ModelError, NotFound, SourceError, StorageError, UsageError, WellreadError
from wellread.core.events import Event, Finished, Started, Wrote
from wellread.core.progress import Notice, Progress
from wellread.core.reports import AddReport, Check, Status, StoredDocument
from wellread.core.users import User

if TYPE_CHECKING:
    from wellread.library import Library
else:

    def __getattr__(name: str) -> object:
        """`Library` brings the database and the indexes with it, so it is imported when asked for."""
        if name != "Library":
            raise AttributeError(f"module 'wellread' has no attribute {name!r}")
        from wellread.library import Library

        return Library


__all__ = [
    "AddReport",
    "Answer",
    "Check",
    "Citation",
    "Claim",
    "Event",
    "Finished",
    "Hit",
    "Library",
    "ModelError",
    "NotFound",
    "Notice",
    "Progress",
    "SourceError",
    "Started",
    "Status",
    "StorageError",
    "StoredDocument",
    "UsageError",
    "User",
    "WellreadError",
    "Wrote",
]
