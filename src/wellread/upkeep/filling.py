"""The goal of filling a gap: look further in the sources, and ask again."""

import uuid
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta

from wellread.agent.likeness import Likeness
from wellread.core.answers import NOT_BORNE_OUT, Answer
from wellread.core.clock import now
from wellread.core.documents import Document
from wellread.core.errors import NotFound, SourceError
from wellread.core.events import Started
from wellread.core.limits import Allowance
from wellread.core.users import OWNER
from wellread.ingest.rounds import Lookout, Round
from wellread.runner import last_answer
from wellread.search.searcher import Searcher
from wellread.store import gaps, runs, schedule, sources
from wellread.store.filters import Filters
from wellread.store.gaps import Lack
from wellread.store.sources import Source
from wellread.text.chunking import Chunker
from wellread.text.terms import key_terms, terms
from wellread.upkeep import refreshing
from wellread.upkeep.gaps import KEPT, repeats
from wellread.upkeep.work import Means, OutOfAllowance

MOST_SOURCES = 5
PAGES_CHECKED = 30  # of those that a site has already given, for changes and new links
PAGES_EXPLORED = 25  # beyond its limits, the first time; each later try takes as many more
PAGES_KEPT = 3
PASSAGES_JUDGED = 3  # of each new page
WORTH_KEEPING = -2.0  # a reranker logit: a little below that at which a passage may be answered from


def is_time_to_search(lacks: Sequence[Lack]) -> bool:
    """At once when it is asked, then after a day, two days, four and so on."""
    return any(
        each.tried_at is None or now() - each.tried_at >= timedelta(2 ** min(each.asked.tries - 1, 9))
        for each in lacks
    )


@dataclass
class Fill:
    means: Means
    run_id: str
    _lacks: Sequence[Lack] = ()
    _task: Started = field(init=False)
    _before: Answer = field(init=False)
    _sources: Sequence[Source] = ()
    _near: Sequence[str] = ()
    _after: Answer | None = None

    def plan(self) -> list[str]:
        with self.means.catalog.read() as db:
            every = repeats(gaps.listed(db, OWNER, now() - KEPT))
            self._lacks = next((its for its in every if self.run_id in (each.asked.id for each in its)), [])
            trace = runs.trace(db, self._lacks[-1].asked.id, OWNER) if self._lacks else []
        if not (trace and isinstance(first := trace[0], Started)):
            raise NotFound("The question is no longer among the gaps.")
        self._before, fresh = last_answer(trace), uuid.uuid4().hex
        question = self._lacks[-1].asked.question
        self._task = replace(first, id=fresh, session=fresh, question=question, by_agent=True)
        self._task = replace(self._task, strategy="auto", plan=None)
        if not is_time_to_search(self._lacks):
            return ["Ask again, since the library has changed"]
        self._choose_sources()
        web = ", and the web" * bool(self.means.settings.web_search and not self._task.sources)
        return [
            f"Look for new and unread pages in {len(self._sources)} of the sources",
            f"Ask again, of the library{web}",
        ]

    def execute(self, allowance: Allowance) -> str:
        new, troubles = 0, []
        for source in self._sources:
            try:
                new += self._look_in(source, allowance)
            except SourceError as error:
                troubles.append(error)
        self._after = last_answer(self.means.runner.start(self._task, self._task.user or OWNER, None))
        outcome = f"Documents added or updated: {new:,}. Asked again: {self._after.status.replace('_', ' ')}."
        if not self._is_closed:
            with self.means.catalog.write() as db:
                runs.erase(db, self._after.id)
            if troubles:
                raise troubles[0]
            if self._sources and allowance.is_spent:
                raise OutOfAllowance(outcome)
        return outcome

    def reflect(self, allowance: Allowance) -> str:
        closer = self._after if self._is_closed else None
        with self.means.catalog.write() as db:
            asked = [each.asked.id for each in self._lacks]
            gaps.note_try(db, asked, is_time_to_search(self._lacks), closer.id if closer else None)
        if not closer:
            return "The gap is still open."
        from_web = any(each.kind == "web" for each in closer.citations)
        return f"The gap is closed{' from the web' * from_web}, by the answer {closer.id[:8]}."

    @property
    def _is_closed(self) -> bool:
        """To give again the answer that was rated badly closes nothing."""
        after = self._after
        if not after or after.status != "answered" or not after.citations:
            return False
        if any(claim.verdict in NOT_BORNE_OUT for claim in after.claims):
            return False
        was_rated = self._before.status == "answered" and any(
            e.asked.reason == "badly rated" for e in self._lacks
        )
        return not (was_rated and after.citations[0].quote in {each.quote for each in self._before.citations})

    @property
    def _searcher(self) -> Searcher:
        return self.means.searcher(self._task.user or OWNER, Filters(self._task.sources))

    def _choose_sources(self) -> None:
        """Of those that the asker may see, the ones that came nearest to answering."""
        found = self._searcher.search(self._task.question, PAGES_CHECKED, "hybrid")
        self._near = list(dict.fromkeys(item.uri.partition("#")[0] for item in found))
        with self.means.catalog.read() as db:
            allowed = [
                e for e in sources.every(db, self._searcher.user) if e.uri in (self._task.sources or [e.uri])
            ]
            hits = Counter(sources.holders(db, self._near))
        asked_at = (
            self._lacks[-1].asked.asked_at if self._lacks[-1].tried_at is None else now() - timedelta(1)
        )
        worth_it = [
            each
            for each in allowed
            if each.options.is_limited or not each.watched or each.watched.checked_at < asked_at
        ]
        self._sources = sorted(worth_it, key=lambda each: (-hits[each.id], each.kind != "site"))[
            :MOST_SOURCES
        ]

    def _look_in(self, source: Source, allowance: Allowance) -> int:
        with self.means.catalog.read() as db:
            held = [page.uri for page in schedule.pages(db, source.id)]
        checked = list(dict.fromkeys([*(uri for uri in self._near if uri in held), *held]))[:PAGES_CHECKED]
        round_ = Round(allowance, refreshing.resting(self.means, source, checked))
        if source.options.is_limited:
            tries = 1 + max(each.asked.tries for each in self._lacks)
            round_.allowance = Allowance(len(checked) + tries * PAGES_EXPLORED, whole=allowance)
            round_.lookout = Lookout(
                self._task.question, _Wants(self._task.question, self._searcher, round_.allowance)
            )
        report = refreshing.read(self.means, source, round_)
        return report.added + report.updated


@dataclass
class _Wants:
    """So that the user's limit on pages gives way only to those that speak to the question."""

    question: str
    searcher: Searcher
    allowance: Allowance
    kept: int = 0

    def __call__(self, documents: Sequence[Document]) -> bool:
        embedder, reranker = self.searcher.embedder, self.searcher.reranker
        chunker = Chunker(embedder.count_tokens, self.searcher.settings.passage_tokens, 0)
        asked = set(key_terms(self.question))
        texts = [passage.embedded_text for document in documents for passage in chunker.cut(document)]
        best = sorted(texts, key=lambda text: -len(asked.intersection(terms(text))))[:PASSAGES_JUDGED]
        grader = reranker if reranker.suits(self.question, best) else Likeness(embedder)
        if not best or max(grader.score(self.question, best)) < WORTH_KEEPING:
            return False
        self.kept += 1
        if self.kept == PAGES_KEPT:
            self.allowance.pages = 0
        return True
