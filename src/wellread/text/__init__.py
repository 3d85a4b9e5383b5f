"""Markdown structure, sentences, terms, names and chunking."""
