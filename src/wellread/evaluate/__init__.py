"""Measures search against labelled questions, and drafts such questions."""
