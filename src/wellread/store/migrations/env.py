"""Runs migrations inside the transaction that the catalog has opened."""

from alembic import context

given = context.config.attributes
context.configure(connection=given["connection"], version_table_schema=given["schema"], render_as_batch=True)
context.run_migrations()
