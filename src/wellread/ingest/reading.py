"""One pass over one source: convert what is new, cut it, store it, and let go of what has gone."""

import hashlib
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, pairwise

from wellread import convert
from wellread.core.documents import Document
from wellread.core.errors import SourceError, Unreadable, Unsupported
from wellread.core.progress import Observer, Progress
from wellread.core.reports import Tally
from wellread.core.settings import MEGABYTE, Settings
from wellread.core.sources import (
    Failure,
    Found,
    Gone,
    Reader,
    Remembered,
    Resource,
    Skipped,
    Unchanged,
    Visit,
)
from wellread.ingest import pruning
from wellread.ingest.crew import Crew, Prepared
from wellread.ingest.cutting import Cutting
from wellread.ingest.furniture import SAMPLE, Furniture
from wellread.ingest.rounds import Lookout, Round
from wellread.store import documents, failures, resources, schedule, sources
from wellread.store.batches import batches
from wellread.store.catalog import Catalog
from wellread.store.documents import Cut
from wellread.store.resources import KnownResource, Unseen
from wellread.store.sources import Source

DOCUMENTS_PER_COMMIT = 50  # of one file with many, such as JSON Lines
RESOURCES_FOR_EACH = 4  # of a crew's threads; the source is read no further ahead than this
MOST_BYTES_IN_HAND = 256 * MEGABYTE


@dataclass(frozen=True, slots=True)
class Workshop:
    """What every reading in one `add` shares."""

    catalog: Catalog
    settings: Settings
    cutting: Cutting
    observer: Observer
    on_stored: Callable[[int], None]
    """Takes the id of the source."""
    tally: Tally
    crew: Crew


@dataclass(frozen=True, slots=True)
class _InHand:
    """A resource that is with the crew."""

    resource: Resource
    fingerprint: str
    known: KnownResource | None
    furniture: frozenset[str]
    prepared: Iterable[Prepared]


class Reading:
    def __init__(self, reader: Reader, source: Source, shop: Workshop, round_: Round | None = None) -> None:
        self._reader = reader
        self._round = round_
        self._before = shop.tally.documents.copy(), len(shop.tally.failed)
        self._source = source
        self._shop = shop
        self._catalog = shop.catalog
        self._tally = shop.tally
        self._conversion = convert.version(shop.settings)
        self._furniture = Furniture(shop.catalog, source, shop.cutting)
        self._present: set[str] = set()
        self._first_skip: str | None = None
        self._has_passed_over = False
        self._in_hand: deque[_InHand] = deque()

    def run(self) -> None:
        done = 0
        self._shop.on_stored(self._source.id)  # an earlier reading may have left it without vectors
        self._tally.passages += self._furniture.resume()
        with closing(self._reader.read(self._recall)) as everything:
            for found in everything:
                self._take(found)
                while self._is_too_far_ahead():
                    self._receive(self._in_hand.popleft())
                done += isinstance(found, Resource | Unchanged)
                self._shop.observer(Progress("Reading", done - len(self._in_hand), self._reader.expected))
        while self._in_hand:
            self._receive(self._in_hand.popleft())
        self._tally.notes += self._reader.notes
        if not (
            self._outcomes or self._failed or self._has_passed_over or (self._round and self._round.only)
        ):
            raise SourceError(self._why_empty())
        self._shop.observer(Progress("Reading", done, done))
        self._finish()

    def unseen(self) -> list[Unseen]:
        """What the source holds, and this reading did not come to."""
        with self._catalog.read() as db:
            return resources.resources_except(db, self._source.id, self._present)

    @property
    def _outcomes(self) -> Counter[str]:
        return self._tally.documents - self._before[0]

    @property
    def _failed(self) -> list[Failure]:
        return self._tally.failed[self._before[1] :]

    def _take(self, found: Found) -> None:
        match found:
            case Skipped(reason=reason):
                self._skip(reason)
                return
            case Failure():
                self._tally.failed.append(found)
            case Gone(uri):
                if known := self._known(uri):
                    self._tally.documents["removed"] += pruning.drop(self._catalog, [known.id])
                self._call_for_crawl()  # it may have moved
            case Unchanged(uri) if self._round and self._round.passed_over(uri):
                self._has_passed_over = True
            case Unchanged(uri):
                if known := self._known(uri):
                    self._confirm(known, known.visit)
            case Resource():
                self._take_resource(found)
        self._present.add(found.uri)

    def _take_resource(self, resource: Resource) -> None:
        fingerprint = _fingerprint(resource)
        known, round_ = self._known(resource.uri), self._round
        if known and self._is_sound(known) and known.fingerprint == fingerprint:
            self._confirm(known, resource.visit)
            return
        lookout = round_.lookout if round_ and not known else None
        if round_ and not (
            round_.may_read(resource.uri) and (not lookout or self._is_wanted(resource, lookout))
        ):
            self._has_passed_over = True
            return
        furniture = self._furniture.known
        prepared = self._shop.crew.prepare(resource, furniture)
        self._in_hand.append(_InHand(resource, fingerprint, known, furniture, prepared))

    def _is_too_far_ahead(self) -> bool:
        is_heavy = sum(len(each.resource.content) for each in self._in_hand) > MOST_BYTES_IN_HAND
        return is_heavy or len(self._in_hand) > RESOURCES_FOR_EACH * self._shop.crew.width

    def _receive(self, job: _InHand) -> None:
        """In the order in which they were found, so that a cluster makes the same library."""
        resource, known = job.resource, job.known
        pages_before, changes_before = self._furniture.pages_seen, self._changes
        try:
            self._store(job)
        except Unsupported as error:
            self._store_nothing(resource, job.fingerprint, str(error))
        except Unreadable as error:  # whatever it gave last time stays
            self._tally.failed.append(Failure(resource.uri, str(error)))
            return
        if known:
            self._note_check(known, resource.visit, has_changed=self._changes > changes_before)
        elif self._round and self._round.lookout:
            with self._catalog.write() as db:
                resources.keep_for_gap(db, self._source.id, resource.uri)
        if pages_before < SAMPLE <= self._furniture.pages_seen:  # early, so that little is embedded twice
            self._tally.passages += self._furniture.learn()

    @property
    def _changes(self) -> int:
        return self._outcomes.total() - self._outcomes["unchanged"]

    def _is_wanted(self, resource: Resource, lookout: Lookout) -> bool:
        try:
            converted = convert.convert(resource, self._shop.settings)
            return lookout.wants([each for each in converted if isinstance(each, Document)])
        except Unreadable:
            return False

    def _note_check(self, known: KnownResource, visit: Visit, has_changed: bool) -> None:
        with self._catalog.write() as db:
            resources.note_check(db, known, has_changed)
        site = "/".join(self._source.uri.split("/")[:3])
        new_links = set(visit.links) - set(known.visit.links)
        if any(link.startswith(site) and not self._known(link) for link in new_links):
            self._call_for_crawl()

    def _call_for_crawl(self) -> None:
        if self._round and self._round.only:
            with self._catalog.write() as db:
                schedule.call_for_reading(db, self._source.id)

    def _store(self, job: _InHand) -> None:
        resource, fingerprint, is_news = job.resource, job.fingerprint, bool(self._source.watched)
        failed, keep = len(self._tally.failed), self._shop.settings.keep_versions
        kept: set[int] = set()
        for group, following in pairwise(chain(batches(self._cuts(job), DOCUMENTS_PER_COMMIT), [[]])):
            with self._catalog.write() as db:
                resource_id = resources.open_resource(db, self._source.id, resource.uri)
                saved = [
                    documents.save(db, cut, self._source.id, resource_id, keep, is_news) for cut in group
                ]
                kept.update(each.id for each in saved)
                # With a bad row in it, a file is not done with: the row may be one that we hold.
                if not following and len(self._tally.failed) == failed:
                    self._tally.documents["removed"] += resources.release(db, resource_id, kept)
                    resources.seal_resource(
                        db, resource_id, fingerprint, self._conversion, resource.visit, None
                    )
            self._tally.documents.update(each.outcome for each in saved)
            self._tally.passages += sum(each.passages for each in saved)
            self._shop.on_stored(self._source.id)

    def _cuts(self, job: _InHand) -> Iterator[Cut]:
        for item in job.prepared:
            if isinstance(item, Failure):
                self._tally.failed.append(item)
                continue
            document, made = (item.document, item) if isinstance(item, Cut) else (item, None)
            self._tally.notes += (f"{job.resource.name}: {note}" for note in document.notes)
            yield self._shop.cutting.cut(self._furniture.strip(document, job.furniture), made)

    def _store_nothing(self, resource: Resource, fingerprint: str, reason: str) -> None:
        """Remember that it holds nothing, since finding that out may have taken OCR."""
        with self._catalog.write() as db:
            resource_id = resources.open_resource(db, self._source.id, resource.uri)
            self._tally.documents["removed"] += resources.release(db, resource_id)
            resources.seal_resource(db, resource_id, fingerprint, self._conversion, resource.visit, reason)
        self._skip(reason)

    def _confirm(self, known: KnownResource, visit: Visit) -> None:
        with self._catalog.write() as db:
            self._tally.documents["unchanged"] += resources.confirm_resource(db, known, visit)
        if known.skipped:
            self._skip(known.skipped)

    def _skip(self, reason: str) -> None:
        self._first_skip = self._first_skip or reason
        self._tally.skipped[reason] += 1

    def _known(self, uri: str) -> KnownResource | None:
        with self._catalog.read() as db:
            return resources.known_resource(db, self._source.id, uri)

    def _is_sound(self, known: KnownResource) -> bool:
        """Whether it was stored whole, by today's converters."""
        return known.fingerprint is not None and known.conversion == self._conversion

    def _recall(self, uri: str) -> Remembered | None:
        known, since = self._known(uri), self._source.reading_since
        if self._round and not self._round.may_read(uri):
            return Remembered(known.visit if known else Visit(), current=True)
        if known is None:
            return None
        if not self._is_sound(known):  # with no validators, it is sent again
            return Remembered(Visit(label=known.visit.label), current=False)
        return Remembered(
            known.visit, current=not self._round and since is not None and known.checked_at >= since
        )

    def _why_empty(self) -> str:
        uri = self._reader.uri
        if self._reader.kind == "file":
            return f"Nothing to read in {uri}: {self._first_skip}. docs/formats.md lists what wellread reads."
        why = f"all that is there was skipped ({self._first_skip})" if self._first_skip else "it is empty"
        return f"Nothing to read in {uri}: {why}. Point wellread at a place that holds documents."

    def _finish(self) -> None:
        is_whole = not self._round or self._round.is_whole
        if is_whole and self._reader.complete:
            removed = pruning.drop_unseen(self._catalog, self._source, self._present, bool(self._round))
            self._tally.documents["removed"] += removed
        self._tally.passages += self._furniture.finish()
        self._tally.passages += self._shop.cutting.bring_up_to_date(self._shop.observer, self._source.id)
        # A site's pages keep their own times. What its crawls are for is to find pages.
        has_changed = self._changes > (self._outcomes["updated"] if self._reader.kind == "site" else 0)
        with self._catalog.write() as db:
            tried = {uri for uri in self._present if not (self._round and self._round.passed_over(uri))}
            failures.record(
                db, self._source.id, self._failed, None if is_whole else {self._source.uri, *tried}
            )
            if is_whole:
                sources.finish_reading(db, self._source, has_changed)


def _fingerprint(resource: Resource) -> str:
    digest = hashlib.sha256(resource.content)
    digest.update(repr((resource.label, resource.media_type, resource.charset)).encode())
    return digest.hexdigest()[:32]
