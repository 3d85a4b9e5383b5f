"""Asking for some of a site's stored pages again, without a crawl."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack

from wellread.core.errors import SourceError
from wellread.core.sources import Failure, Found, Gone, Recall, Resource, SourceKind, Unchanged
from wellread.crawl.frontier import Link
from wellread.crawl.landing import land
from wellread.crawl.loop import OUTAGES_IN_A_ROW
from wellread.crawl.page import NOINDEX
from wellread.crawl.robots import read_robots
from wellread.crawl.site import SiteReader
from wellread.crawl.visitor import Page, Trouble, Visitor


class Revisit:
    """A page is gone only if the start page shows that the site itself is not."""

    kind: SourceKind = "site"
    complete = False
    notes: tuple[str, ...] = ()

    def __init__(self, site: SiteReader, urls: Sequence[str]) -> None:
        self.uri = site.uri
        self.expected = len(urls)
        self._site = site
        self._urls = urls

    def read(self, recall: Recall) -> Generator[Found, None, None]:
        with ExitStack() as stack:
            visitor, gone = self._site.visitor(stack), []
            for found in self._unless_all_alike(self._visits(visitor, recall)):
                if isinstance(found, Gone):
                    gone.append(found)
                else:
                    yield found
            if gone:
                self._check_is_up(visitor)
            yield from gone

    def _visits(self, visitor: Visitor, recall: Recall) -> Iterator[Found]:
        robots, outages = read_robots(visitor.client, self._urls[0], visitor.settings), 0
        for url in self._urls:
            if (remembered := recall(url)) is None or remembered.current:
                continue
            link = Link(url, 1, label=remembered.visit.label)
            outcome = visitor.visit(link, remembered) if robots.allows(url) else None
            outages = outages + 1 if isinstance(outcome, Trouble) and outcome.is_outage else 0
            match outcome:
                case Trouble(reason) if outages >= OUTAGES_IN_A_ROW:
                    raise SourceError(f"{self.uri} has stopped answering: {url} {reason}.")
                case Trouble(reason):
                    yield Failure(url, reason)
                case Page(resource=None, needs_browser=str(remedy)):
                    yield Failure(url, f"needs JavaScript; {remedy}")
                case Page(visit, resource) if NOINDEX not in set(visit.marks) - set(remembered.visit.marks):
                    yield resource or Unchanged(url)
                case _:
                    yield Gone(url)

    def _unless_all_alike(self, visits: Iterator[Found]) -> Iterator[Found]:
        """A site that is down may answer every address with one notice, so each page waits for the next."""
        held: Resource | None = None
        for found in visits:
            if not isinstance(found, Resource):
                yield found
                continue
            if held and held.visit.digest == found.visit.digest:
                raise SourceError(f"{held.uri} and {found.uri} now give the same page; the site may be down.")
            yield from [held] if held else []
            held = found
        yield from [held] if held else []

    def _check_is_up(self, visitor: Visitor) -> None:
        """A start page that has lost its links is likelier a notice than the site."""
        landing = land(self.uri, visitor.client, lambda link: visitor.visit(link, None), visitor.settings)
        if not landing.page.visit.links:
            raise SourceError(f"{self.uri} no longer links to any page; the site may be down.")
