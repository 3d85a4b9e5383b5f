"""What a library holds: adding to it, and looking into it."""

from collections.abc import Iterable
from datetime import date

from wellread import crawl, lifecycle, postgres
from wellread.core.answers import Hit, SearchMode
from wellread.core.arguments import Location, at_least, moment, one_of, query_text, strings
from wellread.core.errors import NotFound, UsageError
from wellread.core.progress import Notice
from wellread.core.reports import AddReport, Status, StoredDocument
from wellread.core.sources import Render, SourceOptions
from wellread.core.users import OWNER, User
from wellread.graph.knowledge import KnowledgeGraph
from wellread.graph.survey import survey
from wellread.ingest.pipeline import Request
from wellread.library.parts import Parts
from wellread.store import access, documents, nodes, passages, removal, sources, table_files, vectors
from wellread.store.filters import Filters


class Holding(Parts):
    def add(
        self,
        *locations: Location | Iterable[Location],
        groups: str | Iterable[str] | None = None,
        include: str | Iterable[str] = (),
        exclude: str | Iterable[str] = (),
        max_pages: int | None = None,
        max_depth: int | None = None,
        topic: str | None = None,
        render: Render = "auto",
    ) -> AddReport:
        """Read files, folders, sites, git repositories or databases, or bring them up to date.

        What fails is listed in the report, and stops nothing else; if no source at all can be read,
        that is a `SourceError`. Without `groups`, a source keeps those that it has.
        """
        spellings = [spelling for location in locations for spelling in strings("source", location)]
        if not spellings:
            raise UsageError("There is nothing to add; name a file, a folder or a URL.")
        at_least("max_pages", max_pages, 1)
        at_least("max_depth", max_depth, 0)
        one_of("render mode", render, Render)
        patterns = strings("pattern", include), strings("pattern", exclude)
        options = SourceOptions(*patterns, max_pages, max_depth, topic and query_text(topic), render)
        names = None if groups is None else strings("group", groups)
        self._refuse_other_embedder()
        return self._pipeline.add([Request(spelling, options, names) for spelling in spellings])

    def ensure(self, *locations: Location) -> AddReport:
        """Add the sources that are absent and finish those that were interrupted. Leave the others alone."""
        self._refuse_other_embedder()
        return self._pipeline.ensure(strings("source", locations))

    def remove(self, location: Location, *, lift_groups: bool = False) -> int:
        """Erase a source, with the versions of its documents and the answers that quote them.

        Returns how many documents went. One that another source also holds stays; if more users would
        then see it, nothing is removed without `lift_groups`.
        """
        [source] = self._find_sources(strings("source", location), OWNER)
        with self._catalog.write() as db:
            outsiders = [] if lift_groups else access.outsiders(db, source.id)
            seen = {each: access.visible(db, each) for each in outsiders}
            removed, staying = removal.purge_source(db, source.id)
            if any(access.visible(db, each) - before for each, before in seen.items()):
                raise UsageError(
                    f"Another source also holds documents of {source.uri}, which would lose its groups. "
                    "Remove that source first, or open them up with `wellread remove --lift-groups`."
                )
            vectors.drop_unused(db)
        postgres.keep_url(source.uri, None, self.home)
        self._catalog.scrub()
        self._keywords.rebuild()  # only a rebuild takes their words out of its dictionary
        self._vectors.shed()
        table_files.catch_up(self._catalog)
        if staying:
            self._observer(
                Notice(f"{staying:,} of its documents stay, held by other sources and under their groups.")
            )
        return removed

    def reindex(self) -> AddReport:
        """Rebuild the indexes from the stored text, for the present embedder and passage size."""
        return self._pipeline.reindex()

    def search(
        self,
        query: str,
        *,
        k: int = 5,
        mode: SearchMode = "auto",
        sources: Location | Iterable[Location] = (),
        paths: str | Iterable[str] = (),
        types: str | Iterable[str] = (),
        since: date | str | None = None,
        until: date | str | None = None,
        user: User = OWNER,
    ) -> list[Hit]:
        """The best passages that pass the filters. `auto` is `hybrid` with reranking and graph hops."""
        at_least("k", k, 1)
        one_of("search mode", mode, SearchMode)
        filters = Filters(
            tuple(source.uri for source in self._find_sources(strings("source", sources), user)),
            tuple(map(query_text, strings("path", paths))),
            tuple(map(query_text, strings("type", types))),
            moment("since", since),
            moment("until", until, end=True),
        )
        found = self._catalog.persist(
            lambda: self._searcher(user, filters).search(query_text(query), k, mode)
        )
        if mode != "keyword" and not self._has_searched:
            self._has_searched = True
            if self._vectors.size() < self._keywords.catch_up():
                self._observer(Notice("Some passages have no vector yet; `wellread add` finishes them."))
        return self._shown([item.as_hit() for item in found], user)

    def show(self, location: Location, *, user: User = OWNER) -> StoredDocument:
        """A document as it was read, by its URI or path."""
        [spelling] = strings("document", location)
        uris = crawl.document_uris(self._document_meant(spelling, user))
        with self._catalog.read() as db:
            found = next(filter(None, (documents.show(db, uri, user) for uri in uris)), None)
        if found is None:
            raise NotFound(
                f"The library has no document {spelling}; `wellread search` gives documents' URIs."
            )
        return self._shown(found, user)

    def graph(self, *, user: User = OWNER) -> KnowledgeGraph:
        """The knowledge graph as it now stands, to explore or export. Making it reads the whole library."""
        with self._catalog.read() as db:
            placed = list(nodes.placed(db, None, user))
            links = nodes.links_of(db, [passage.node.id for passage in placed])
        surveyed = survey(placed, links)
        if masker := self._privacy.masker(user):
            from wellread.library.impersonal import without_people

            surveyed = without_people(surveyed, placed, masker)
        return KnowledgeGraph(surveyed)

    def status(self, *, user: User = OWNER) -> Status:
        with self._catalog.read() as db:
            embedder = vectors.embedder_in_use(db) or self._embedder.name
            status = Status(
                sources=sources.overview(db, user, self._means.usual),
                documents=documents.count(db, user),
                passages=passages.count(db, user),
                unembedded=vectors.count_unembedded(db, embedder, user),
                state=lifecycle.state_of(self._catalog, user),
            )
        return self._shown(status, user)
