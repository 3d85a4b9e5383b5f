"""Reads your documentation and answers with cited, checked sentences.

What this module exports is the whole public interface.
"""

from typing import TYPE_CHECKING

from wellread.core.answers import Answer, Citation, Claim, Hit, Hop, Judgement, Overdue, PendingCall, Why
from wellread.core.changes import Change, SectionChange, StaleAnswer, StaleClaim
from wellread.core.errors import (
    ClusterError,
    Forbidden,
    ModelError,
    NotFound,
    SourceError,
    StorageError,
    ToolError,
    UsageError,
    WellreadError,
)
from wellread.core.events import Event, Finished, Started, Wrote
from wellread.core.goals import Goal, Transition
from wellread.core.graphs import Concept, Connection, Topic
from wellread.core.insights import Alert, Run, Stats
from wellread.core.learning import Gap, GapQuestion, Lesson, Memory, Skill
from wellread.core.plans import Plan
from wellread.core.privacy import PiiSpan, Redaction
from wellread.core.progress import Notice, Progress
from wellread.core.reports import AddReport, Archived, Check, Status, StoredDocument
from wellread.core.sessions import Session
from wellread.core.tools import ToolInfo, read_only
from wellread.core.users import Erased, Token, User

if TYPE_CHECKING:
    from wellread.graph.knowledge import KnowledgeGraph
    from wellread.library import Library
else:

    def __getattr__(name: str) -> object:
        """These two bring the database and the indexes with them, so are imported when asked for."""
        if name not in ("Library", "KnowledgeGraph"):
            raise AttributeError(f"module 'wellread' has no attribute {name!r}")
        from wellread.graph.knowledge import KnowledgeGraph
        from wellread.library import Library

        return Library if name == "Library" else KnowledgeGraph


__all__ = [
    "AddReport",
    "Alert",
    "Answer",
    "Archived",
    "Change",
    "Check",
    "Citation",
    "Claim",
    "ClusterError",
    "Concept",
    "Connection",
    "Erased",
    "Event",
    "Finished",
    "Forbidden",
    "Gap",
    "GapQuestion",
    "Goal",
    "Hit",
    "Hop",
    "Judgement",
    "KnowledgeGraph",
    "Lesson",
    "Library",
    "Memory",
    "ModelError",
    "NotFound",
    "Notice",
    "Overdue",
    "PendingCall",
    "PiiSpan",
    "Plan",
    "Progress",
    "Redaction",
    "Run",
    "SectionChange",
    "Session",
    "Skill",
    "SourceError",
    "StaleAnswer",
    "StaleClaim",
    "Started",
    "Stats",
    "Status",
    "StorageError",
    "StoredDocument",
    "Token",
    "ToolError",
    "ToolInfo",
    "Topic",
    "Transition",
    "UsageError",
    "User",
    "WellreadError",
    "Why",
    "Wrote",
    "read_only",
]
