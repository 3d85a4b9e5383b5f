"""The ways in which a request gets no usable reply."""

from wellread.core.errors import WellreadError


class NetError(WellreadError):
    """A request got no usable reply. The message leaves out the URL."""


class TooLarge(NetError):
    """The body, once decompressed, is over the limit."""


class TooSlow(NetError):
    """The reply did not arrive in time."""


class Dropped(NetError):
    """The connection failed in a way that may not happen again."""
