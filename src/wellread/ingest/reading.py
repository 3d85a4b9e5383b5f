"""One pass over one source: convert what is new, cut it, store it, and let go of what has gone."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, pairwise

from wellread import convert
from wellread.core.documents import Document
from wellread.core.errors import SourceError, Unreadable, Unsupported
from wellread.core.progress import Observer, Progress
from wellread.core.reports import Tally
from wellread.core.settings import Settings
from wellread.core.sources import Failure, Found, Reader, Remembered, Resource, Skipped, Unchanged, Visit
from wellread.ingest.cutting import Cutting
from wellread.ingest.furniture import SAMPLE, Furniture
from wellread.store import documents, sources
from wellread.store.batches import batches
from wellread.store.catalog import Catalog
from wellread.store.sources import KnownResource, Source

DOCUMENTS_PER_COMMIT = 50  # of one file with many, such as JSON Lines


@dataclass(frozen=True, slots=True)
class Workshop:
    """What every reading in one `add` shares."""

    catalog: Catalog
    settings: Settings
    cutting: Cutting
    observer: Observer
    on_stored: Callable[[], None]
    tally: Tally


class Reading:
    def __init__(self, reader: Reader, source: Source, shop: Workshop) -> None:
        self._reader = reader
        self._source = source
        self._shop = shop
        self._catalog = shop.catalog
        self._tally = shop.tally
        self._conversion = convert.version(shop.settings)
        self._furniture = Furniture(shop.catalog, source, shop.cutting)
        self._present: set[str] = set()
        self._first_skip: str | None = None

    def run(self) -> None:
        done, before = 0, self._tally.documents.total() + len(self._tally.failed)
        with closing(self._reader.read(self._recall)) as everything:
            for found in everything:
                self._take(found)
                done += isinstance(found, Resource | Unchanged)
                self._shop.observer(Progress("Reading", done, self._reader.expected))
        self._tally.notes += self._reader.notes
        if self._tally.documents.total() + len(self._tally.failed) == before:
            raise SourceError(self._why_empty())
        self._shop.observer(Progress("Reading", done, done))
        self._finish()

    def _take(self, found: Found) -> None:
        match found:
            case Skipped(reason=reason):
                self._skip(reason)
                return
            case Failure():
                self._tally.failed.append(found)
            case Unchanged(uri):
                if known := self._known(uri):
                    self._confirm(known, known.visit)
            case Resource():
                self._take_resource(found)
        self._present.add(found.uri)

    def _take_resource(self, resource: Resource) -> None:
        fingerprint = _fingerprint(resource)
        known = self._known(resource.uri)
        if known and self._is_sound(known) and known.fingerprint == fingerprint:
            self._confirm(known, resource.visit)
            return
        pages_before = self._furniture.pages_seen
        try:
            self._store(resource, fingerprint)
        except Unsupported as error:
            self._store_nothing(resource, fingerprint, str(error))
        except Unreadable as error:  # whatever it gave last time stays
            self._tally.failed.append(Failure(resource.uri, str(error)))
        if pages_before < SAMPLE <= self._furniture.pages_seen:  # early, so that little is embedded twice
            self._tally.passages += self._furniture.learn()

    def _store(self, resource: Resource, fingerprint: str) -> None:
        failures = len(self._tally.failed)
        kept: set[int] = set()
        groups = batches(map(self._shop.cutting.cut, self._documents(resource)), DOCUMENTS_PER_COMMIT)
        for group, following in pairwise(chain(groups, [[]])):
            with self._catalog.write() as db:
                resource_id = sources.open_resource(db, self._source.id, resource.uri)
                for cut in group:
                    saved = documents.save(
                        db, cut, self._source.id, resource_id, self._shop.settings.keep_versions
                    )
                    kept.add(saved.id)
                    self._tally.documents[saved.outcome] += 1
                    self._tally.passages += saved.passages
                # With a bad row in it, a file is not done with: the row may be one that we hold.
                if not following and len(self._tally.failed) == failures:
                    self._tally.documents["removed"] += sources.release(db, resource_id, kept)
                    sources.seal_resource(
                        db, resource_id, fingerprint, self._conversion, resource.visit, None
                    )
            self._shop.on_stored()

    def _documents(self, resource: Resource) -> Iterator[Document]:
        for item in convert.convert(resource, self._shop.settings):
            if isinstance(item, Failure):
                self._tally.failed.append(item)
            else:
                self._tally.notes += (f"{resource.name}: {note}" for note in item.notes)
                yield self._furniture.strip(item)

    def _store_nothing(self, resource: Resource, fingerprint: str, reason: str) -> None:
        """Remember that it holds nothing, since finding that out may have taken OCR."""
        with self._catalog.write() as db:
            resource_id = sources.open_resource(db, self._source.id, resource.uri)
            self._tally.documents["removed"] += sources.release(db, resource_id)
            sources.seal_resource(db, resource_id, fingerprint, self._conversion, resource.visit, reason)
        self._skip(reason)

    def _confirm(self, known: KnownResource, visit: Visit) -> None:
        with self._catalog.write() as db:
            self._tally.documents["unchanged"] += sources.confirm_resource(db, known.id, visit)
        if known.skipped:
            self._skip(known.skipped)

    def _skip(self, reason: str) -> None:
        self._first_skip = self._first_skip or reason
        self._tally.skipped[reason] += 1

    def _known(self, uri: str) -> KnownResource | None:
        with self._catalog.read() as db:
            return sources.known_resource(db, self._source.id, uri)

    def _is_sound(self, known: KnownResource) -> bool:
        """Whether it was stored whole, by today's converters."""
        return known.fingerprint is not None and known.conversion == self._conversion

    def _recall(self, uri: str) -> Remembered | None:
        known, since = self._known(uri), self._source.reading_since
        if known is None:
            return None
        if not self._is_sound(known):  # with no validators, it is sent again
            return Remembered(Visit(), current=False)
        return Remembered(known.visit, current=since is not None and known.checked_at >= since)

    def _why_empty(self) -> str:
        uri = self._reader.uri
        if self._reader.kind == "file":
            return f"Nothing to read in {uri}: {self._first_skip}. docs/formats.md lists what wellread reads."
        why = f"all that is there was skipped ({self._first_skip})" if self._first_skip else "it is empty"
        return f"Nothing to read in {uri}: {why}. Point wellread at a place that holds documents."

    def _finish(self) -> None:
        if self._reader.complete:
            with self._catalog.read() as db:
                gone = sources.resources_except(db, self._source.id, self._present)
            for batch in batches(gone, DOCUMENTS_PER_COMMIT):
                with self._catalog.write() as db:
                    self._tally.documents["removed"] += sources.drop_resources(db, batch)
        if self._furniture.pages_seen:
            self._tally.passages += self._furniture.learn()
        self._tally.passages += self._shop.cutting.bring_up_to_date(self._shop.observer, self._source.id)
        with self._catalog.write() as db:
            sources.finish_reading(db, self._source.id)


def _fingerprint(resource: Resource) -> str:
    digest = hashlib.sha256(resource.content)
    digest.update(repr((resource.label, resource.media_type, resource.charset)).encode())
    return digest.hexdigest()[:32]
