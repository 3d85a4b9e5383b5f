"""Measures search, answers, checking and rewriting against labels, and drafts labelled questions."""
