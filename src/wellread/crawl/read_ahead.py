"""Which pages are asked for before their turn comes, and which wait for an earlier one."""

import re
from collections import deque
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial

from wellread.core.sources import Recall
from wellread.crawl.agenda import Agenda
from wellread.crawl.duplicates import Duplicates
from wellread.crawl.editions import main_edition_of
from wellread.crawl.frontier import Link
from wellread.crawl.scope import Scope
from wellread.crawl.twins import pages_copied_by
from wellread.crawl.urls import without_index
from wellread.crawl.visitor import Outcome, Visitor
from wellread.crawl.workers import Workers

# Enough to keep the connections busy while one slow page is awaited, and few enough to keep memory flat.
READ_AHEAD_PER_CONNECTION = 4
# With a topic, at most this share of the remaining page limit is committed before more links are known.
_SHARE_COMMITTED = 0.25
_DOWNLOAD = re.compile(
    r"\.(?:pdf|docx|pptx|xls[xmb]?|ods|epub|[ct]sv|jsonl?|ipynb|sqlite3?|db|tiff?)(?:$|[?&])", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Turn:
    link: Link
    reply: Future[Outcome] | None = None
    """None while an earlier turn may yet show that this one needs no request."""
    has_waited: bool = False


class ReadAhead:
    def __init__(
        self,
        agenda: Agenda,
        scope: Scope,
        duplicates: Duplicates,
        visitor: Visitor,
        workers: Workers[Outcome],
        recall: Recall,
        *,
        one_at_a_time: bool,
    ) -> None:
        self.turns: deque[Turn] = deque()
        """In the order in which the crawl is to take them."""
        self._agenda = agenda
        self._scope = scope
        self._duplicates = duplicates
        self._visitor = visitor
        self._options = visitor.options
        self._workers = workers
        self._recall = recall
        self._most_ahead = 1 if one_at_a_time else READ_AHEAD_PER_CONNECTION * visitor.settings.connections

    def fill(self, pages_kept: int) -> None:
        most = self._most_ahead
        while self._agenda.figures and len(self.turns) < most:
            self.turns.append(self.request(self._agenda.figures.popleft()))
        if (limit := self._options.max_pages) is not None:
            room = limit - pages_kept
            most = min(most, room, max(1, int(room * _SHARE_COMMITTED)) if self._options.topic else room)
        while self._agenda.pages and len(self.turns) < most:
            if self._markdown_must_wait() or self._download_must_wait():
                break
            link = self._agenda.pages.take_best()
            if main_edition := self.main_edition_of(link.url):
                self.bring_forward(main_edition)
            self._queue(link)

    def bring_forward(self, url: str) -> None:
        if link := self._agenda.pages.take(url):
            self._queue(link)

    def request(self, link: Link) -> Turn:
        return Turn(link, self._workers.submit(partial(self._visitor.visit, link, self._recall(link.url))))

    def may_repeat(self, url: str) -> bool:
        spellings = {
            without_index(page) for page in [url, self.main_edition_of(url) or url, *pages_copied_by(url)]
        }
        return any(map(self._duplicates.has_spelling, spellings)) or any(
            without_index(turn.link.url) in spellings for turn in self.turns
        )

    def main_edition_of(self, url: str) -> str | None:
        """An include pattern is how the user asks for other editions."""
        return None if self._options.include else main_edition_of(url, self._scope.folder)

    def _queue(self, link: Link) -> None:
        self.turns.append(Turn(link) if self.may_repeat(link.url) else self.request(link))

    def _markdown_must_wait(self) -> bool:
        """Any HTML page still on its way may link to the page that the next Markdown file is a copy of."""
        is_markdown = pages_copied_by(self._agenda.pages.best().url)
        return bool(is_markdown) and not all(pages_copied_by(turn.link.url) for turn in self.turns)

    def _download_must_wait(self) -> bool:
        """Files can be a thousand times the size of a page, so only one for each connection is held."""
        if not _DOWNLOAD.search(self._agenda.pages.best().url):
            return False
        held = sum(bool(_DOWNLOAD.search(turn.link.url)) for turn in self.turns)
        return held >= self._visitor.settings.connections
