"""A crawl's requests: each carries the private headers of its own host, and of no other."""

from collections.abc import Callable, Mapping

from wellread.core.settings import Settings
from wellread.crawl.limits import too_many_redirects
from wellread.crawl.private import PrivateHeaders
from wellread.crawl.urls import absolute
from wellread.net import Http, NetError, Reply


class TooManyRedirects(NetError):
    """A chain of redirects does not end within the limit."""


class Client:
    def __init__(self, http: Http, private: PrivateHeaders, settings: Settings) -> None:
        self.http = http
        self._private = private
        self._settings = settings

    def get(
        self,
        url: str,
        *,
        max_bytes: int,
        headers: Mapping[str, str] | None = None,
        follows: Callable[[str], bool] = lambda target: True,
        wanted: Callable[[Reply], bool] = lambda head: True,
    ) -> Reply:
        """Get a URL, through each redirect that `follows` accepts."""
        for _ in range(self._settings.max_redirects + 1):
            sent = {**(headers or {}), **self._private.for_url(url)}
            reply = self.http.get(url, sent, max_bytes=max_bytes, wanted=wanted)
            target = absolute(url, reply.location) if reply.location else None
            if target is None or not follows(target):
                return reply
            url = target
        raise TooManyRedirects(too_many_redirects(self._settings))
