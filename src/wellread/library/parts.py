"""The one place where the parts are wired together."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self, TypeVar

from wellread import crawl
from wellread.agent.agent import Agent
from wellread.agent.judge import Judge
from wellread.agent.models import Lineup
from wellread.agent.tools.kit import RESERVED
from wellread.agent.tools.own import OwnTools
from wellread.core.arguments import Location
from wellread.core.errors import NotFound, StorageError
from wellread.core.progress import Notice, Progress, ignore
from wellread.core.settings import load_settings
from wellread.core.users import User
from wellread.encoders import open_checker, open_embedder, open_reader, open_reranker, open_tagger
from wellread.ingest.pipeline import Pipeline
from wellread.llm import open_chat_model
from wellread.monitoring import Monitor
from wellread.privacy import Privacy
from wellread.runner import Runner
from wellread.search.lessons import LessonsInForce
from wellread.search.searcher import Searcher
from wellread.store import listing, sources, vectors
from wellread.store.catalog import Catalog
from wellread.store.filters import Filters
from wellread.store.keyword_index import KeywordIndex
from wellread.store.secret import secret
from wellread.store.vector_index import open_vector_index
from wellread.upkeep.work import Means

T = TypeVar("T")


class Parts:
    def __init__(
        self,
        home: Location | None = None,
        *,
        on_progress: Callable[[Progress | Notice], None] | None = None,
        check_embedder: bool = True,
        **settings: object,
    ) -> None:
        self._settings = load_settings(home=home, **settings)
        self._observer = on_progress or ignore
        tagger = open_tagger(self._settings, self._observer)
        self._privacy = privacy = Privacy(self._settings, tagger, lambda: secret(self._catalog))
        self._embedder = privacy.guarded_embedder(open_embedder(self._settings, self._observer))
        self._reranker = open_reranker(self._settings, self._observer)
        self._lineup = Lineup(
            lambda spec: privacy.guarded_model(open_chat_model(spec, self._settings, self._observer))
        )
        checker = open_checker(self._settings, self._observer)
        self._judge = Judge(checker, self._embedder)
        reader, own_tools = (
            open_reader(self._settings, self._observer),
            OwnTools(self._settings, RESERVED, self._observer),
        )
        self._agent = Agent(self._lineup, reader, checker, own_tools, self._settings, privacy)
        self._has_searched = False
        self._catalog = Catalog.of(self._settings, self._observer)
        self._keywords = KeywordIndex(self._catalog)
        self._vectors = open_vector_index(self._catalog, self._embedder.name)
        self._monitor = Monitor(self._catalog, self._settings)
        self._runner = Runner(self._agent, self._catalog, self._searcher, self._observer, self._monitor)
        self._pipeline = Pipeline(
            self._catalog,
            self._keywords,
            self._vectors,
            self._embedder,
            self._settings,
            self._observer,
            lambda: self._lineup.get(self._settings.model),
        )
        self._lessons = LessonsInForce(self._catalog, self._embedder.name)
        self._means = Means(
            self._catalog, self._settings, self._pipeline, self._runner, self._judge, self._searcher
        )
        if check_embedder and (mismatch := self._embedder_mismatch()):
            self.close()
            raise StorageError(mismatch)

    @property
    def home(self) -> Path:
        return self._settings.home

    def close(self) -> None:
        self._agent.own_tools.close()
        self._lineup.close()
        self._monitor.close()
        self._catalog.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _shown(self, value: T, user: User) -> T:
        """As this user may see it: strings, and the dataclasses, sequences and mappings that hold them."""
        masker = self._privacy.masker(user)
        return masker.shown(value) if masker else value

    def _document_meant(self, spelling: str, user: User) -> str:
        """The URI behind one that `_shown` has hidden a part of."""

        def stored() -> list[str]:
            with self._catalog.read() as db:
                return [each.uri for each in listing.page(db, user, Filters(), 10**9, 0)[0]]

        return self._privacy.meant(spelling, stored)

    def _searcher(self, user: User, filters: Filters) -> Searcher:
        self._refuse_other_embedder()
        indexes = self._catalog, self._keywords, self._vectors
        return Searcher(
            *indexes, self._embedder, self._reranker, self._settings, user, filters, self._lessons
        )

    def _find_sources(self, spellings: Sequence[str], user: User) -> list[sources.Source]:
        found = []
        with self._catalog.read() as db:
            for spelling in spellings:
                uri = crawl.source_uri(
                    self._privacy.meant(spelling, lambda: [e.uri for e in sources.every(db, user)])
                )
                if not (source := sources.find(db, uri, user)):
                    raise NotFound(f"{uri} is not a source of this library; `wellread status` lists them.")
                found.append(source)
        return found

    def _embedder_mismatch(self) -> str | None:
        def in_use() -> str | None:
            with self._catalog.read() as db:
                return vectors.embedder_in_use(db)

        if (used := self._catalog.persist(in_use)) in (None, self._embedder.name):
            return None
        return (
            f"This library was embedded with {used}, but the embedder setting is {self._embedder.name}; "
            "set it back, or run `wellread reindex` to switch."
        )

    def _refuse_other_embedder(self) -> None:
        if mismatch := self._embedder_mismatch():
            raise StorageError(mismatch)
