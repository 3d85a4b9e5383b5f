"""Races wellread against other RAG stacks, on the same data and models. README.md has the method."""
