"""The public facade. Its methods are in one file for each kind of work."""

from wellread.library.asking import Asking
from wellread.library.tending import Tending


class Library(Asking, Tending):
    """Everything that has been read, and the means to search it and ask about it.

    Further keyword arguments are settings. Models load when first needed. Several threads may share one
    `Library`, and several processes one home. A library that was embedded with another embedder opens only
    with `check_embedder=False`, which is the way to `reindex` it.
    """
