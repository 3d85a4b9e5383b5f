"""What is the same for all."""

import os

EMBEDDER, DIMENSIONS = "sentence-transformers/all-MiniLM-L6-v2", 384
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
TOP = 5
THREADS = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
CONTEXT_TOKENS, FULL_TOKENS = 4096, 256  # wellread's defaults
BRIEF_TOKENS = 32  # so that a peer whose model rambles is not kept waiting
