"""Finds personal data, and keeps it from those who should not have it."""
