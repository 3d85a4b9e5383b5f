"""Writes blog posts, tutorials, reports and summaries."""
