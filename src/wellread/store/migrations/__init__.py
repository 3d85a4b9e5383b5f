"""Alembic migrations. The id of each revision is the format version that it leads to."""
