"""robots.txt, as RFC 9309 reads it."""

from dataclasses import dataclass

from protego import Protego

from wellread.core.errors import SourceError
from wellread.core.settings import MEGABYTE, Settings
from wellread.crawl.client import Client, TooManyRedirects
from wellread.crawl.limits import too_slow
from wellread.crawl.urls import origin_of
from wellread.net import AGENT, NetError, TooSlow

# The RFC asks crawlers to read at least 500 KiB.
_MAX_BYTES = 8 * MEGABYTE


@dataclass(frozen=True, slots=True)
class Robots:
    rules: Protego

    @property
    def delay(self) -> float:
        return self.rules.crawl_delay(AGENT) or 0.0

    @property
    def sitemaps(self) -> list[str]:
        return list(self.rules.sitemaps)

    def allows(self, url: str) -> bool:
        return self.rules.can_fetch(url, AGENT)


def read_robots(client: Client, url: str, settings: Settings) -> Robots:
    """The rules of a URL's host. A missing file allows everything; one that gives no answer, nothing."""
    robots = Robots(Protego.parse(_text(client, url, settings)))
    if robots.delay > settings.page_seconds:
        raise SourceError(
            f"{origin_of(url)}/robots.txt asks for {robots.delay:g} s between pages, over the limit of "
            f"{settings.page_seconds:g} s; raise the setting page_seconds to crawl that slowly."
        )
    client.http.pace(url).gap = robots.delay
    return robots


def _text(client: Client, url: str, settings: Settings) -> str:
    address = f"{origin_of(url)}/robots.txt"
    try:
        reply = client.get(address, max_bytes=_MAX_BYTES)
    except TooManyRedirects:
        return ""
    except TooSlow:
        raise SourceError(f"Cannot reach {url}: it {too_slow(settings)}, or try later.") from None
    except NetError as error:
        raise SourceError(
            f"Cannot reach {url} ({error}); check the address and that the site is up."
        ) from None
    if reply.is_outage:
        raise SourceError(
            f"{address} answers {reply.status_line}, which forbids crawling for now; try again later."
        )
    return reply.content.decode("utf-8-sig", "replace")
