"""The catalog in PostgreSQL, which many replicas share. Importing any of it needs the extra `postgres`."""
