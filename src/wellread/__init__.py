"""Reads your documentation and answers with cited, checked sentences."""
