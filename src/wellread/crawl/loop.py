"""The crawl itself.

Workers fetch a bounded number of pages ahead, but every decision is taken here, on the reader's thread, in
the order in which pages were asked for. So what is kept never depends on which reply came first.
"""

from collections.abc import Iterator, Set
from dataclasses import replace

from wellread.core.sources import Failure, Found, Recall, Skipped, Unchanged, Visit
from wellread.crawl.agenda import ENDLESS, Agenda
from wellread.crawl.discovery import Discovery
from wellread.crawl.duplicates import Duplicates
from wellread.crawl.frontier import Link
from wellread.crawl.landing import Landing
from wellread.crawl.limits import page_limit_note, too_many_redirects
from wellread.crawl.page import HTML, LISTING, NOFOLLOW, NOINDEX
from wellread.crawl.read_ahead import ReadAhead, Turn
from wellread.crawl.report import Report
from wellread.crawl.scope import Scope
from wellread.crawl.twins import is_list_of_pages
from wellread.crawl.urls import on_site_of, without_index
from wellread.crawl.visitor import DEAD_LINK, Moved, Outcome, Page, Trouble, Visitor
from wellread.crawl.workers import Workers

OUTAGES_IN_A_ROW = 8
_DUPLICATE = "duplicate"


class Crawl:
    def __init__(
        self,
        landing: Landing,
        scope: Scope,
        visitor: Visitor,
        workers: Workers[Outcome],
        recall: Recall,
        report: Report,
        known: Set[str] | None = None,
    ) -> None:
        """Given the `known` pages, it goes through those first, and then asks for one page at a time.

        That is slow, but spends a few requests on the very best links.
        """
        self.pages_kept = 0
        self._figures_kept = 0
        self._landing = landing
        self._scope = scope
        self._visitor = visitor
        self._options = visitor.options
        self._recall = recall
        self._report = report
        self._agenda = Agenda(scope, landing.robots, self._options, visitor.wants, known or frozenset())
        self._duplicates = Duplicates()
        self._ahead = ReadAhead(
            self._agenda, scope, self._duplicates, visitor, workers, recall, one_at_a_time=known is not None
        )
        self._redirects: dict[str, str] = {}
        self._outages = 0
        # Previews and private sites mark every page noindex; to ask for such a site is to ask for all of it.
        self._heeded = {NOINDEX, NOFOLLOW} - set(landing.page.visit.marks)

    @property
    def expected(self) -> int:
        pages = self.pages_kept + len(self._ahead.turns) + len(self._agenda.pages)
        return min(pages, self._options.max_pages or pages) + self._figures_kept + len(self._agenda.figures)

    def run(self) -> Iterator[Found]:
        yield from self._begin()
        while self._outages < OUTAGES_IN_A_ROW:
            self._ahead.fill(self.pages_kept)
            if not self._ahead.turns:
                break
            yield from self._take_turn(self._ahead.turns.popleft())
        yield from self._finish()

    def _begin(self) -> Iterator[Found]:
        start, page, agenda = Link(self._landing.url), self._landing.page, self._agenda
        is_list = is_list_of_pages(start.url)
        agenda.seen.update(self._landing.route)
        if HTML not in page.visit.marks and not is_list:
            self.pages_kept = 1
            yield page.resource or Unchanged(start.url)
            return
        self._report.lines.append(f"Scope: {self._scope.folder}")
        if self._landing.robots.delay:
            self._report.lines.append(
                f"robots.txt asks for {self._landing.robots.delay:g} s between requests."
            )
        discovery = Discovery(
            self._visitor.client, self._landing.robots, self._scope, {start.url, *page.visit.links}
        )
        listings = discovery.listings(*[start.url] * is_list) if self._options.max_depth != 0 else []
        for problem in discovery.problems:
            self._report.add_gap(problem)
        agenda.rank_by(listings)
        yield from agenda.add_links(start, page.visit) if is_list else self._on_page(start, page)
        # Depth is counted in links, and a page that is only listed is no number of links away.
        if is_list or self._options.max_depth is None:
            yield from agenda.add_listed(listings)

    def _take_turn(self, turn: Turn) -> Iterator[Found]:
        link = turn.link
        if self._duplicates.has_spelling(link.url):
            return
        if self._duplicates.has_html_of(link.url):
            yield Skipped(link.url, "copy of a page")
        elif self._duplicates.has_spelling(self._ahead.main_edition_of(link.url) or link.url):
            yield Skipped(link.url, "another version or language")
        elif turn.reply is None:
            self._ahead.turns.appendleft(self._ahead.request(link))
        else:
            yield from self._on_outcome(turn, turn.reply.result())

    def _on_outcome(self, turn: Turn, outcome: Outcome) -> Iterator[Found]:
        link = turn.link
        self._outages = self._outages + 1 if isinstance(outcome, Trouble) and outcome.is_outage else 0
        match outcome:
            case Page() if not turn.has_waited and self._waits_for_canonical(link, outcome.visit):
                self._ahead.turns.append(replace(turn, has_waited=True))
            case Page():
                yield from self._on_page(link, outcome)
            case Moved(target):
                yield from self._on_redirect(link, on_site_of(link.url, target))
            case Trouble():
                yield from self._on_trouble(link, outcome)
            case Skipped(reason=reason) if not (link.guessed and reason == DEAD_LINK):
                yield outcome

    def _waits_for_canonical(self, link: Link, visit: Visit) -> bool:
        """Let the URL that a page names as its own go first, so that it is the one kept."""
        url = visit.canonical
        if not url or not self._scope.contains(url):
            return False
        if without_index(url).rstrip("/") == without_index(link.url).rstrip("/"):
            return False
        if list(self._agenda.add(replace(link, url=url, guessed=True))):
            return False
        self._ahead.bring_forward(url)
        return any(turn.link.url == url for turn in self._ahead.turns)

    def _on_page(self, link: Link, page: Page) -> Iterator[Found]:
        reason = self._reason_to_leave_out(link, page)
        if reason:
            yield Skipped(link.url, reason)
        else:
            self.pages_kept += not link.is_figure
            self._figures_kept += link.is_figure
            yield page.resource or Unchanged(link.url)
            if self._visitor.images:
                yield from self._agenda.add_figures(link, page.visit)
        if NOFOLLOW not in self._heeded.intersection(page.visit.marks):
            yield from self._agenda.add_links(link, page.visit, is_copy=reason == _DUPLICATE)

    def _reason_to_leave_out(self, link: Link, page: Page) -> str | None:
        if not link.is_figure and (not self._scope.includes(link.url) or self._scope.excludes(link.url)):
            return "not included"
        if LISTING in page.visit.marks:
            return "folder listing"
        if NOINDEX in self._heeded.intersection(page.visit.marks):
            return "marked noindex"
        if page.needs_browser:
            self._report.shells.append(link.url)
            self._report.shell_remedy = page.needs_browser
            if page.resource is None:
                self._report.has_gaps |= self._recall(link.url) is not None
                return "needs JavaScript"
        if not link.is_figure and self.pages_kept == self._options.max_pages:
            self._report.has_gaps = True
            return "over the page limit"
        return None if self._duplicates.is_new(link.url, page.visit) else _DUPLICATE

    def _on_redirect(self, link: Link, target: str) -> Iterator[Found]:
        if link.redirects >= self._visitor.settings.max_redirects or self._leads_back(link.url, target):
            yield Failure(link.url, too_many_redirects(self._visitor.settings))
            return
        self._redirects[link.url] = target
        yield from self._agenda.add(replace(link, url=target, redirects=link.redirects + 1))
        self._ahead.bring_forward(target)

    def _leads_back(self, url: str, target: str) -> bool:
        while target != url and target in self._redirects:
            target = self._redirects[target]
        return target == url

    def _on_trouble(self, link: Link, trouble: Trouble) -> Iterator[Found]:
        remembered = self._recall(link.url)
        if trouble.is_refusal and not remembered:
            # Public sites link to their private parts, and object stores answer 403 for a dead link.
            if not link.guessed:
                self._report.refused.append(link.url)
                yield Skipped(link.url, "access refused")
            return
        self._report.has_gaps |= not trouble.is_lasting
        yield Failure(link.url, trouble.reason)
        if remembered:
            yield from self._agenda.add_links(link, remembered.visit)
            if self._visitor.images:
                yield from self._agenda.add_figures(link, remembered.visit)

    def _finish(self) -> Iterator[Skipped]:
        unread = [turn.link for turn in self._ahead.turns]
        unread += [self._agenda.pages.take_best() for _ in range(len(self._agenda.pages))]
        self._ahead.turns.clear()
        if self._outages >= OUTAGES_IN_A_ROW:
            reason = "site stopped answering"
            self._report.add_gap(
                f"The site stopped answering with {len(unread)} pages to go; add it again later."
            )
        else:
            reason = "over the page limit"
            unread = [link for link in unread if not self._ahead.may_repeat(link.url)]
            if unread:
                self._report.add_gap(page_limit_note(self.pages_kept, len(unread)))
        yield from (Skipped(link.url, reason) for link in unread)
        out_of_reach = self._agenda.out_of_reach()
        self._report.endless = [skipped.uri for skipped in out_of_reach if skipped.reason == ENDLESS]
        yield from out_of_reach
