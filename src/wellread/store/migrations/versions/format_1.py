"""The first format."""

import sqlalchemy as sa
from alembic import op

from wellread.store.columns import INTEGER, TEXT

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "changes",
        sa.Column("id", INTEGER, nullable=False),
        sa.Column("document_id", INTEGER, nullable=False),
        sa.Column("kind", TEXT, nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_changes"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "documents",
        sa.Column("id", INTEGER, nullable=False),
        sa.Column("uri", TEXT, nullable=False),
        sa.Column("record_id", TEXT),
        sa.Column("version_id", INTEGER),
        sa.Column("cutting", TEXT),
        sa.PrimaryKeyConstraint("id", name="pk_documents"),
        sa.UniqueConstraint("uri", name="uq_documents_uri"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_documents_version_id", "documents", ["version_id"])
    op.create_table(
        "goals",
        sa.Column("id", INTEGER, nullable=False),
        sa.Column("kind", TEXT, nullable=False),
        sa.Column("subject", sa.JSON(), nullable=False),
        sa.Column("set_by_agent", sa.Boolean(), nullable=False),
        sa.Column("priority", INTEGER, nullable=False),
        sa.Column("state", TEXT, nullable=False),
        sa.Column("due_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_goals"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "memories",
        sa.Column("id", INTEGER, nullable=False),
        sa.Column("user_name", TEXT, nullable=False),
        sa.Column("kind", TEXT, nullable=False),
        sa.Column("text", TEXT, nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_memories"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_memories_user_name", "memories", ["user_name"])
    op.create_table(
        "properties",
        sa.Column("name", TEXT, nullable=False),
        sa.Column("value", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_properties"),
    )
    op.create_table(
        "runs",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("session", TEXT, nullable=False),
        sa.Column("user_name", TEXT, nullable=False),
        sa.Column("question", TEXT, nullable=False),
        sa.Column("status", TEXT, nullable=False),
        sa.Column("started_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_runs"),
    )
    op.create_index("ix_runs_session", "runs", ["session"])
    op.create_table(
        "sources",
        sa.Column("id", INTEGER, nullable=False),
        sa.Column("uri", TEXT, nullable=False),
        sa.Column("kind", TEXT, nullable=False),
        sa.Column("options", sa.JSON(), nullable=False),
        sa.Column("furniture", sa.JSON(), nullable=False),
        sa.Column("added_at", sa.DateTime(), nullable=False),
        sa.Column("reading_since", sa.DateTime()),
        sa.Column("read_at", sa.DateTime()),
        sa.PrimaryKeyConstraint("id", name="pk_sources"),
        sa.UniqueConstraint("uri", name="uq_sources_uri"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "vectors",
        sa.Column("embedder", TEXT, nullable=False),
        sa.Column("text_hash", TEXT, nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("embedder", "text_hash", name="pk_vectors"),
    )
    op.create_table(
        "data_tables",
        sa.Column("id", INTEGER, nullable=False),
        sa.Column("document_id", INTEGER, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("fields", sa.JSON(), nullable=False),
        sa.Column("row_count", INTEGER, nullable=False),
        sa.ForeignKeyConstraint(
            ["document_id"], ["documents.id"], name="fk_data_tables_document_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_data_tables"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_data_tables_document_id", "data_tables", ["document_id"])
    op.create_table(
        "events",
        sa.Column("run_id", TEXT, nullable=False),
        sa.Column("position", INTEGER, nullable=False),
        sa.Column("type", TEXT, nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("payload", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["run_id"], ["runs.id"], name="fk_events_run_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("run_id", "position", name="pk_events"),
    )
    op.create_table(
        "feedback",
        sa.Column("id", INTEGER, nullable=False),
        sa.Column("run_id", TEXT, nullable=False),
        sa.Column("user_name", TEXT, nullable=False),
        sa.Column("rating", INTEGER, nullable=False),
        sa.Column("comment", TEXT),
        sa.Column("preferred_uri", TEXT),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["run_id"], ["runs.id"], name="fk_feedback_run_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_feedback"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_feedback_run_id", "feedback", ["run_id"])
    op.create_table(
        "passages",
        sa.Column("id", INTEGER, nullable=False),
        sa.Column("document_id", INTEGER, nullable=False),
        sa.Column("text_hash", TEXT, nullable=False),
        sa.Column("span_start", INTEGER, nullable=False),
        sa.Column("span_end", INTEGER, nullable=False),
        sa.Column("lead", INTEGER, nullable=False),
        sa.Column("anchor", TEXT),
        sa.Column("page", INTEGER),
        sa.Column("first_line", INTEGER),
        sa.Column("last_line", INTEGER),
        sa.Column("headings", sa.JSON(), nullable=False),
        sa.Column("phrases", sa.JSON(), nullable=False),
        sa.Column("context", TEXT, nullable=False),
        sa.Column("context_line", TEXT),
        sa.Column("text", TEXT, nullable=False),
        sa.Column("markdown", TEXT),
        sa.ForeignKeyConstraint(
            ["document_id"], ["documents.id"], name="fk_passages_document_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_passages"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_passages_document_id", "passages", ["document_id"])
    op.create_index("ix_passages_text_hash", "passages", ["text_hash"])
    op.create_table(
        "resources",
        sa.Column("id", INTEGER, nullable=False),
        sa.Column("source_id", INTEGER, nullable=False),
        sa.Column("uri", TEXT, nullable=False),
        sa.Column("fingerprint", TEXT),
        sa.Column("conversion", TEXT),
        sa.Column("skipped", TEXT),
        sa.Column("visit", sa.JSON()),
        sa.Column("checked_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["source_id"], ["sources.id"], name="fk_resources_source_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_resources"),
        sa.UniqueConstraint("source_id", "uri", name="uq_resources_source_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "run_documents",
        sa.Column("run_id", TEXT, nullable=False),
        sa.Column("document_id", INTEGER, nullable=False),
        sa.ForeignKeyConstraint(
            ["document_id"], ["documents.id"], name="fk_run_documents_document_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["run_id"], ["runs.id"], name="fk_run_documents_run_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("run_id", "document_id", name="pk_run_documents"),
    )
    op.create_index("ix_run_documents_document_id", "run_documents", ["document_id"])
    op.create_table(
        "source_groups",
        sa.Column("source_id", INTEGER, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.ForeignKeyConstraint(
            ["source_id"], ["sources.id"], name="fk_source_groups_source_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("source_id", "name", name="pk_source_groups"),
    )
    op.create_table(
        "versions",
        sa.Column("id", INTEGER, nullable=False),
        sa.Column("document_id", INTEGER, nullable=False),
        sa.Column("digest", TEXT, nullable=False),
        sa.Column("title", TEXT, nullable=False),
        sa.Column("format", TEXT, nullable=False),
        sa.Column("language", TEXT),
        sa.Column("dated", sa.DateTime()),
        sa.Column("first_line", INTEGER),
        sa.Column("fetched_at", sa.DateTime(), nullable=False),
        sa.Column("markdown", TEXT, nullable=False),
        sa.ForeignKeyConstraint(
            ["document_id"], ["documents.id"], name="fk_versions_document_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_versions"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_versions_document_id", "versions", ["document_id"])
    op.create_table(
        "citations",
        sa.Column("run_id", TEXT, nullable=False),
        sa.Column("n", INTEGER, nullable=False),
        sa.Column("kind", TEXT, nullable=False),
        sa.Column("uri", TEXT, nullable=False),
        sa.Column("version_id", INTEGER),
        sa.Column("span_start", INTEGER),
        sa.Column("span_end", INTEGER),
        sa.ForeignKeyConstraint(["run_id"], ["runs.id"], name="fk_citations_run_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["version_id"], ["versions.id"], name="fk_citations_version_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("run_id", "n", name="pk_citations"),
    )
    op.create_index("ix_citations_version_id", "citations", ["version_id"])
    op.create_table(
        "data_rows",
        sa.Column("table_id", INTEGER, nullable=False),
        sa.Column("position", INTEGER, nullable=False),
        sa.Column("cells", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["table_id"], ["data_tables.id"], name="fk_data_rows_table_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("table_id", "position", name="pk_data_rows"),
    )
    op.create_table(
        "holdings",
        sa.Column("source_id", INTEGER, nullable=False),
        sa.Column("document_id", INTEGER, nullable=False),
        sa.Column("resource_id", INTEGER),
        sa.ForeignKeyConstraint(
            ["document_id"], ["documents.id"], name="fk_holdings_document_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["resource_id"], ["resources.id"], name="fk_holdings_resource_id"),
        sa.ForeignKeyConstraint(
            ["source_id"], ["sources.id"], name="fk_holdings_source_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("source_id", "document_id", name="pk_holdings"),
    )
    op.create_index("ix_holdings_document_id", "holdings", ["document_id"])
    op.create_index("ix_holdings_resource_id", "holdings", ["resource_id"])
    op.create_table(
        "links",
        sa.Column("passage_id", INTEGER, nullable=False),
        sa.Column("target", TEXT, nullable=False),
        sa.Column("label", TEXT, nullable=False),
        sa.ForeignKeyConstraint(
            ["passage_id"], ["passages.id"], name="fk_links_passage_id", ondelete="CASCADE"
        ),
    )
    op.create_index("ix_links_passage_id", "links", ["passage_id"])
