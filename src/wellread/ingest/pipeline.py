"""Adds sources, and indexes a library again. Text and keywords are committed first; vectors follow."""

import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from importlib.util import find_spec

from wellread import convert, crawl
from wellread.convert import ocr
from wellread.core.errors import ClusterError, SourceError, UsageError, install_command
from wellread.core.progress import Notice, Observer
from wellread.core.reports import AddReport, NothingAdded, Tally
from wellread.core.settings import Settings
from wellread.core.sources import Failure, Reader, SourceOptions
from wellread.core.users import OWNER
from wellread.encoders import Embedder
from wellread.ingest.context_lines import LineWriter
from wellread.ingest.crew import Crew, OwnHands
from wellread.ingest.cutting import Cutting
from wellread.ingest.embedding import Embedding
from wellread.ingest.reading import Reading, Workshop
from wellread.ingest.rounds import Round
from wellread.llm import ChatModel, check_model_spec
from wellread.llm.specs import NONE
from wellread.store import context_lines, failures, sources, table_files, uploads, vectors
from wellread.store.catalog import Catalog
from wellread.store.keyword_index import KeywordIndex
from wellread.store.vector_index import VectorIndex


@dataclass(frozen=True, slots=True)
class Request:
    """A source to read. With `groups` as `None` it keeps those that it has."""

    spelling: str
    options: SourceOptions
    groups: Collection[str] | None = None
    round: Round | None = None
    """For a source that the library has, and that is only to be read again."""


@dataclass(frozen=True, slots=True)
class Pipeline:
    catalog: Catalog
    keywords: KeywordIndex
    vector_index: VectorIndex
    embedder: Embedder
    settings: Settings
    observer: Observer
    chat_model: Callable[[], ChatModel | None]

    def add(self, requests: Sequence[Request]) -> AddReport:
        """A source that cannot be read is reported, and stops no other."""
        started, tally = time.perf_counter(), Tally()
        if requests:
            self._check_chat_model()
        read = self.catalog.persist(lambda: self._add(requests, tally))
        report = tally.report(time.perf_counter() - started)
        if read and not any(read):
            raise NothingAdded(report)
        return report

    def ensure(self, spellings: Sequence[str]) -> AddReport:
        """Read only what is absent or unfinished, the latter as it was first asked for."""
        with self.catalog.read() as db:
            known = {spelling: sources.find(db, crawl.source_uri(spelling), OWNER) for spelling in spellings}
            unembedded = vectors.unembedded(db, self.embedder.name, after=0, limit=1)
        requests = [
            Request(spelling, source.options if source else SourceOptions())
            for spelling, source in known.items()
            if source is None or source.reading_since
        ]
        return self.add(requests) if requests or unembedded else AddReport()

    def reindex(self) -> AddReport:
        """Make everything that is derived anew from the stored text, for today's embedder and settings."""
        started = time.perf_counter()
        self._check_chat_model()
        self.embedder.embed_query("")  # leave the old embedder's vectors in use if the new one cannot run
        self._claim_embedder()
        Cutting(self.catalog, self.embedder, self.settings).bring_up_to_date(self.observer)
        with self._at_work(tally := Tally()):
            self.keywords.rebuild()
            table_files.catch_up(self.catalog, afresh=True)
        tally.embedded += self._write_context_lines(None)
        self._drop_unused_vectors()
        self.vector_index.rebuild()
        tally.passages = self.keywords.catch_up()
        return tally.report(time.perf_counter() - started)

    def _add(self, requests: Sequence[Request], tally: Tally) -> list[bool]:
        """Whether each source could be read. Done again, it carries on where it was."""
        tally.begin_again()
        self._claim_embedder()
        distinct = {crawl.source_uri(request.spelling): request for request in requests}
        # A shared index is slow to fill, and other replicas search it meanwhile.
        with self._at_work(tally, self.vector_index.size if self.catalog.is_shared else None) as shop:
            read = [read_source(request, shop) for request in distinct.values()]
            self.keywords.catch_up()
            table_files.catch_up(self.catalog)
        tally.embedded += self._write_context_lines(
            [uri for uri, ok in zip(distinct, read, strict=True) if ok]
        )
        self._drop_unused_vectors()
        self.vector_index.catch_up()
        return read

    @contextmanager
    def _at_work(self, tally: Tally, on_embedded: Callable[[], object] | None = None) -> Iterator[Workshop]:
        """Leaving the block waits until every passage has its vector."""
        cutting = Cutting(self.catalog, self.embedder, self.settings)
        with self._crew() as crew:
            embedding = Embedding(self.catalog, self.embedder.name, crew, self.observer, tally, on_embedded)
            with embedding.running():
                yield Workshop(
                    self.catalog, self.settings, cutting, self.observer, embedding.wake, tally, crew
                )

    def _crew(self) -> AbstractContextManager[Crew]:
        if not self.settings.cluster:
            return nullcontext(OwnHands(self.settings, self.embedder))
        if not find_spec("distributed"):
            raise ClusterError(f"A cluster needs Dask; run {install_command('cluster')}.")
        from wellread.ingest.cluster import cluster_crew

        return cluster_crew(self.settings.cluster, self.settings, self.embedder, self.observer)

    def _check_chat_model(self) -> None:
        """Without loading it, since there may be no line to write."""
        if not self.settings.context_lines:
            return
        if self.settings.model == NONE:
            raise UsageError(
                "Context lines need a chat model, but the model is none; "
                "choose one with --model, or pass --no-context-lines."
            )
        check_model_spec(self.settings.model)

    def _write_context_lines(self, source_uris: Collection[str] | None) -> int:
        """Last, since it is by far the slowest step. Returns how many passages it embedded."""
        if self.settings.context_lines:
            embedded = LineWriter(self.catalog, self.embedder, self.chat_model, self.observer).run(
                source_uris
            )
            self.keywords.catch_up()
            return embedded
        with self.catalog.read() as db:
            lacking = sum(context_lines.waiting(db, source_uris).values())
        if lacking:
            self.observer(
                Notice(f"Passages still to get a context line: {lacking:,}. --context-lines writes them.")
            )
        return 0

    def _claim_embedder(self) -> None:
        with self.catalog.write() as db:
            vectors.use_embedder(db, self.embedder.name)

    def _drop_unused_vectors(self) -> None:
        with self.catalog.write() as db:
            vectors.drop_unused(db)


def read_source(request: Request, shop: Workshop) -> bool:
    """Whether the source could be read at all. What happened is in the tally."""
    try:
        if request.round:
            _read_again(request.spelling, request.round, shop)
        else:
            _read(request, shop)
    except SourceError as error:
        shop.tally.failed.append(failure := Failure(crawl.source_uri(request.spelling), str(error)))
        with shop.catalog.write() as db:
            if source := sources.find(db, failure.uri, OWNER):
                failures.record(db, source.id, [replace(failure, uri=source.uri)], ())
        return False
    return True


def _read(request: Request, shop: Workshop) -> None:
    reader = _reader(request.spelling, request.options, shop.settings, Round())
    with shop.catalog.write() as db:
        known = sources.find(db, reader.uri, OWNER)
        source = sources.start_reading(db, known, reader.uri, reader.kind, request.options)
        if request.groups is not None:  # before any document is stored, so that none is ever exposed
            sources.set_groups(db, source.id, request.groups)
    try:
        Reading(reader, source, shop).run()
    except SourceError:
        with shop.catalog.write() as db:
            sources.abandon_reading(db, source.id, known)
            sources.drop_if_empty(db, source.id)
        raise
    with shop.catalog.write() as db:
        sources.drop_if_empty(db, source.id)


def _read_again(uri: str, round_: Round, shop: Workshop) -> None:
    """The source is not marked as being read, or a question that names it would wait to finish the work."""
    with shop.catalog.read() as db:
        source = sources.find(db, uri, OWNER)
    if source is None:
        raise SourceError(f"{uri} was removed from the library; add it again to keep it.")
    if shop.catalog.is_shared and uploads.place_of(uri) and source.watched and not source.reading_since:
        with shop.catalog.write() as db:  # only another upload changes it, and no replica has its file
            shop.tally.documents["unchanged"] += uploads.confirm(db, source.id)
            sources.finish_reading(db, source, has_changed=False)
        return
    options = source.options
    if round_.lookout:
        options = replace(options, max_pages=None, max_depth=None, topic=round_.lookout.topic)
    reading = Reading(_reader(uri, options, shop.settings, round_), source, shop, round_)
    reading.run()
    if source.kind == "site" and round_.is_whole and options.is_limited:
        beyond = [each.uri for each in reading.unseen() if each.uri not in round_.resting]
        if beyond:
            _read_again(uri, Round(round_.allowance, only=beyond), shop)


def _reader(spelling: str, options: SourceOptions, settings: Settings, round_: Round) -> Reader:
    known = round_.resting if round_.lookout else None
    images = ocr.available(settings) and not round_.lookout
    return crawl.open_reader(
        spelling, options, settings, wants=convert.wants, images=images, only=round_.only, known=known
    )
