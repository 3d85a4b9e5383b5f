"""The public facade. Its methods are in one file for each kind of work."""

from wellread.library.asking import Asking
from wellread.library.insights import Insights
from wellread.library.keeping import Keeping
from wellread.library.private import Private
from wellread.library.sharing import Sharing
from wellread.library.tending import Tending


class Library(Asking, Keeping, Tending, Sharing, Insights, Private):
    """Everything that has been read, and the means to search it and ask about it.

    Further keyword arguments are settings. Models load when first needed. Several threads may share one
    `Library`, and several processes one home. A library that was embedded with another embedder opens only
    with `check_embedder=False`, which is the way to `reindex` it.
    """
