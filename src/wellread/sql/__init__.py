"""SQL over tables that were added, and over PostgreSQL."""
