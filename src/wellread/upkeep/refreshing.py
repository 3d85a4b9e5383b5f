"""The goals of reading sources again, and of trying again what failed."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from wellread.core.clock import DAY, now
from wellread.core.errors import SourceError
from wellread.core.limits import Allowance
from wellread.core.reports import AddReport
from wellread.core.users import OWNER
from wellread.ingest.pipeline import Request
from wellread.ingest.rounds import Round
from wellread.store import failures, schedule, sources
from wellread.store.sources import Source
from wellread.upkeep import pacing
from wellread.upkeep.rechecking import recheck
from wellread.upkeep.work import Means, OutOfAllowance

CRON_SLACK = 1 / 168  # of the usual interval, or a weekly job would always be a moment too early


@dataclass
class Refresh:
    """Of what is due, or if the user asks for it, of everything."""

    means: Means
    source_id: int
    is_thorough: bool = False
    report: AddReport = field(default_factory=AddReport)
    _round: Round = field(default_factory=Round)
    _needs_a_crawl = False

    def plan(self) -> list[str]:
        source, usual, moment = self._source(), self.means.usual, now()
        if self.is_thorough or source.kind != "site":
            return ["Read all of it, and store what has changed"]
        with self.means.catalog.read() as db:
            due_at, pages = sources.due_at(db, source, usual), sources.pages_due_at(db, source, usual)
        due = sorted(
            (uri for uri in pages if pages[uri] <= moment + pacing.EARLY * usual), key=pages.__getitem__
        )
        if due and due_at > moment + CRON_SLACK * usual and not self._needs_a_crawl:
            self._round = Round(only=due)
            return [f"Ask whether the {len(due):,} pages that are due have changed"]
        self._round = Round(resting=resting(self.means, source, due) & pages.keys())
        return [f"Crawl it for new pages, and leave the {len(self._round.resting):,} that are not due"]

    def execute(self, allowance: Allowance) -> str:
        self._round.allowance = allowance
        self.report = read(self.means, self.means.catalog.persist(self._source), self._round)
        if self._round.is_cut_short:
            raise OutOfAllowance(outcome_of(self.report))
        return outcome_of(self.report)

    def reflect(self, allowance: Allowance) -> str:
        checked, undone = recheck(self.means, OWNER, allowance.deadline)
        pacing.set_paces(self.means.catalog, self.means.usual)
        watched = self._source().watched
        said = [f"Earlier answers checked again: {checked:,}. No longer true: {undone:,}."] * bool(checked)
        if watched:
            said.append(f"Its interval is {watched.pace * self.means.usual / DAY:.3g} days.")
        return " ".join(said)

    def _source(self) -> Source:
        with self.means.catalog.read() as db:
            found = [each for each in sources.every(db, OWNER) if each.id == self.source_id]
        if not found:
            raise SourceError("The source was removed from the library; add it again to keep it.")
        return found[0]


class Retry(Refresh):
    _needs_a_crawl = True  # nothing else finds a page that has never been read

    def plan(self) -> list[str]:
        with self.means.catalog.read() as db:
            failed = failures.of(db, self.source_id)
        return [f"Try again what failed ({len(failed):,})", *super().plan()]

    def execute(self, allowance: Allowance) -> str:
        outcome = super().execute(allowance)
        if self.report.failed:
            first = self.report.failed[0]
            raise SourceError(f"{outcome} The first is {first.uri}: {first.reason}")
        return outcome


def resting(means: Means, source: Source, wanted: Sequence[str]) -> set[str]:
    """All of a site's pages but these and its first, which shows whether the site is there at all."""
    with means.catalog.read() as db:
        pages = schedule.pages(db, source.id) if source.kind == "site" else []
    return {page.uri for page in pages[1:]}.difference(wanted)


def read(means: Means, source: Source, round_: Round) -> AddReport:
    return means.pipeline.add([Request(source.uri, source.options, round=round_)])


def outcome_of(report: AddReport) -> str:
    counts = {name: getattr(report, name) for name in ("added", "updated", "removed", "unchanged")}
    documents = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count) or "none read"
    return f"Documents: {documents}." + f" Failed: {len(report.failed):,}." * bool(report.failed)
