"""Reading a site: sets a crawl up, and takes it down however it ends."""

from collections import Counter
from collections.abc import Callable, Generator, Set
from contextlib import ExitStack, closing

from wellread.core.errors import SourceError
from wellread.core.settings import Settings
from wellread.core.sources import Failure, Found, Recall, Skipped, SourceKind, SourceOptions
from wellread.crawl.browser import Browser, NoBrowser
from wellread.crawl.client import Client
from wellread.crawl.landing import land
from wellread.crawl.loop import Crawl
from wellread.crawl.private import PrivateHeaders
from wellread.crawl.report import Report
from wellread.crawl.scope import Scope, scope_folder
from wellread.crawl.spelling import source_uri
from wellread.crawl.visitor import Outcome, Visitor
from wellread.crawl.workers import Workers
from wellread.net import Http


class SiteReader:
    """The pages beneath a start URL."""

    kind: SourceKind = "site"

    def __init__(
        self,
        url: str,
        options: SourceOptions,
        settings: Settings,
        *,
        wants: Callable[[str], bool],
        images: bool,
        known: Set[str] | None = None,
    ) -> None:
        self._known = known
        self.uri = source_uri(url)
        self.complete = False
        self._private = PrivateHeaders(url)
        self._options = options
        self._settings = settings
        self._wants = wants
        self._images = images
        self._report = Report()
        self._crawl: Crawl | None = None

    @property
    def expected(self) -> int | None:
        return self._crawl.expected if self._crawl else None

    @property
    def notes(self) -> tuple[str, ...]:
        return self._report.notes

    def read(self, recall: Recall) -> Generator[Found, None, None]:
        self.complete, self._report = False, Report()
        left_out: Counter[str] = Counter()
        with ExitStack() as stack:
            self._crawl = self._set_up(stack, recall)
            for found in self._crawl.run():
                if isinstance(found, Skipped | Failure):
                    left_out[found.reason] += 1
                yield found
        if not self._crawl.pages_kept:
            raise self._nothing_read(left_out)
        self.complete = not self._report.has_gaps

    def visitor(self, stack: ExitStack) -> Visitor:
        settings = self._settings
        browser = stack.enter_context(closing(Browser(settings, self._private)))
        http = stack.enter_context(
            closing(Http(connections=settings.connections, seconds=settings.page_seconds))
        )
        if self._options.render == "always":
            try:
                browser.start()
            except NoBrowser as error:
                raise SourceError(f"--render always needs a browser; {error}.") from None
        client = Client(http, self._private, settings)
        return Visitor(client, browser, self._options, settings, self._wants, self._images)

    def _set_up(self, stack: ExitStack, recall: Recall) -> Crawl:
        visitor, settings = self.visitor(stack), self._settings
        workers = stack.enter_context(closing(Workers[Outcome](settings.connections)))
        landing = land(self.uri, visitor.client, lambda link: visitor.visit(link, recall(link.url)), settings)
        scope = Scope(scope_folder(self.uri, landing.url, landing.page.visit.links), self._options)
        return Crawl(landing, scope, visitor, workers, recall, self._report, self._known)

    def _nothing_read(self, left_out: Counter[str]) -> SourceError:
        if self._report.shells:
            return SourceError(f"Nothing was read from {self.uri}. {self._report.shell_note}")
        causes = (
            ", ".join(f"{count} {reason}" for reason, count in left_out.most_common(3)) or "it lists none"
        )
        return SourceError(
            f"Found no pages to read at {self.uri} ({causes}); check the address and any patterns."
        )
