"""Upkeep: schedules, revisions, gaps, lessons, skills and goals. Tokens and alerts."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from wellread.store.columns import INTEGER, TEXT

revision = "2"
down_revision = "1"


def upgrade() -> None:
    # Columns are added in place. To rebuild a table would delete every row that refers to it.
    for table in ("sources", "resources"):
        for name, default in (("quiet", "0"), ("changes", "0"), ("changing", "0"), ("pace", "1")):
            op.add_column(table, sa.Column(name, sa.Float(), nullable=False, server_default=default))
    op.add_column("sources", sa.Column("called_at", sa.DateTime()))
    op.add_column("sources", sa.Column("signature", TEXT))
    for table, name in (("resources", "fills_gap"), ("runs", "by_agent"), ("feedback", "is_set_aside")):
        op.add_column(table, sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("runs", sa.Column("risk", sa.Float()))
    op.add_column("runs", sa.Column("checked_to", INTEGER))
    op.add_column("memories", sa.Column("about", TEXT, nullable=False, server_default=""))
    _freshness()
    _learning()
    _goals()
    _sharing()
    if op.get_bind().dialect.name == "postgresql":
        _on_postgres()


def _on_postgres() -> None:
    """Its B-trees take no key of more than 2,704 bytes, which a URI or a session's name may have."""
    for statement in (
        "ALTER TABLE sources DROP CONSTRAINT uq_sources_uri, ADD EXCLUDE USING hash (uri WITH =)",
        "ALTER TABLE documents DROP CONSTRAINT uq_documents_uri, ADD EXCLUDE USING hash (uri WITH =)",
        "ALTER TABLE resources DROP CONSTRAINT uq_resources_source_id",
        "CREATE UNIQUE INDEX uq_resources_source_id ON resources (source_id, md5(uri))",
        "CREATE INDEX ix_resources_uri ON resources USING hash (uri)",
        "ALTER TABLE failures DROP CONSTRAINT pk_failures, REPLICA IDENTITY FULL",
        "CREATE UNIQUE INDEX uq_failures_source_id ON failures (source_id, md5(uri))",
        "DROP INDEX ix_runs_session",
        "CREATE INDEX ix_runs_session ON runs USING hash (session)",
        # These two are derived, and in no archive.
        "CREATE TABLE vector_index (embedder text, dimensions int, size bigint, change bigint, at text)",
        "CREATE UNLOGGED TABLE rates (caller text PRIMARY KEY, spent_to float8 NOT NULL)",
    ):
        op.execute(statement)


def _freshness() -> None:
    _table(
        "failures",
        ["source_id", "uri"],
        *_needed(source_id=INTEGER, uri=TEXT, reason=TEXT, is_given_up=sa.Boolean, at=sa.DateTime),
        _owner("failures", "source_id", "sources"),
    )
    _table(
        "revisions",
        None,
        *_needed(document_id=INTEGER, kind=TEXT, title=TEXT, sections=sa.JSON, at=sa.DateTime),
        _owner("revisions", "document_id", "documents"),
        indexed=("document_id", "at"),
    )
    _table(
        "stale_answers",
        ["run_id"],
        *_needed(run_id=TEXT, claims=sa.JSON),
        _owner("stale_answers", "run_id", "runs"),
    )


def _learning() -> None:
    _table(
        "gaps",
        ["run_id"],
        *_needed(run_id=TEXT, question=TEXT, reason=TEXT, tries=INTEGER, asked_at=sa.DateTime),
        sa.Column("tried_at", sa.DateTime()),
        sa.Column("closed_by", TEXT),
        _owner("gaps", "run_id", "runs"),
        _owner("gaps", "closed_by", "runs", "SET NULL"),
        indexed=("closed_by",),
    )
    _table(
        "lessons",
        None,
        *_needed(status=TEXT, feedback_to=INTEGER, embedder=TEXT, replay=sa.JSON, at=sa.DateTime),
    )
    _table(
        "adjustments",
        ["lesson_id", "feedback_id"],
        *_needed(lesson_id=INTEGER, feedback_id=INTEGER, vector=sa.LargeBinary, votes=sa.JSON),
        _owner("adjustments", "lesson_id", "lessons"),
        _owner("adjustments", "feedback_id", "feedback"),
        indexed=("feedback_id",),
    )
    _table(
        "skills",
        None,
        *_needed(run_id=TEXT, question=TEXT, plan=sa.JSON, uses=INTEGER),
        _owner("skills", "run_id", "runs"),
        indexed=("run_id",),
    )


def _goals() -> None:
    op.drop_table("goals")  # nothing ever wrote to the first format's
    _table(
        "goals",
        ["id"],
        *_needed(id=TEXT, kind=TEXT, subject=TEXT, set_by_agent=sa.Boolean, priority=INTEGER),
        *_needed(status=TEXT, state=TEXT, failures=INTEGER, due_at=sa.DateTime, moved_at=sa.DateTime),
        *_needed(plan=sa.JSON, outcome=TEXT, reflection=TEXT),
        sa.Column("key", TEXT),
        sa.Column("source_id", INTEGER),
        sa.Column("run_id", TEXT),
        sa.UniqueConstraint("key", name="uq_goals_key"),
        _owner("goals", "source_id", "sources"),
        _owner("goals", "run_id", "runs"),
        indexed=("source_id", "run_id", "status", "moved_at"),
    )
    _table(
        "transitions",
        None,
        *_needed(goal_id=TEXT, state=TEXT, at=sa.DateTime),
        sa.Column("seconds", sa.Float()),
        sa.Column("cause", TEXT),
        _owner("transitions", "goal_id", "goals"),
        indexed=("goal_id",),
    )


def _sharing() -> None:
    op.create_index("ix_runs_started_at", "runs", ["started_at"])
    _table(
        "tokens",
        ["id"],
        *_needed(id=TEXT, digest=TEXT, user_name=TEXT, groups=sa.JSON, role=TEXT),
        *_needed(created_at=sa.DateTime),
        sa.Column("revoked_at", sa.DateTime()),
        sa.UniqueConstraint("digest", name="uq_tokens_digest"),
    )
    _table(
        "alerts",
        None,
        *_needed(kind=TEXT, at=sa.DateTime, value=sa.Float, usual=sa.Float, is_sent=sa.Boolean),
    )


def _table(name: str, key: list[str] | None, *parts: Any, indexed: tuple[str, ...] = ()) -> None:
    """Without a key, its rows are numbered."""
    number = [] if key else _needed(id=INTEGER)
    primary = sa.PrimaryKeyConstraint(*key or ["id"], name=f"pk_{name}")
    op.create_table(name, *number, *parts, primary, sqlite_autoincrement=not key)
    for column in indexed:
        op.create_index(f"ix_{name}_{column}", name, [column])


def _needed(**types: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name, kind in types.items()]


def _owner(table: str, column: str, owner: str, when_gone: str = "CASCADE") -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [f"{owner}.id"], name=f"fk_{table}_{column}", ondelete=when_gone)
