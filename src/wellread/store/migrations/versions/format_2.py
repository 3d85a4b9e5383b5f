"""Upkeep: schedules, revisions, gaps, lessons, skills and goals. Tokens and alerts."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    # Columns are added in place. To rebuild a table would delete every row that refers to it.
    for table in ("sources", "resources"):
        for name, default in (("quiet", "0"), ("changes", "0"), ("changing", "0"), ("pace", "1")):
            op.add_column(table, sa.Column(name, sa.Float(), nullable=False, server_default=default))
    op.add_column("sources", sa.Column("called_at", sa.DateTime()))
    op.add_column("sources", sa.Column("signature", sa.Text()))
    for table, name in (("resources", "fills_gap"), ("runs", "by_agent"), ("feedback", "is_set_aside")):
        op.add_column(table, sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("runs", sa.Column("risk", sa.Float()))
    op.add_column("runs", sa.Column("checked_to", sa.Integer()))
    op.add_column("memories", sa.Column("about", sa.Text(), nullable=False, server_default=""))
    _freshness()
    _learning()
    _goals()
    _sharing()


def _freshness() -> None:
    _table(
        "failures",
        ["source_id", "uri"],
        *_needed(source_id=sa.Integer, uri=sa.Text, reason=sa.Text, is_given_up=sa.Boolean, at=sa.DateTime),
        _owner("failures", "source_id", "sources"),
    )
    _table(
        "revisions",
        None,
        *_needed(document_id=sa.Integer, kind=sa.Text, title=sa.Text, sections=sa.JSON, at=sa.DateTime),
        _owner("revisions", "document_id", "documents"),
        indexed=("document_id", "at"),
    )
    _table(
        "stale_answers",
        ["run_id"],
        *_needed(run_id=sa.Text, claims=sa.JSON),
        _owner("stale_answers", "run_id", "runs"),
    )


def _learning() -> None:
    _table(
        "gaps",
        ["run_id"],
        *_needed(run_id=sa.Text, question=sa.Text, reason=sa.Text, tries=sa.Integer, asked_at=sa.DateTime),
        sa.Column("tried_at", sa.DateTime()),
        sa.Column("closed_by", sa.Text()),
        _owner("gaps", "run_id", "runs"),
        _owner("gaps", "closed_by", "runs", "SET NULL"),
        indexed=("closed_by",),
    )
    _table(
        "lessons",
        None,
        *_needed(status=sa.Text, feedback_to=sa.Integer, embedder=sa.Text, replay=sa.JSON, at=sa.DateTime),
    )
    _table(
        "adjustments",
        ["lesson_id", "feedback_id"],
        *_needed(lesson_id=sa.Integer, feedback_id=sa.Integer, vector=sa.LargeBinary, votes=sa.JSON),
        _owner("adjustments", "lesson_id", "lessons"),
        _owner("adjustments", "feedback_id", "feedback"),
        indexed=("feedback_id",),
    )
    _table(
        "skills",
        None,
        *_needed(run_id=sa.Text, question=sa.Text, plan=sa.JSON, uses=sa.Integer),
        _owner("skills", "run_id", "runs"),
        indexed=("run_id",),
    )


def _goals() -> None:
    op.drop_table("goals")  # nothing ever wrote to the first format's
    _table(
        "goals",
        ["id"],
        *_needed(id=sa.Text, kind=sa.Text, subject=sa.Text, set_by_agent=sa.Boolean, priority=sa.Integer),
        *_needed(
            status=sa.Text, state=sa.Text, failures=sa.Integer, due_at=sa.DateTime, moved_at=sa.DateTime
        ),
        *_needed(plan=sa.JSON, outcome=sa.Text, reflection=sa.Text),
        sa.Column("key", sa.Text()),
        sa.Column("source_id", sa.Integer()),
        sa.Column("run_id", sa.Text()),
        sa.UniqueConstraint("key", name="uq_goals_key"),
        _owner("goals", "source_id", "sources"),
        _owner("goals", "run_id", "runs"),
        indexed=("source_id", "run_id", "status", "moved_at"),
    )
    _table(
        "transitions",
        None,
        *_needed(goal_id=sa.Text, state=sa.Text, at=sa.DateTime),
        sa.Column("seconds", sa.Float()),
        sa.Column("cause", sa.Text()),
        _owner("transitions", "goal_id", "goals"),
        indexed=("goal_id",),
    )


def _sharing() -> None:
    op.create_index("ix_runs_started_at", "runs", ["started_at"])
    _table(
        "tokens",
        ["id"],
        *_needed(id=sa.Text, digest=sa.Text, user_name=sa.Text, groups=sa.JSON, role=sa.Text),
        *_needed(created_at=sa.DateTime),
        sa.Column("revoked_at", sa.DateTime()),
        sa.UniqueConstraint("digest", name="uq_tokens_digest"),
    )
    _table(
        "alerts",
        None,
        *_needed(kind=sa.Text, at=sa.DateTime, value=sa.Float, usual=sa.Float, is_sent=sa.Boolean),
    )


def _table(name: str, key: list[str] | None, *parts: Any, indexed: tuple[str, ...] = ()) -> None:
    """Without a key, its rows are numbered."""
    number = [] if key else _needed(id=sa.Integer)
    primary = sa.PrimaryKeyConstraint(*key or ["id"], name=f"pk_{name}")
    op.create_table(name, *number, *parts, primary, sqlite_autoincrement=not key)
    for column in indexed:
        op.create_index(f"ix_{name}_{column}", name, [column])


def _needed(**types: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind(), nullable=False) for name, kind in types.items()]


def _owner(table: str, column: str, owner: str, when_gone: str = "CASCADE") -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [f"{owner}.id"], name=f"fk_{table}_{column}", ondelete=when_gone)
