"""What is the same for all."""

import os

EMBEDDER, DIMENSIONS = "sentence-transformers/all-MiniLM-L6-v2", 384
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
TOP = 5
THREADS = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
CONTEXT_TOKENS, FULL_TOKENS, BRIEF_TOKENS = 4096, 256, 32  # wellread's defaults
