"""The catalog's tables. A change here needs a migration and a new `FORMAT_VERSION`."""

from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Float,
    ForeignKey,
    LargeBinary,
    MetaData,
    Table,
    UniqueConstraint,
    false,
)

from wellread.store.columns import INTEGER, TEXT, Moment

FORMAT_VERSION = 2

# Named constraints can be altered by later migrations.
metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)


def _numbered(name: str, *columns: Column[Any] | UniqueConstraint) -> Table:
    """Ids are never used twice, so a stale index or pin cannot point at a stranger."""
    return Table(name, metadata, Column("id", INTEGER, primary_key=True), *columns, sqlite_autoincrement=True)


def _owner(name: str, table: str, *, key: bool = False, index: bool = True) -> Column[Any]:
    """A row goes when its owner does."""
    return Column(
        name, ForeignKey(f"{table}.id", ondelete="CASCADE"), primary_key=key, nullable=False, index=index
    )


def _timing() -> list[Column[Any]]:
    """What has been seen of how often something changes (see `Timing`), and when it is next due."""
    seen = [
        Column(name, Float, nullable=False, server_default="0") for name in ("quiet", "changes", "changing")
    ]
    return [*seen, Column("pace", Float, nullable=False, server_default="1")]  # times `refresh_days`


properties = Table(
    "properties",
    metadata,
    Column("name", TEXT, primary_key=True),
    Column("value", TEXT, nullable=False),
)

# What was read, and where it came from.

sources = _numbered(
    "sources",
    Column("uri", TEXT, nullable=False, unique=True),
    Column("kind", TEXT, nullable=False),
    Column("options", JSON, nullable=False),
    Column("furniture", JSON, nullable=False),  # hashes of the blocks that repeat across its pages
    Column("added_at", Moment, nullable=False),
    Column("reading_since", Moment),  # set while a reading is unfinished
    Column("read_at", Moment),
    *_timing(),
    Column("called_at", Moment),  # when it was noticed to need a reading, whatever its pace
    Column("signature", TEXT),  # of a folder's listing, as it was last watched
)
source_groups = Table(
    "source_groups",
    metadata,
    _owner("source_id", "sources", key=True, index=False),
    Column("name", TEXT, primary_key=True),
)
resources = _numbered(
    "resources",
    _owner("source_id", "sources", index=False),
    Column("uri", TEXT, nullable=False),
    Column("fingerprint", TEXT),  # of its bytes; set only once all its documents are stored
    Column("conversion", TEXT),
    Column("skipped", TEXT),
    Column("visit", JSON),
    Column("checked_at", Moment, nullable=False),
    *_timing(),
    Column("fills_gap", Boolean, nullable=False, server_default=false()),  # it is beyond the source's limits
    UniqueConstraint("source_id", "uri"),
)
failures = Table(
    "failures",
    metadata,
    _owner("source_id", "sources", key=True, index=False),
    Column("uri", TEXT, primary_key=True),
    Column("reason", TEXT, nullable=False),
    Column("is_given_up", Boolean, nullable=False),
    Column("at", Moment, nullable=False),
)
documents = _numbered(
    "documents",
    Column("uri", TEXT, nullable=False, unique=True),
    Column("record_id", TEXT),
    Column("version_id", INTEGER, index=True),  # the current one; none once it has vanished
    Column("cutting", TEXT),  # how its passages were cut
)
holdings = Table(
    "holdings",
    metadata,
    _owner("source_id", "sources", key=True, index=False),
    _owner("document_id", "documents", key=True),
    Column("resource_id", ForeignKey("resources.id"), index=True),  # none once it has left this source
)
versions = _numbered(
    "versions",
    _owner("document_id", "documents"),
    Column("digest", TEXT, nullable=False),
    Column("title", TEXT, nullable=False),
    Column("format", TEXT, nullable=False),
    Column("language", TEXT),
    Column("dated", Moment),
    Column("first_line", INTEGER),
    Column("fetched_at", Moment, nullable=False),
    Column("markdown", TEXT, nullable=False),  # last, so that reading the rest does not page through it
)
revisions = _numbered(  # what changed at the source, for people to read
    "revisions",
    _owner("document_id", "documents"),
    Column("kind", TEXT, nullable=False),
    Column("title", TEXT, nullable=False),
    Column("sections", JSON, nullable=False),
    Column("at", Moment, nullable=False, index=True),
)

# What the current version of each document holds.

passages = _numbered(
    "passages",
    _owner("document_id", "documents"),
    Column("text_hash", TEXT, nullable=False, index=True),
    Column("span_start", INTEGER, nullable=False),
    Column("span_end", INTEGER, nullable=False),
    Column("lead", INTEGER, nullable=False),
    Column("anchor", TEXT),
    Column("page", INTEGER),
    Column("first_line", INTEGER),
    Column("last_line", INTEGER),
    Column("headings", JSON, nullable=False),
    Column("phrases", JSON, nullable=False),
    Column("context", TEXT, nullable=False),
    Column("context_line", TEXT),  # the chat model's, where the setting asks for one
    Column("text", TEXT, nullable=False),
    Column("markdown", TEXT),  # none where it is the same as the text
)
links = Table(
    "links",
    metadata,
    _owner("passage_id", "passages"),
    Column("target", TEXT, nullable=False),
    Column("label", TEXT, nullable=False),
)
vectors = Table(
    "vectors",
    metadata,
    Column("embedder", TEXT, primary_key=True),
    Column("text_hash", TEXT, primary_key=True),
    Column("vector", LargeBinary, nullable=False),  # little-endian float16
)
data_tables = _numbered(
    "data_tables",
    _owner("document_id", "documents"),
    Column("name", TEXT, nullable=False),
    Column("fields", JSON, nullable=False),
    Column("row_count", INTEGER, nullable=False),
)
data_rows = Table(
    "data_rows",
    metadata,
    _owner("table_id", "data_tables", key=True, index=False),
    Column("position", INTEGER, primary_key=True),
    Column("cells", JSON, nullable=False),
)
changes = _numbered(
    "changes",
    Column("document_id", INTEGER, nullable=False),  # no foreign key: it outlives the document
    Column("kind", TEXT, nullable=False),
    Column("at", Moment, nullable=False),
)

# What was asked, and what came of it.

runs = Table(
    "runs",
    metadata,
    Column("id", TEXT, primary_key=True),
    Column("session", TEXT, nullable=False, index=True),
    Column("user_name", TEXT, nullable=False),
    Column("question", TEXT, nullable=False),
    Column("status", TEXT, nullable=False),  # running, or the answer's
    Column("started_at", Moment, nullable=False, index=True),
    Column("by_agent", Boolean, nullable=False, server_default=false()),
    Column("risk", Float),
    Column("checked_to", INTEGER),  # the last revision that it has met; none if that is not known
)
events = Table(
    "events",
    metadata,
    _owner("run_id", "runs", key=True, index=False),
    Column("position", INTEGER, primary_key=True),
    Column("type", TEXT, nullable=False),
    Column("at", Moment, nullable=False),
    Column("payload", JSON, nullable=False),
)
run_documents = Table(  # whose text is in a run's events
    "run_documents",
    metadata,
    _owner("run_id", "runs", key=True, index=False),
    _owner("document_id", "documents", key=True),
)
citations = Table(
    "citations",
    metadata,
    _owner("run_id", "runs", key=True, index=False),
    Column("n", INTEGER, primary_key=True),
    Column("kind", TEXT, nullable=False),
    Column("uri", TEXT, nullable=False),
    Column("version_id", ForeignKey("versions.id", ondelete="CASCADE"), index=True),
    Column("span_start", INTEGER),
    Column("span_end", INTEGER),
)
stale_answers = Table(
    "stale_answers",
    metadata,
    _owner("run_id", "runs", key=True, index=False),
    Column("claims", JSON, nullable=False),
)
gaps = Table(
    "gaps",
    metadata,
    _owner("run_id", "runs", key=True, index=False),
    Column("question", TEXT, nullable=False),  # as it stands alone
    Column("reason", TEXT, nullable=False),
    Column("tries", INTEGER, nullable=False),
    Column("tried_at", Moment),  # when the sources were last searched for it
    Column("asked_at", Moment, nullable=False),  # last, by anyone
    Column("closed_by", ForeignKey("runs.id", ondelete="SET NULL"), index=True),
)

# What has been learnt.

feedback = _numbered(
    "feedback",
    _owner("run_id", "runs"),
    Column("user_name", TEXT, nullable=False),
    Column("rating", INTEGER, nullable=False),
    Column("comment", TEXT),
    Column("preferred_uri", TEXT),
    Column("at", Moment, nullable=False),
    Column("is_set_aside", Boolean, nullable=False, server_default=false()),  # its lesson was rolled back
)
lessons = _numbered(
    "lessons",
    Column("status", TEXT, nullable=False),
    Column("feedback_to", INTEGER, nullable=False),  # the last rating that it has met
    Column("embedder", TEXT, nullable=False),
    Column("replay", JSON, nullable=False),
    Column("at", Moment, nullable=False),
)
adjustments = Table(  # what one lesson takes from one rating
    "adjustments",
    metadata,
    _owner("lesson_id", "lessons", key=True, index=False),
    _owner("feedback_id", "feedback", key=True),
    Column("vector", LargeBinary, nullable=False),  # of the question; little-endian float16
    Column("votes", JSON, nullable=False),
)
skills = _numbered(
    "skills",
    _owner("run_id", "runs"),
    Column("question", TEXT, nullable=False),
    Column("plan", JSON, nullable=False),
    Column("uses", INTEGER, nullable=False),
)
memories = _numbered(
    "memories",
    Column("user_name", TEXT, nullable=False, index=True),
    Column("kind", TEXT, nullable=False),
    Column("text", TEXT, nullable=False),
    Column("at", Moment, nullable=False),
    Column("about", TEXT, nullable=False, server_default=""),
)

# What the agent has set out to do.

goals = Table(
    "goals",
    metadata,
    Column("id", TEXT, primary_key=True),
    Column("kind", TEXT, nullable=False),
    Column("subject", TEXT, nullable=False),
    Column("key", TEXT, unique=True),  # while one of the agent's own is open, so that it is set only once
    Column("source_id", ForeignKey("sources.id", ondelete="CASCADE"), index=True),
    Column("run_id", ForeignKey("runs.id", ondelete="CASCADE"), index=True),
    Column("set_by_agent", Boolean, nullable=False),
    Column("priority", INTEGER, nullable=False),
    Column("status", TEXT, nullable=False, index=True),
    Column("state", TEXT, nullable=False),
    Column("failures", INTEGER, nullable=False),
    Column("due_at", Moment, nullable=False),
    Column("moved_at", Moment, nullable=False, index=True),
    Column("plan", JSON, nullable=False),
    Column("outcome", TEXT, nullable=False),
    Column("reflection", TEXT, nullable=False),
)
transitions = _numbered(
    "transitions",
    _owner("goal_id", "goals"),
    Column("state", TEXT, nullable=False),
    Column("at", Moment, nullable=False),
    Column("seconds", Float),
    Column("cause", TEXT),
)

# What a shared library needs.

tokens = Table(
    "tokens",
    metadata,
    Column("id", TEXT, primary_key=True),
    Column("digest", TEXT, nullable=False, unique=True),
    Column("user_name", TEXT, nullable=False),
    Column("groups", JSON, nullable=False),
    Column("role", TEXT, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("revoked_at", Moment),
)
alerts = _numbered(
    "alerts",
    Column("kind", TEXT, nullable=False),
    Column("at", Moment, nullable=False),
    Column("value", Float, nullable=False),
    Column("usual", Float, nullable=False),
    Column("is_sent", Boolean, nullable=False),
)
